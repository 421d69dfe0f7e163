/* Works out where the cells of a read lie in memory, and which lanes may touch them. */
#include "backend/simd/reading.h"

enum { MAX_WIDENED_DEPTH = 4 };

weft_lir_value *weft_element_address(const weft_reading *r, weft_lir_value *offset) {
    return weft_lir_offset(r->g->arrays[r->load->detail.index], offset, weft_lir_bytes(r->element), 0);
}

static weft_lir_value *axis_stride(const weft_reading *r, uint32_t axis, weft_lir_type type) {
    return axis == 0
               ? weft_lir_integer(r->g->code, type, r->array->components)
               : weft_generate_param(r->g, r->array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1, type);
}

/* Returns an index that is not varying, worked out at the width of an address as far as that gives the same
 * number. Its constants can then be folded into the address, and the rest can be stepped along with the
 * loops. */
static weft_lir_value *wide_index(const weft_reading *r, const weft_inst *index, int depth) {
    const weft_vectorizer *g = r->g;
    weft_lanes lanes = g->tile.lanes[index->id];
    if (index->op == WEFT_OP_THREAD)
        return weft_lir_with(WEFT_LIR_ADD, g->origin[index->detail.index],
                             lanes.differs_by_row ? r->part.row : 0);
    if (!lanes.never_wraps || depth == MAX_WIDENED_DEPTH || weft_prefers_less_code(g))
        return weft_lir_convert(weft_scalar_of(g, index, r->part), g->index);
    weft_lir_value *left = wide_index(r, index->operands[0], depth + 1);
    return weft_lower_operation(index,
                                (weft_lir_value *[]){left, wide_index(r, index->operands[1], depth + 1)});
}

weft_lir_value *weft_first_offset(const weft_reading *r, weft_variation widest) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *offset = weft_lir_integer(g->code, g->index, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (g->tile.lanes[index->id].variation <= widest)
            offset =
                weft_lir_add(offset, weft_lir_mul(wide_index(r, index, 0), axis_stride(r, axis, g->index)));
    }
    return offset;
}

weft_lir_value *weft_lane_address(const weft_reading *r, uint32_t lane) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *address = g->arrays[r->load->detail.index];
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        double ahead = (double)(r->part.column * g->tile.width + lane) * g->tile.lanes[index->id].stride;
        weft_lir_value *own = weft_lir_with(WEFT_LIR_ADD, wide_index(r, index, 0), ahead);
        address = weft_lir_offset(address, weft_lir_mul(own, axis_stride(r, axis, g->index)),
                                  weft_lir_bytes(r->element), 0);
    }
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
        weft_lir_value *size =
            weft_generate_param(g, r->array->first_param + WEFT_ARRAY_PARAM_SIZE + axis, g->index);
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
