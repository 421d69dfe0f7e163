/* Reads from arrays: a broadcast, vector loads or a gather, by how the lanes' addresses are related.
 *
 * An index is known to be valid only in lanes that are running and whose guard is true. Memory is touched for
 * another lane only after a test that it lies between the array's first element and its last. */
#include <llvm-c/Target.h>
#include <stdlib.h>

#include "backend/simd/reading.h"
#include "passes/analysis/induction_stride.h"
#include "passes/analysis/stride_speculation.h"

enum { MAX_SIBLING_DISTANCE = 16 }; /* in instructions */

static unsigned bytes_of(const weft_vectorizer *g, LLVMTypeRef type) {
    return (unsigned)LLVMABISizeOfType(LLVMGetModuleDataLayout(g->emit.module), type);
}

static LLVMValueRef gather_units(weft_vectorizer *g, LLVMTypeRef unit, LLVMTypeRef element, LLVMValueRef base,
                                 LLVMValueRef offsets, LLVMValueRef mask) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef zeros = LLVMConstNull(weft_llvm_shaped(unit, offsets));
    LLVMValueRef every_lane =
        LLVMConstAllOnes(weft_llvm_shaped(weft_llvm_type(&g->emit, WEFT_BOOL), offsets));
    LLVMValueRef alignment = weft_constant(g, WEFT_I32, bytes_of(g, element));
    /* LLVM spells out a gather that the processor lacks, with a branch for each lane if it has a mask. */
    bool is_native = g->isa->has_gather && bytes_of(g, unit) >= sizeof(float);
    if (mask && !is_native)
        offsets = LLVMBuildSelect(b, mask, offsets, weft_llvm_like(offsets, 0), "");
    LLVMValueRef pointers = weft_offset_pointer(g, element, base, offsets);
    LLVMValueRef values = weft_llvm_intrinsic(
        &g->emit, "llvm.masked.gather", (LLVMTypeRef[]){LLVMTypeOf(zeros), LLVMTypeOf(pointers)}, 2,
        (LLVMValueRef[]){pointers, alignment, mask && is_native ? mask : every_lane, zeros}, 4);
    return mask && !is_native ? LLVMBuildSelect(b, mask, values, zeros, "") : values;
}

LLVMValueRef weft_gather(weft_vectorizer *g, LLVMTypeRef element, LLVMValueRef base, LLVMValueRef offsets,
                         LLVMValueRef mask) {
    return gather_units(g, element, element, base, offsets, mask);
}

static weft_units gather(const weft_reading *r) {
    weft_vectorizer *g = r->g;
    weft_note_load_kind(r, WEFT_LOAD_GATHERED);
    LLVMValueRef lanes = weft_reading_lanes(r);
    LLVMValueRef cells = weft_lane_offsets(r, WEFT_UNIFORM);
    weft_units units = {0};
    for (uint32_t i = 0; i < r->count; i++)
        units.items[i] = gather_units(
            g, r->unit, r->element, g->arrays[r->load->detail.index],
            LLVMBuildAdd(g->emit.builder, cells, weft_llvm_like(cells, r->places[i]), ""), lanes);
    return units;
}

/* Ends a fork whose usual way gave `usual`. */
static weft_units or_else_gather(const weft_reading *r, weft_fork *fork, weft_units usual) {
    const weft_emitter *e = &r->g->emit;
    weft_llvm_turn(e, fork, usual.items[0]);
    weft_units other = gather(r);
    LLVMBasicBlockRef from[] = {fork->usual_end, LLVMGetInsertBlock(e->builder)};
    weft_units joined = {{weft_llvm_join(e, fork, other.items[0])}};
    for (uint32_t i = 1; i < r->count; i++) {
        joined.items[i] = LLVMBuildPhi(e->builder, LLVMTypeOf(other.items[i]), "");
        LLVMAddIncoming(joined.items[i], (LLVMValueRef[]){usual.items[i], other.items[i]}, from, 2);
    }
    return joined;
}

static weft_units keep_lanes(const weft_reading *r, weft_units units, LLVMValueRef lanes) {
    for (uint32_t i = 0; lanes && i < r->count; i++)
        units.items[i] =
            LLVMBuildSelect(r->g->emit.builder, lanes, units.items[i], weft_llvm_like(units.items[i], 0), "");
    return units;
}

static LLVMValueRef advance(const weft_reading *r, LLVMValueRef offset, int64_t elements) {
    return LLVMBuildAdd(r->g->emit.builder, offset, weft_llvm_like(offset, (double)elements), "");
}

static LLVMValueRef uniform_guard(const weft_reading *r) {
    return weft_is_constant(r->load->operands[0], 1) ? NULL
                                                     : weft_scalar_of(r->g, r->load->operands[0], r->part);
}

/* Some lane of the tile is always running, but in a tile of several rows it may be another row's. NULL for
 * true. */
static LLVMValueRef is_row_running(const weft_reading *r) {
    weft_vectorizer *g = r->g;
    if (!g->mask.parts[0] || !g->tile.lanes[r->load->id].differs_by_row)
        return NULL;
    LLVMValueRef lanes = g->mask.parts[weft_part_index(g, r->part)];
    for (uint32_t column = 1; column < g->tile.vectors; column++)
        lanes = LLVMBuildOr(g->emit.builder, lanes,
                            g->mask.parts[weft_part_index(g, (weft_part){r->part.row, column})], "");
    return weft_llvm_any(&g->emit, lanes);
}

static weft_units load_cell(const weft_reading *r, LLVMValueRef offset, LLVMValueRef is_valid) {
    weft_vectorizer *g = r->g;
    LLVMValueRef cell = weft_address_if(r, weft_element_address(r, offset), is_valid);
    weft_units units = {0};
    for (uint32_t i = 0; i < r->count; i++) {
        LLVMValueRef address =
            weft_offset_pointer(g, r->unit, cell, weft_constant(g, WEFT_I64, r->places[i]));
        units.items[i] = LLVMBuildLoad2(g->emit.builder, r->unit, address, "");
        LLVMSetAlignment(units.items[i], bytes_of(g, r->element));
    }
    return units;
}

static weft_units broadcast(const weft_reading *r, LLVMValueRef offset) {
    const weft_emitter *e = &r->g->emit;
    weft_note_load_kind(r, WEFT_LOAD_BROADCAST);
    if (!weft_is_varying(r->g, r->load))
        return load_cell(r, offset, weft_both(r->g, is_row_running(r), uniform_guard(r)));
    LLVMValueRef lanes = weft_reading_lanes(r);
    weft_units units = load_cell(r, offset, lanes ? weft_llvm_any(e, lanes) : NULL);
    for (uint32_t i = 0; i < r->count; i++)
        units.items[i] = weft_llvm_splat(e, units.items[i], r->g->tile.width);
    return keep_lanes(r, units, lanes);
}

static LLVMValueRef is_span_inside(const weft_reading *r, LLVMValueRef lowest, int32_t stride) {
    LLVMBuilderRef b = r->g->emit.builder;
    int64_t span = (int64_t)weft_strided_span(r, stride) * r->unit_elements;
    return LLVMBuildAnd(b, LLVMBuildICmp(b, LLVMIntSGE, lowest, weft_llvm_like(lowest, 0), ""),
                        LLVMBuildICmp(b, LLVMIntSLE, lowest, advance(r, weft_array_extent(r), -span), ""),
                        "");
}

/* In elements. A longer stride takes so many loads and shuffles that a gather is as quick. */
static bool is_short_stride(const weft_reading *r, int64_t stride) {
    if (r->g->disabled & WEFT_WITHOUT_SHUFFLES)
        return stride == 0 || stride == r->unit_elements;
    int64_t longest =
        r->g->tile.width < WEFT_MAX_SHUFFLED_STRIDE ? WEFT_MAX_VECTOR : WEFT_MAX_SHUFFLED_STRIDE;
    return stride % r->unit_elements == 0 && llabs(stride / r->unit_elements) <= longest;
}

/* The cells are a short stride apart, and the first lane's is at `first`. */
static weft_units load_evenly_spaced(const weft_reading *r, LLVMValueRef first, int64_t stride_elements) {
    weft_vectorizer *g = r->g;
    if (stride_elements == 0)
        return broadcast(r, first);
    int32_t stride = (int32_t)(stride_elements / r->unit_elements);
    LLVMValueRef lowest = stride < 0 ? advance(r, first, stride_elements * (g->tile.width - 1)) : first;
    LLVMValueRef address = weft_element_address(r, lowest);
    if (!g->mask.parts[0] && weft_is_uniform(g, r->load->operands[0]))
        return weft_load_strided(r, weft_address_if(r, address, uniform_guard(r)), stride);
    LLVMValueRef lanes = weft_reading_lanes(r);
    bool is_contiguous = stride == 1 && r->unit_elements == r->array->components;
    if (is_contiguous && weft_can_mask_loads(r)) {
        weft_note_load_kind(r, WEFT_LOAD_CONTIGUOUS);
        return (weft_units){{weft_load_units(r, address, 0, lanes)}};
    }
    if (is_contiguous) {
        weft_fork fork = weft_llvm_fork(&g->emit, weft_llvm_all(&g->emit, lanes));
        return or_else_gather(r, &fork, weft_load_strided(r, address, 1));
    }
    if (g->emit.saves_code)
        return gather(r);
    weft_fork fork = weft_llvm_fork(&g->emit, is_span_inside(r, lowest, stride));
    return or_else_gather(r, &fork, keep_lanes(r, weft_load_strided(r, address, stride), lanes));
}

/* A clamped or wrapped index has its stride everywhere but at the edges, and testing for that beats a gather.
 */
static weft_units load_if_steady(const weft_reading *r, int64_t stride) {
    weft_vectorizer *g = r->g;
    const weft_emitter *e = &g->emit;
    LLVMValueRef offsets = weft_lane_offsets(r, WEFT_LINEAR);
    LLVMValueRef run = LLVMBuildAdd(e->builder, weft_llvm_pick(e, offsets, NULL, 0, 0, g->tile.width),
                                    weft_lane_numbers(g, WEFT_I32, 0, stride), "");
    weft_fork fork =
        weft_llvm_fork(e, weft_llvm_all(e, LLVMBuildICmp(e->builder, LLVMIntEQ, offsets, run, "")));
    LLVMValueRef first = LLVMBuildExtractElement(e->builder, offsets, weft_constant(g, WEFT_I32, 0), "");
    first = LLVMBuildAdd(e->builder, weft_first_offset(r, WEFT_UNIFORM),
                         weft_llvm_convert(e, first, weft_llvm_type(e, WEFT_I64), true), "");
    return or_else_gather(r, &fork, load_evenly_spaced(r, first, stride));
}

static weft_units load_if_near(const weft_reading *r) {
    LLVMValueRef lanes = weft_reading_lanes(r);
    weft_window window = weft_place_window(r, lanes);
    if (!window.has_all)
        return keep_lanes(r, weft_load_window(r, &window), lanes);
    weft_fork fork = weft_llvm_fork(&r->g->emit, window.has_all);
    return or_else_gather(r, &fork, keep_lanes(r, weft_load_window(r, &window), lanes));
}

/* Outside loops a lane moves along its row only if the tiles follow each other down the grid. */
static bool is_walk(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    return !g->emit.saves_code && !(g->disabled & WEFT_WITHOUT_TRANSPOSES) &&
           (g->tile.transposes_down || weft_loop_around(r->load)) &&
           weft_suits_transposition(g->fn, g->tile.lanes, r->load);
}

static weft_units walk_or_gather(const weft_reading *r) {
    if (!is_walk(r))
        return gather(r);
    return keep_lanes(r, weft_load_walking(r, weft_load_induction_stride(r->g->tile.lanes, r->load) < 0),
                      weft_reading_lanes(r));
}

static bool has_wide_cells(const weft_vectorizer *g, const weft_inst *load) {
    return g->fn->interface->arrays[load->detail.index].components > WEFT_MAX_VECTOR;
}

static weft_units read_units(const weft_reading *r) {
    weft_vectorizer *g = r->g;
    int64_t stride = 0;
    bool is_strided = weft_load_stride(g->fn, g->tile.lanes, r->load, &stride);
    if (has_wide_cells(g, r->load) && (!is_strided || stride != 0))
        return gather(r);
    if (is_strided) {
        if (!is_short_stride(r, stride) || (llabs(stride) > WEFT_MAX_VECTOR && is_walk(r)))
            return walk_or_gather(r);
        int64_t lanes_before = (int64_t)r->part.column * g->tile.width;
        return load_evenly_spaced(r, advance(r, weft_first_offset(r, WEFT_LINEAR), lanes_before * stride),
                                  stride);
    }
    if (g->emit.saves_code || g->disabled & WEFT_WITHOUT_SHUFFLES)
        return walk_or_gather(r);
    weft_stride_guess stride_guess = weft_guess_load_stride(g->fn, g->tile.lanes, r->load);
    if (weft_can_use_window(r) && (stride_guess.is_near || weft_is_array_within_window(r)))
        return load_if_near(r);
    return stride_guess.is_steady && is_short_stride(r, stride_guess.stride)
               ? load_if_steady(r, stride_guess.stride)
               : walk_or_gather(r);
}

/* The next LOAD of another component of the same cell, that runs under the same mask; or NULL. */
static const weft_inst *next_sibling(const weft_vectorizer *g, const weft_inst *load) {
    const weft_inst *at = load;
    for (int distance = 0; distance < MAX_SIBLING_DISTANCE && !has_wide_cells(g, load); distance++) {
        at = at->next;
        if (!at || weft_is(at, WEFT_CONSTRUCT))
            return NULL;
        bool is_sibling = at->op == WEFT_OP_LOAD && at->detail.index == load->detail.index;
        for (uint32_t i = 0; is_sibling && i < load->operand_count; i++)
            is_sibling = at->operands[i] == load->operands[i];
        if (is_sibling)
            return at;
    }
    return NULL;
}

static bool has_earlier_sibling(const weft_vectorizer *g, const weft_inst *load) {
    for (uint32_t back = 1; back <= MAX_SIBLING_DISTANCE && back <= load->id; back++) {
        const weft_inst *earlier = g->fn->insts.items[load->id - back];
        if (earlier->op == WEFT_OP_LOAD && next_sibling(g, earlier) == load)
            return true;
    }
    return false;
}

static uint32_t place_index(const weft_reading *r, const weft_inst *load) {
    uint32_t index = 0;
    while (index < r->count && r->places[index] != load->detail.component / r->unit_elements)
        index++;
    return index;
}

static weft_reading plan_reading(weft_vectorizer *g, const weft_inst *first) {
    const weft_array_info *array = &g->fn->interface->arrays[first->detail.index];
    LLVMTypeRef element = weft_llvm_element_type(&g->emit, array->element);
    weft_reading r = {
        .g = g, .load = first, .array = array, .element = element, .unit = element, .unit_elements = 1};
    unsigned cell_bytes = bytes_of(g, element) * array->components;
    if (array->components > 1 && (cell_bytes == 2 || cell_bytes == 4) && weft_is_varying(g, first)) {
        r.unit = LLVMIntTypeInContext(g->emit.context, 8 * cell_bytes);
        r.unit_elements = array->components;
    }
    for (const weft_inst *load = first; load; load = next_sibling(g, load))
        if (place_index(&r, load) == r.count)
            r.places[r.count++] = load->detail.component / r.unit_elements;
    return r;
}

static LLVMValueRef take_component(const weft_reading *r, const weft_units *units, const weft_inst *load) {
    const weft_emitter *e = &r->g->emit;
    LLVMValueRef value = units->items[place_index(r, load)];
    bool is_signed = weft_element_range(r->array->element).low < 0;
    if (r->unit_elements > 1) {
        /* Shifts keep the lanes as wide as they are. The processor is little-endian. */
        uint32_t bits = 8 * bytes_of(r->g, r->element);
        uint32_t later_bits = bits * (r->unit_elements - 1 - load->detail.component);
        value = LLVMBuildShl(e->builder, value, weft_llvm_like(value, later_bits), "");
        value = (is_signed ? LLVMBuildAShr : LLVMBuildLShr)(
            e->builder, value, weft_llvm_like(value, bits * (r->unit_elements - 1)), "");
        is_signed = true; /* right either way now, and the quicker conversion */
    }
    return weft_llvm_convert(e, value, weft_llvm_type(e, load->type), is_signed);
}

void weft_generate_load(weft_vectorizer *g, const weft_inst *first) {
    if (has_earlier_sibling(g, first))
        return;
    weft_reading r = plan_reading(g, first);
    uint32_t copy_count = weft_copy_count(g, first);
    for (const weft_inst *load = first; load; load = next_sibling(g, load))
        g->values[load->id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, copy_count);
    for (uint32_t copy = 0; copy < copy_count; copy++) {
        r.part = weft_part_of_copy(g, first, copy);
        weft_units units = read_units(&r);
        for (const weft_inst *load = first; load; load = next_sibling(g, load))
            g->values[load->id][copy] = take_component(&r, &units, load);
    }
    for (const weft_inst *load = first; g->load_kinds && load; load = next_sibling(g, load))
        g->load_kinds[load->detail.read] |= g->load_kinds[first->detail.read];
}
