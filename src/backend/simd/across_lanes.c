/* Generates the ops whose result depends on the other lanes of a tile. */
#include <limits.h>

#include "backend/simd/vectorizer.h"

static weft_lir_value *generate_any(const weft_vectorizer *g, const weft_inst *test) {
    weft_lir_value *lanes = NULL;
    for (uint32_t i = 0; i < weft_part_count(g); i++) {
        weft_lir_value *own = weft_lir_and(g->mask.parts[i], weft_vector_of(g, test, weft_part_at(g, i)));
        lanes = lanes ? weft_lir_or(lanes, own) : own;
    }
    return g->tile.width > 1 ? weft_lir_any(lanes) : lanes;
}

static weft_lir_value *greatest_lane(const weft_vectorizer *g, weft_lir_value *vector) {
    for (uint32_t distance = g->tile.width / 2; distance > 0; distance /= 2) {
        uint8_t partners[WEFT_LIR_MAX_LANES];
        for (uint32_t lane = 0; lane < g->tile.width; lane++)
            partners[lane] = (uint8_t)(lane ^ distance);
        vector =
            weft_lir_binary(WEFT_LIR_MAX, vector, weft_lir_shuffle(vector, vector, partners, g->tile.width));
    }
    return g->tile.width > 1 ? weft_lir_extract(vector, 0) : vector;
}

static weft_lir_value *generate_greatest(const weft_vectorizer *g, const weft_inst *value) {
    weft_lir_value *all = NULL;
    for (uint32_t i = 0; i < weft_part_count(g); i++) {
        weft_lir_value *own = weft_vector_of(g, value, weft_part_at(g, i));
        if (g->mask.parts[i])
            own = weft_lir_select(g->mask.parts[i], own, weft_lir_like(own, INT32_MIN));
        all = all ? weft_lir_binary(WEFT_LIR_MAX, all, own) : own;
    }
    return greatest_lane(g, all);
}

/* Each running lane bids the low bits of its priority, with its own number below them. A kernel that elects
 * has a local array, and so a tile of one part. */
static weft_lir_value *generate_election(const weft_vectorizer *g, const weft_inst *priority) {
    assert(weft_part_count(g) == 1);
    weft_lir_value *bids =
        weft_lir_with(WEFT_LIR_AND, weft_vector_of(g, priority, (weft_part){0}), UINT16_MAX);
    bids = weft_lir_or(weft_lir_with(WEFT_LIR_SHL, bids, CHAR_BIT), weft_lane_numbers(g, 0, 1));
    if (g->mask.parts[0])
        bids = weft_lir_select(g->mask.parts[0], bids, weft_lir_like(bids, 0));
    return weft_lir_with(WEFT_LIR_AND, greatest_lane(g, bids), UINT8_MAX);
}

/* A lane that a variable picks is read from memory, where an element of a local array lies already. */
static weft_lir_value *generate_lane(const weft_vectorizer *g, const weft_inst *inst) {
    const weft_inst *value = inst->operands[0];
    weft_lir_value *lane = weft_scalar_of(g, inst->operands[1], (weft_part){0});
    if (value->op == WEFT_OP_GET && value->next == inst && weft_is_uniform(g, value->operands[0]) &&
        weft_is_uniform(g, value->operands[1]))
        return weft_generate_get_in_lane(g, value, lane);
    weft_lir_type element = weft_lower_type(value->type);
    weft_lir_access access = {.alignment = sizeof(float)};
    weft_lir_value *copy = weft_take_stack(g, weft_part_type(g, element), 1);
    weft_lir_store(copy, weft_vector_of(g, value, (weft_part){0}), access);
    return weft_lir_load(element, weft_lir_offset(copy, lane, weft_lir_bytes(element), 0), access);
}

weft_lir_value *weft_generate_across_lanes(const weft_vectorizer *g, const weft_inst *inst, weft_part part) {
    if (inst->op == WEFT_OP_ROW)
        return weft_lir_integer(g->code, WEFT_LIR_I32, part.row);
    const weft_inst *operand = inst->operands[0];
    switch (inst->op) {
    case WEFT_OP_TOP: return weft_scalar_of(g, operand, (weft_part){0});
    case WEFT_OP_ANY: return generate_any(g, operand);
    case WEFT_OP_GREATEST: return generate_greatest(g, operand);
    case WEFT_OP_ELECT: return generate_election(g, operand);
    case WEFT_OP_LANE: return generate_lane(g, inst);
    default:
        return weft_is_varying(g, operand) ? weft_lir_extract(weft_vector_of(g, operand, part), 0)
                                           : weft_scalar_of(g, operand, part);
    }
}
