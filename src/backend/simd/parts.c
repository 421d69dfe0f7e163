/* Says how a value of the IR is laid out over the vectors of a tile, and gives it as a scalar or as a vector.
 */
#include "backend/simd/vectorizer.h"

bool weft_is_varying(const weft_vectorizer *g, const weft_inst *value) {
    return g->tile.lanes[value->id].variation == WEFT_VARYING;
}

bool weft_is_uniform(const weft_vectorizer *g, const weft_inst *value) {
    return g->tile.lanes[value->id].variation == WEFT_UNIFORM;
}

static uint32_t column_count(const weft_vectorizer *g, const weft_inst *value) {
    return weft_is_varying(g, value) ? g->tile.vectors : 1;
}

uint32_t weft_copy_count(const weft_vectorizer *g, const weft_inst *value) {
    return column_count(g, value) * (g->tile.lanes[value->id].differs_by_row ? g->tile.rows : 1);
}

weft_part weft_part_of_copy(const weft_vectorizer *g, const weft_inst *value, uint32_t copy) {
    return (weft_part){copy / column_count(g, value), copy % column_count(g, value)};
}

uint32_t weft_part_count(const weft_vectorizer *g) {
    return g->tile.rows * g->tile.vectors;
}

weft_part weft_part_at(const weft_vectorizer *g, uint32_t index) {
    return (weft_part){index / g->tile.vectors, index % g->tile.vectors};
}

uint32_t weft_part_index(const weft_vectorizer *g, weft_part part) {
    return part.row * g->tile.vectors + part.column;
}

weft_lir_type weft_part_type(const weft_vectorizer *g, weft_lir_type element) {
    return weft_lir_vector(element, g->tile.width);
}

weft_lir_value *weft_lane_numbers(const weft_vectorizer *g, int64_t first, int64_t step) {
    return weft_lir_ramp(g->code, weft_part_type(g, WEFT_LIR_I32), first, step);
}

weft_lir_value **weft_new_copies(const weft_vectorizer *g, const weft_inst *value) {
    return g->values[value->id] = WEFT_NEW_ARRAY(g->job, weft_lir_value *, weft_copy_count(g, value));
}

weft_lir_value *weft_scalar_of(const weft_vectorizer *g, const weft_inst *value, weft_part part) {
    return g->values[value->id][g->tile.lanes[value->id].differs_by_row ? part.row : 0];
}

weft_lir_value *weft_vector_of(const weft_vectorizer *g, const weft_inst *value, weft_part part) {
    weft_lanes lanes = g->tile.lanes[value->id];
    if (lanes.variation == WEFT_VARYING)
        return g->values[value->id][(lanes.differs_by_row ? part.row * g->tile.vectors : 0) + part.column];
    weft_lir_value *first = weft_lir_splat(weft_scalar_of(g, value, part), g->tile.width);
    if (lanes.variation == WEFT_UNIFORM)
        return first;
    int64_t lanes_before = (int64_t)part.column * g->tile.width;
    return weft_lir_add(first,
                        weft_lir_ramp(g->code, first->type, lanes_before * lanes.stride, lanes.stride));
}

weft_lir_value *weft_generate_param(const weft_vectorizer *g, uint32_t index, weft_lir_type type) {
    weft_range range = g->fn->interface->params[index].range;
    if (weft_range_is_single(range))
        return weft_lir_constant(g->code, type, range.low);
    weft_lir_region *interrupted = weft_lir_enter_prologue(g->code);
    weft_lir_value *given =
        weft_lir_load(WEFT_LIR_F64, weft_lir_advance(g->params, (int64_t)(index * sizeof(double))),
                      (weft_lir_access){.flags = WEFT_LIR_READ_ONLY});
    given = type == WEFT_LIR_BOOL ? weft_lir_with(WEFT_LIR_NE, given, 0) : weft_lir_convert(given, type);
    weft_lir_leave_prologue(g->code, interrupted);
    return given;
}

weft_lir_value *weft_take_scratch(const weft_vectorizer *g, weft_lir_type type, uint32_t count) {
    enum { ALIGNMENT = 128 };
    weft_lir_value *address = weft_lir_advance(g->scratch, (int64_t)*g->scratch_bytes);
    *g->scratch_bytes += ((size_t)weft_lir_bytes(type) * count + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return address;
}

weft_lir_value *weft_take_stack(const weft_vectorizer *g, weft_lir_type type, uint32_t count) {
    return g->code->module->target.lacks_stack ? weft_take_scratch(g, type, count)
                                               : weft_lir_stack(g->code, type, count);
}
