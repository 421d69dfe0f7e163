/* Propagates induction strides from loop counters and from the grid's y through index arithmetic. */
#include "passes/analysis/induction_stride.h"

#include <math.h>
#include <stdlib.h>

#include "passes/analysis/stride_speculation.h"

enum { MIN_REPEATS = 4, MAX_STEP = 4 };

static double stride_of_operand(const weft_lanes *lanes, const weft_inst *user, uint32_t which) {
    const weft_inst *loop = weft_loop_around(user);
    const weft_inst *operand = user->operands[which];
    return loop && weft_is_outside(operand, loop) ? 0 : lanes[operand->id].induction_stride;
}

static double stride_of_counter(const weft_ranges *ranges, const weft_inst *carried) {
    if (weft_most_repeats(ranges, carried->detail.target) < MIN_REPEATS)
        return NAN;
    const weft_inst *next = weft_incoming(carried, 1);
    if ((next->op != WEFT_OP_ADD && next->op != WEFT_OP_SUB) || next->operands[0] != carried ||
        next->operands[1]->op != WEFT_OP_CONST)
        return NAN;
    return weft_constant_number(next->operands[1]) * (next->op == WEFT_OP_ADD ? 1 : -1);
}

static double stride_of_op(const weft_lanes *lanes, const weft_inst *inst) {
    double strides[1 + WEFT_AXIS_COUNT] = {0};
    bool is_invariant = true;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        strides[i] = stride_of_operand(lanes, inst, i);
        is_invariant &= strides[i] == 0;
    }
    if (is_invariant)
        return 0;
    const weft_inst *right = inst->operands[inst->operand_count - 1];
    switch (inst->op) {
    case WEFT_OP_ADD: return strides[0] + strides[1];
    case WEFT_OP_SUB: return strides[0] - strides[1];
    case WEFT_OP_NEG: return -strides[0];
    case WEFT_OP_MUL: return right->op == WEFT_OP_CONST ? strides[0] * weft_constant_number(right) : NAN;
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return right->op == WEFT_OP_CONST ? strides[0] : NAN;
    case WEFT_OP_CONVERT:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return strides[0];
    default: return NAN;
    }
}

void weft_find_induction_strides(const weft_func *fn, const weft_ranges *ranges, weft_lanes *lanes) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        lanes[id].induction_stride = inst->op == WEFT_OP_THREAD    ? inst->detail.index == 1
                                     : inst->op == WEFT_OP_CARRIED ? stride_of_counter(ranges, inst)
                                     : weft_is(inst, WEFT_PURE)    ? stride_of_op(lanes, inst)
                                                                   : NAN;
    }
}

double weft_load_induction_stride(const weft_lanes *lanes, const weft_inst *load) {
    bool keeps_its_row = stride_of_operand(lanes, load, 2) == 0 && stride_of_operand(lanes, load, 3) == 0;
    return keeps_its_row ? stride_of_operand(lanes, load, 1) : NAN;
}

bool weft_suits_transposition(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load) {
    double step = fabs(weft_load_induction_stride(lanes, load));
    weft_stride_guess stride_guess = weft_guess_load_stride(fn, lanes, load);
    return step >= 1 && step <= MAX_STEP && fn->interface->arrays[load->detail.index].components == 1 &&
           !stride_guess.is_near && !(stride_guess.is_steady && abs(stride_guess.stride) <= MAX_STEP);
}

bool weft_suits_grouping(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load) {
    const weft_array_info *array = &fn->interface->arrays[load->detail.index];
    bool is_apart = false;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        weft_lanes index = lanes[load->operands[1 + axis]->id];
        if (index.variation == WEFT_VARYING)
            return false;
        is_apart |= abs(index.stride) > (axis == 0 ? MAX_STEP : 0);
    }
    return is_apart && array->components == 1 && weft_element_bytes(array->element) >= sizeof(float);
}
