/* Reads an element from a different address in each lane. */
#include "backend/simd/vectorizer.h"

enum { MAX_AFFINE_DEPTH = 8 };

/* Returns whether a vector is made of scalars and lane numbers, by sums and products alone. */
static bool is_affine(const weft_lir_value *vector, int depth) {
    switch (vector->op) {
    case WEFT_LIR_CONST:
    case WEFT_LIR_RAMP:
    case WEFT_LIR_SPLAT: return true;
    case WEFT_LIR_ADD:
    case WEFT_LIR_SUB:
    case WEFT_LIR_MUL:
        return depth < MAX_AFFINE_DEPTH && is_affine(vector->operands[0], depth + 1) &&
               is_affine(vector->operands[1], depth + 1);
    default: return false;
    }
}

static weft_lir_value *lane_of_affine(weft_lir_value *vector, uint32_t lane) {
    if (vector->op == WEFT_LIR_RAMP)
        return weft_lir_integer(vector->function, WEFT_LIR_I32,
                                vector->detail.ramp.first + (int64_t)lane * vector->detail.ramp.step);
    if (vector->operand_count < 2)
        return weft_lir_extract(vector, lane);
    weft_lir_value *left = lane_of_affine(vector->operands[0], lane);
    return weft_lir_binary(vector->op, left, lane_of_affine(vector->operands[1], lane));
}

/* Each lane's address is worked out as a scalar. The lanes then share most of it, and the rest leaves the
 * loops. */
static weft_lir_value *load_lanes(weft_lir_type element, weft_lir_value *base, weft_lir_value *offsets,
                                  uint32_t scale) {
    weft_lir_value *vector = NULL;
    for (uint32_t lane = 0; lane < weft_lir_lanes(offsets->type); lane++) {
        weft_lir_value *loaded =
            weft_lir_load(element, weft_lir_offset(base, lane_of_affine(offsets, lane), scale, 0),
                          (weft_lir_access){.flags = WEFT_LIR_READ_ONLY});
        vector = vector ? weft_lir_insert(vector, lane, loaded)
                        : weft_lir_splat(loaded, weft_lir_lanes(offsets->type));
    }
    return vector;
}

/* A gather that the processor lacks is spelled out lane by lane, with a branch for each if it has a mask. It
 * is cheaper to have the idle lanes read the first element, and to drop what they read. */
weft_lir_value *weft_gather(const weft_vectorizer *g, weft_lir_type element, weft_lir_value *base,
                            weft_lir_value *offsets, uint32_t scale, weft_lir_value *mask) {
    if (!mask || (g->isa->has_gather && weft_lir_bytes(element) >= sizeof(float)))
        return weft_lir_gather(element, base, offsets, scale, mask);
    offsets = weft_lir_select(mask, offsets, weft_lir_like(offsets, 0));
    weft_lir_value *values = weft_lir_gather(element, base, offsets, scale, NULL);
    return weft_lir_select(mask, values, weft_lir_like(values, 0));
}

weft_lir_value *weft_gather_from_array(const weft_vectorizer *g, weft_lir_type element, weft_lir_value *base,
                                       weft_lir_value *offsets, uint32_t scale, weft_lir_value *mask) {
    return g->code->module->target.lacks_optimizer && !mask && is_affine(offsets, 0)
               ? load_lanes(element, base, offsets, scale)
               : weft_gather(g, element, base, offsets, scale, mask);
}
