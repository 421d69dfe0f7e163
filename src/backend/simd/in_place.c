/* Vectorises the accesses to an array that the kernel writes, and `console.log`.
 *
 * Lanes whose elements lie side by side are loaded and stored as one vector. Updates are made one lane at a
 * time, since two lanes may name one element. Unlike the reads of other arrays, no access may touch an
 * element that its cell did not ask for, as another thread may be writing it. */
#include <stddef.h>

#include "backend/simd/vectorizer.h"
#include "ir/log.h"
#include "math/updates.h"

/* One part of the tile's FETCH, STORE or UPDATE. */
typedef struct accessing {
    const weft_vectorizer *g;
    const weft_inst *inst;
    weft_part part;
    weft_element element;
    weft_lir_type type; /* the type of one element as it is stored */
    weft_lir_value *base;
    weft_lir_value *lanes; /* the lanes that make the access, or NULL for all */
} accessing;

static weft_lir_value *operand_of(const accessing *a, uint32_t which) {
    return (a->g->tile.width == 1 ? weft_scalar_of : weft_vector_of)(a->g, a->inst->operands[which], a->part);
}

static accessing begin_access(const weft_vectorizer *g, const weft_inst *inst, weft_part part) {
    const weft_array_info *array = &g->fn->interface->arrays[inst->detail.index];
    *g->needs_joined_rows |= array->form & WEFT_ARRAY_OF_ROWS;
    accessing a = {
        g,   inst, part, array->element, weft_lower_element(array->element), g->arrays[inst->detail.index],
        NULL};
    a.lanes = weft_lir_and(g->mask.parts[weft_part_index(g, part)],
                           weft_is_constant(inst->operands[0], 1) ? NULL : operand_of(&a, 0));
    return a;
}

static weft_lir_value *address_at(const accessing *a, weft_lir_value *offset) {
    return weft_lir_offset(a->base, offset, weft_lir_bytes(a->type), 0);
}

/* Returns the address of the first lane's element if the others follow it, and otherwise NULL. */
static weft_lir_value *start_of_run(const accessing *a) {
    const weft_vectorizer *g = a->g;
    const weft_inst *offset = a->inst->operands[1];
    weft_lanes lanes = g->tile.lanes[offset->id];
    if (g->tile.width > 1 && (lanes.variation != WEFT_LINEAR || lanes.stride != 1))
        return NULL;
    return weft_lir_advance(address_at(a, weft_wide_index(g, offset, a->part)),
                            (int64_t)a->part.column * g->tile.width * weft_lir_bytes(a->type));
}

static weft_lir_value *gather(const accessing *a) {
    return weft_gather(a->g, a->type, a->base, operand_of(a, 1), weft_lir_bytes(a->type), a->lanes);
}

static weft_lir_value *fetch(const accessing *a) {
    weft_lir_access access = {.alignment = weft_lir_bytes(a->type)};
    weft_lir_value *start = start_of_run(a);
    if (!start)
        return gather(a);
    if (!a->lanes)
        return weft_lir_load(a->g->tile.width == 1 ? a->type : weft_part_type(a->g, a->type), start, access);
    if (a->g->tile.width == 1) {
        weft_lir_value *held = weft_lir_load(a->type, weft_lir_select(a->lanes, start, a->base), access);
        return weft_lir_select(a->lanes, held, weft_lir_like(held, 0));
    }
    weft_lir_paths paths = weft_lir_begin_fast_path(weft_lir_all(a->lanes));
    weft_lir_value *held = weft_lir_load(weft_part_type(a->g, a->type), start, access);
    weft_lir_begin_slow_path(&paths, &held, 1);
    access.mask = a->lanes;
    held = a->g->isa->has_masked_loads ? weft_lir_load(held->type, start, access) : gather(a);
    weft_lir_join_paths(&paths, &held);
    return held;
}

static void store(const accessing *a) {
    weft_lir_access access = {.alignment = weft_lir_bytes(a->type)};
    weft_lir_value *start = start_of_run(a), *value = weft_lir_convert(operand_of(a, 2), a->type);
    if (!start) {
        weft_lir_scatter(a->base, operand_of(a, 1), value, a->lanes);
        return;
    }
    if (!a->lanes) {
        weft_lir_store(start, value, access);
        return;
    }
    bool is_scalar = a->g->tile.width == 1;
    const weft_lir_value *construct =
        weft_lir_begin_if(is_scalar ? a->lanes : weft_lir_all(a->lanes), WEFT_LIR_LIKELY);
    weft_lir_store(start, value, access);
    if (!is_scalar) {
        weft_lir_begin_else(construct);
        access.mask = a->lanes;
        weft_lir_store(start, value, access);
    }
    weft_lir_end(construct);
}

static weft_lir_value *lane_of(weft_lir_value *value, uint32_t lane) {
    return weft_lir_is_vector(value->type) ? weft_lir_extract(value, lane) : value;
}

/* A lane that has nothing to update takes an element of the thread's own, so there is no branch. */
static weft_lir_value *update(const accessing *a) {
    const weft_vectorizer *g = a->g;
    weft_lir_value *spare = a->lanes ? weft_take_stack(g, a->type, 1) : NULL, *held = NULL;
    if (spare)
        weft_lir_store(spare, weft_lir_constant(g->code, a->type, 0), (weft_lir_access){0});
    for (uint32_t lane = 0; lane < g->tile.width; lane++) {
        weft_lir_value *address = address_at(a, lane_of(operand_of(a, 1), lane));
        weft_lir_value *before = weft_lower_element_update(
            g->fn, a->inst, spare ? weft_lir_select(lane_of(a->lanes, lane), address, spare) : address,
            lane_of(operand_of(a, 2), lane), lane_of(operand_of(a, 3), lane), g->updates_atomically);
        held = g->tile.width == 1 ? before
               : held             ? weft_lir_insert(held, lane, before)
                                  : weft_lir_splat(before, g->tile.width);
    }
    return a->lanes ? weft_lir_select(a->lanes, held, weft_lir_like(held, 0)) : held;
}

void weft_generate_in_place(const weft_vectorizer *g, const weft_inst *inst) {
    weft_lir_value **copies = inst->type == WEFT_VOID ? NULL : weft_new_copies(g, inst);
    for (uint32_t i = 0; i < weft_part_count(g); i++) {
        accessing a = begin_access(g, inst, weft_part_at(g, i));
        if (g->load_kinds && inst->detail.read < g->fn->reads->count)
            g->load_kinds[inst->detail.read] |= WEFT_LOAD_IN_PLACE;
        if (inst->op == WEFT_OP_STORE) {
            store(&a);
            continue;
        }
        weft_lir_value *held = inst->op == WEFT_OP_FETCH ? fetch(&a) : update(&a);
        if (copies)
            copies[i] = weft_widen_elements(held, a.element, inst->type);
    }
}

/* The tile of a function that logs is one cell. */
void weft_generate_log(const weft_vectorizer *g, const weft_inst *log) {
    weft_lir_value *counter = weft_lir_advance(g->report, offsetof(weft_log, count));
    weft_lir_value *count = weft_lir_load(WEFT_LIR_I32, counter, (weft_lir_access){0});
    weft_lir_value *entry = weft_lir_offset(weft_lir_advance(g->report, offsetof(weft_log, entries)), count,
                                            sizeof(weft_log_entry), 0);
    weft_lir_store(entry, weft_lir_like(count, log->detail.index), (weft_lir_access){0});
    weft_lir_store(weft_lir_advance(entry, offsetof(weft_log_entry, tag)),
                   weft_scalar_of(g, log->operands[0], (weft_part){0}), (weft_lir_access){0});
    weft_lir_store(weft_lir_advance(entry, offsetof(weft_log_entry, number)),
                   weft_lir_convert(weft_scalar_of(g, log->operands[1], (weft_part){0}), WEFT_LIR_F64),
                   (weft_lir_access){0});
    weft_lir_store(counter,
                   weft_lir_with(WEFT_LIR_MIN, weft_lir_with(WEFT_LIR_ADD, count, 1), WEFT_MAX_LOG_ENTRIES),
                   (weft_lir_access){0});
}
