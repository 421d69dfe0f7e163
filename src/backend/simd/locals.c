/* Vectorises the local arrays that stay in memory.
 *
 * Each element is a vector with a lane for each cell, so an index that all lanes share is a plain load or
 * store. Indices are clamped, because a lane that is masked off may hold any value. */
#include "backend/simd/vectorizer.h"

/* Arrays beyond this much go in the thread's scratch memory. On the stack, LLVM can still keep elements in
 * registers. */
enum { MAX_STACK_BYTES = 16 << 10 };

static const weft_lir_access UNALIGNED = {.alignment = sizeof(float)};

static weft_lir_type vector_type(const weft_vectorizer *g, const weft_local *local) {
    return weft_part_type(g, weft_lower_type(local->type));
}

/* Without mask registers, a lane that is masked off scatters to a spare element, which saves a branch for
 * each. */
static uint32_t room_of(const weft_vectorizer *g, const weft_local *local) {
    return local->length + (g->tile.width > 1 && !g->isa->has_mask_registers);
}

static uint32_t bytes_of_part(const weft_vectorizer *g, const weft_local *local) {
    return weft_lir_bytes(vector_type(g, local)) * room_of(g, local);
}

void weft_allocate_locals(weft_vectorizer *g) {
    size_t stack_bytes = 0;
    g->locals = WEFT_NEW_ARRAY(g->job, weft_lir_value *, g->fn->locals.count);
    for (uint32_t i = 0; i < g->fn->locals.count; i++) {
        const weft_local *local = g->fn->locals.items[i];
        size_t bytes = (size_t)bytes_of_part(g, local) * weft_part_count(g);
        if (local->table) {
            g->locals[i] = weft_lir_table(g->code, weft_lower_type(local->type), local->table, local->length);
        } else if (stack_bytes + bytes <= MAX_STACK_BYTES) {
            g->locals[i] = weft_take_stack(g, vector_type(g, local), room_of(g, local) * weft_part_count(g));
            stack_bytes += bytes;
        } else {
            g->locals[i] =
                weft_take_scratch(g, vector_type(g, local), room_of(g, local) * weft_part_count(g));
        }
    }
}

void weft_clear_locals(const weft_vectorizer *g) {
    for (uint32_t i = 0; i < g->fn->locals.count; i++)
        if (!g->fn->locals.items[i]->is_initialized)
            weft_lir_clear(g->locals[i], bytes_of_part(g, g->fn->locals.items[i]) * weft_part_count(g));
}

/* Returns a scalar if all lanes share the index, and otherwise a vector. */
static weft_lir_value *clamped_index(const weft_vectorizer *g, const weft_inst *access, weft_part part) {
    const weft_inst *index = access->operands[1];
    weft_lir_value *value = (weft_is_uniform(g, index) ? weft_scalar_of : weft_vector_of)(g, index, part);
    return weft_lir_with(WEFT_LIR_UMIN, value, access->detail.local->length - 1);
}

static weft_lir_value *start_of_part(const weft_vectorizer *g, const weft_local *local, weft_part part) {
    return weft_lir_advance(g->locals[local->index],
                            (int64_t)weft_part_index(g, part) * bytes_of_part(g, local));
}

static weft_lir_value *lane_offsets(const weft_vectorizer *g, weft_lir_value *indices) {
    return weft_lir_add(weft_lir_with(WEFT_LIR_MUL, indices, g->tile.width), weft_lane_numbers(g, 0, 1));
}

static weft_lir_value *read_local(const weft_vectorizer *g, const weft_local *local, weft_lir_value *index,
                                  weft_part part) {
    weft_lir_type element = weft_lower_type(local->type),
                  type = local->table ? element : vector_type(g, local);
    weft_lir_value *base = local->table ? g->locals[local->index] : start_of_part(g, local, part);
    if (!weft_lir_is_vector(index->type))
        return weft_lir_load(type, weft_lir_offset(base, index, weft_lir_bytes(type), 0), UNALIGNED);
    return weft_gather(g, element, base, local->table ? index : lane_offsets(g, index),
                       weft_lir_bytes(element), NULL);
}

weft_lir_value *weft_generate_get(const weft_vectorizer *g, const weft_inst *get, weft_part part) {
    weft_lir_value *value = read_local(g, get->detail.local, clamped_index(g, get, part), part);
    bool is_varying = weft_is_varying(g, get);
    if (is_varying && !weft_lir_is_vector(value->type))
        value = weft_lir_splat(value, g->tile.width);
    weft_lir_value *guard = (is_varying ? weft_vector_of : weft_scalar_of)(g, get->operands[0], part);
    return weft_lir_select(guard, value, weft_lir_like(value, 0));
}

weft_lir_value *weft_generate_get_in_lane(const weft_vectorizer *g, const weft_inst *get,
                                          weft_lir_value *lane) {
    const weft_local *local = get->detail.local;
    weft_lir_type element = weft_lower_type(local->type);
    weft_lir_value *vector = weft_lir_offset(g->locals[local->index], clamped_index(g, get, (weft_part){0}),
                                             weft_lir_bytes(vector_type(g, local)), 0);
    weft_lir_value *value =
        weft_lir_load(element, weft_lir_offset(vector, lane, weft_lir_bytes(element), 0), UNALIGNED);
    return weft_lir_select(weft_scalar_of(g, get->operands[0], (weft_part){0}), value,
                           weft_lir_like(value, 0));
}

static void set_part(const weft_vectorizer *g, const weft_inst *set, weft_part part) {
    weft_lir_value *index = clamped_index(g, set, part), *value = weft_vector_of(g, set->operands[2], part);
    weft_lir_value *lanes =
        weft_lir_and(g->mask.parts[weft_part_index(g, part)], weft_vector_of(g, set->operands[0], part));
    weft_lir_value *base = start_of_part(g, set->detail.local, part);
    if (weft_lir_is_vector(index->type)) {
        bool has_spare = room_of(g, set->detail.local) > set->detail.local->length;
        if (has_spare)
            index = weft_lir_select(lanes, index, weft_lir_like(index, set->detail.local->length));
        weft_lir_scatter(base, lane_offsets(g, index), value, has_spare ? NULL : lanes);
        return;
    }
    weft_lir_value *address = weft_lir_offset(base, index, weft_lir_bytes(value->type), 0);
    weft_lir_store(address, weft_lir_select(lanes, value, weft_lir_load(value->type, address, UNALIGNED)),
                   UNALIGNED);
}

void weft_generate_set(const weft_vectorizer *g, const weft_inst *set) {
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        set_part(g, set, weft_part_at(g, i));
}
