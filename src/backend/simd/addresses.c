/* Works out where the cells of a read lie in memory, and which lanes may touch them. */
#include "backend/simd/reading.h"

enum { MAX_WIDENED_DEPTH = 4 };

static weft_lir_value *axis_size(const weft_reading *r, uint32_t axis) {
    return weft_generate_param(r->g, r->array->first_param + WEFT_ARRAY_PARAM_SIZE + axis, r->g->index);
}

static weft_lir_value *axis_stride(const weft_reading *r, uint32_t axis, weft_lir_type type) {
    return axis == 0 || weft_has_separate_rows(r)
               ? weft_lir_integer(r->g->code, type, axis == 0 ? r->array->components : 0)
               : weft_generate_param(r->g, r->array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1, type);
}

/* Returns an index that is not varying, worked out at the width of an address as far as that gives the same
 * number. Its constants can then be folded into the address, and the rest can be stepped along with the
 * loops. */
static weft_lir_value *wide_index(const weft_vectorizer *g, const weft_inst *index, weft_part part,
                                  int depth) {
    weft_lanes lanes = g->tile.lanes[index->id];
    if (index->op == WEFT_OP_THREAD)
        return weft_lir_with(WEFT_LIR_ADD, g->origin[index->detail.index],
                             lanes.differs_by_row ? part.row : 0);
    if (index->op == WEFT_OP_TOP)
        return wide_index(g, index->operands[0], (weft_part){0}, depth);
    if (!lanes.never_wraps || depth == MAX_WIDENED_DEPTH || weft_prefers_less_code(g))
        return weft_lir_convert(weft_scalar_of(g, index, part), g->index);
    weft_lir_value *left = wide_index(g, index->operands[0], part, depth + 1);
    return weft_lower_operation(
        index, (weft_lir_value *[]){left, wide_index(g, index->operands[1], part, depth + 1)});
}

weft_lir_value *weft_wide_index(const weft_vectorizer *g, const weft_inst *index, weft_part part) {
    return wide_index(g, index, part, 0);
}

weft_lir_value *weft_first_offset(const weft_reading *r, weft_variation widest) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *offset = weft_lir_integer(g->code, g->index, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (g->tile.lanes[index->id].variation <= widest)
            offset = weft_lir_add(
                offset, weft_lir_mul(weft_wide_index(g, index, r->part), axis_stride(r, axis, g->index)));
    }
    return offset;
}

static weft_lir_value *lane_index(const weft_reading *r, uint32_t axis, uint32_t lane) {
    const weft_inst *index = r->load->operands[1 + axis];
    double ahead = (double)(r->part.column * r->g->tile.width + lane) * r->g->tile.lanes[index->id].stride;
    return weft_lir_with(WEFT_LIR_ADD, weft_wide_index(r->g, index, r->part), ahead);
}

/* An index may be anything where the lane may not read, so it is then held to the list of rows. */
static weft_lir_value *start_for_lane(const weft_reading *r, uint32_t lane) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *start = g->arrays[r->load->detail.index];
    if (!weft_has_separate_rows(r))
        return start;
    *g->needs_joined_rows |= r->array->is_read_flat;
    weft_lir_value *row =
        weft_lir_add(weft_lir_mul(lane_index(r, 2, lane), axis_size(r, 1)), lane_index(r, 1, lane));
    if (g->mask.parts[0] || !weft_is_constant(r->load->operands[0], 1))
        row = weft_lir_binary(WEFT_LIR_UMIN, row,
                              weft_lir_with(WEFT_LIR_SUB, weft_lir_mul(axis_size(r, 1), axis_size(r, 2)), 1));
    return weft_lir_load(WEFT_LIR_PTR, weft_lir_offset(start, row, weft_lir_bytes(g->index), 0),
                         (weft_lir_access){.flags = WEFT_LIR_READ_ONLY});
}

weft_lir_value *weft_array_start(const weft_reading *r) {
    if (weft_is_uniform(r->g, r->load->operands[2]) && weft_is_uniform(r->g, r->load->operands[3]))
        return start_for_lane(r, 0);
    *r->g->needs_joined_rows |= weft_has_separate_rows(r);
    return r->g->arrays[r->load->detail.index];
}

weft_lir_value *weft_element_address(const weft_reading *r, weft_lir_value *offset) {
    return weft_lir_offset(weft_array_start(r), offset, weft_lir_bytes(r->element), 0);
}

weft_lir_value *weft_lane_address(const weft_reading *r, uint32_t lane) {
    weft_lir_value *address = start_for_lane(r, lane);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;)
        address = weft_lir_offset(address,
                                  weft_lir_mul(lane_index(r, axis, lane), axis_stride(r, axis, r->g->index)),
                                  weft_lir_bytes(r->element), 0);
    return address;
}

weft_lir_value *weft_lane_offsets(const weft_reading *r, weft_variation narrowest) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *offsets = weft_lane_numbers(g, 0, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (g->tile.lanes[index->id].variation < narrowest)
            continue;
        weft_lir_value *stride = axis_stride(r, axis, WEFT_LIR_I32);
        offsets = weft_lir_add(
            offsets,
            weft_is_uniform(g, index)
                ? weft_lir_splat(weft_lir_mul(weft_scalar_of(g, index, r->part), stride), g->tile.width)
                : weft_lir_mul(weft_vector_of(g, index, r->part), weft_lir_splat(stride, g->tile.width)));
    }
    return offsets;
}

weft_lir_value *weft_array_extent(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    weft_lir_region *interrupted = weft_lir_enter_prologue(g->code);
    weft_lir_value *extent = axis_stride(r, 0, g->index);
    weft_lir_value *is_empty = weft_lir_constant(g->code, WEFT_LIR_BOOL, false);
    for (uint32_t axis = 0; axis < r->array->rank; axis++) {
        weft_lir_value *size = axis_size(r, axis);
        weft_lir_value *last = weft_lir_with(WEFT_LIR_SUB, size, 1);
        extent = weft_lir_add(extent, weft_lir_mul(last, axis_stride(r, axis, g->index)));
        is_empty = weft_lir_or(is_empty, weft_lir_with(WEFT_LIR_EQ, size, 0));
    }
    extent = weft_lir_select(is_empty, weft_lir_like(extent, 0), extent);
    weft_lir_leave_prologue(g->code, interrupted);
    return extent;
}

/* A value that serves all the rows of the tile is read for the lanes that are running in any of them. */
weft_lir_value *weft_reading_lanes(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    const weft_inst *guard = r->load->operands[0];
    weft_lir_value *running = g->mask.parts[weft_part_index(g, r->part)];
    for (uint32_t row = 1; running && !g->tile.lanes[r->load->id].differs_by_row && row < g->tile.rows; row++)
        running = weft_lir_or(running, g->mask.parts[weft_part_index(g, (weft_part){row, r->part.column})]);
    return weft_lir_and(running, weft_is_constant(guard, 1) ? NULL : weft_vector_of(g, guard, r->part));
}

/* An index that steps evenly is inside an array in all lanes if it is in the first and the last. */
weft_lir_value *weft_all_lanes_pass(const weft_reading *r, const weft_inst *guard) {
    const weft_vectorizer *g = r->g;
    if (weft_is_uniform(g, guard))
        return weft_scalar_of(g, guard, r->part);
    if (guard->op == WEFT_OP_AND) {
        bool is_chained = !weft_is_uniform(g, guard->operands[1]) && guard->operands[1]->op == WEFT_OP_AND;
        weft_lir_value *right = is_chained ? NULL : weft_all_lanes_pass(r, guard->operands[1]);
        weft_lir_value *left = right ? weft_all_lanes_pass(r, guard->operands[0]) : NULL;
        return left ? weft_lir_and(left, right) : NULL;
    }
    if (guard->op != WEFT_OP_INSIDE || g->tile.lanes[guard->operands[0]->id].variation != WEFT_LINEAR ||
        !weft_is_uniform(g, guard->operands[1]))
        return NULL;
    double stride = g->tile.lanes[guard->operands[0]->id].stride;
    weft_lir_value *size = weft_scalar_of(g, guard->operands[1], r->part);
    weft_lir_value *first = weft_lir_with(WEFT_LIR_ADD, weft_scalar_of(g, guard->operands[0], r->part),
                                          stride * r->part.column * g->tile.width);
    weft_lir_value *last = weft_lir_with(WEFT_LIR_ADD, first, stride * (g->tile.width - 1));
    return weft_lir_and(weft_lir_binary(WEFT_LIR_ULT, first, size),
                        weft_lir_binary(WEFT_LIR_ULT, last, size));
}

weft_lir_value *weft_address_if(const weft_reading *r, weft_lir_value *address, weft_lir_value *is_valid) {
    _Static_assert(WEFT_MAX_SHUFFLED_STRIDE * WEFT_MAX_LANES <= WEFT_MAX_COMPONENTS,
                   "no read is wider than a cell");
    return is_valid ? weft_lir_select(is_valid, address,
                                      weft_lir_table(r->g->code, WEFT_LIR_F64, NULL, WEFT_MAX_COMPONENTS))
                    : address;
}

bool weft_can_mask_loads(const weft_reading *r) {
    const weft_isa *isa = r->g->isa;
    return isa->has_mask_registers || (isa->has_masked_loads && weft_lir_bytes(r->unit) >= sizeof(float));
}

weft_lir_value *weft_load_units(const weft_reading *r, weft_lir_value *address, uint32_t skipped,
                                weft_lir_value *lanes) {
    return weft_lir_load(weft_part_type(r->g, r->unit),
                         weft_lir_advance(address, (int64_t)skipped * weft_lir_bytes(r->unit)),
                         (weft_lir_access){weft_lir_bytes(r->element), WEFT_LIR_READ_ONLY, lanes});
}
