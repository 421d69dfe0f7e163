/* Propagates guesses at the stride between lanes through each op and each merge. */
#include "passes/analysis/stride_speculation.h"

#include <math.h>
#include <stdlib.h>

enum {
    LANES = 16,     /* the lanes of the widest vector */
    FEW_VALUES = 8, /* So few different values are near each other, whichever lanes have them. */
    /* From this period on, so few vectors straddle a step that those may as well gather. */
    LONG_PERIOD = 128,
    MAX_STRIDE = 64,
    MAX_ROUNDS = 8
};

static const weft_stride_guess none = {.is_guessed = true};

static weft_stride_guess make(bool is_steady, double stride, bool is_near) {
    is_steady = is_steady && fabs(stride) <= MAX_STRIDE && weft_is_whole(stride);
    int32_t step = is_steady ? (int32_t)stride : 0;
    return (weft_stride_guess){
        .is_guessed = true, .is_steady = is_steady, .is_near = is_near && abs(step) <= 1, .stride = step};
}

static bool is_likely_uniform(weft_stride_guess stride_guess) {
    return stride_guess.is_steady && stride_guess.stride == 0;
}

static bool is_close(weft_stride_guess stride_guess) {
    return stride_guess.is_near || (stride_guess.is_steady && abs(stride_guess.stride) <= 1);
}

static weft_stride_guess add(weft_stride_guess a, weft_stride_guess b, int sign) {
    return make(a.is_steady && b.is_steady, a.stride + sign * b.stride,
                (a.is_near || b.is_near) && is_close(a) && is_close(b));
}

/* Returns whether the multiples of a period in this range may often fall inside a vector. */
static bool may_split_vectors(weft_range period, double shortest_harmless) {
    return period.low < shortest_harmless && !(weft_range_is_single(period) && fmod(period.low, LANES) == 0);
}

static weft_stride_guess divide(weft_stride_guess a, weft_range divisor) {
    double step = fmax(abs(a.stride), 1);
    return make(a.is_steady && (a.stride == 0 || divisor.high >= LANES * step), 0,
                a.is_near || (a.stride && step <= divisor.high && may_split_vectors(divisor, LONG_PERIOD)));
}

static weft_stride_guess wrap(weft_stride_guess a, weft_range period) {
    return make(a.is_steady && (a.stride == 0 || period.high >= LANES), a.stride,
                a.is_near || (a.stride && may_split_vectors(period, LANES)));
}

static weft_stride_guess scale(weft_stride_guess a, weft_range factor) {
    double size = fmax(-factor.low, factor.high);
    if (size > 0 && size < 1 && weft_range_is_single(factor))
        return divide(a, weft_range_of(1 / size));
    if (is_likely_uniform(a))
        return make(true, 0, a.is_near && size <= 2);
    return make(a.is_steady && weft_range_is_single(factor), a.stride * factor.low, a.is_near && size <= 2);
}

static weft_range powers_of_two(weft_range count) {
    return weft_range_is_whole_within(count, 0, 31) ? weft_range_whole(exp2(count.low), exp2(count.high))
                                                    : weft_range_whole(1, exp2(31));
}

/* Guesses the result of an AND, an OR or an XOR. Only the low bits of `bits` upset the order within a
 * vector. */
static weft_stride_guess change_bits(weft_stride_guess a, weft_range bits, bool is_and) {
    if (is_likely_uniform(a))
        return a;
    if (!weft_range_is_single(bits) || !weft_range_is_whole_within(bits, INT32_MIN, INT32_MAX))
        return make(a.is_steady, a.stride, is_close(a));
    uint32_t low_bits = (uint32_t)(int32_t)bits.low % LANES;
    if (low_bits == (is_and ? LANES - 1 : 0))
        return a;
    return is_and && low_bits == 0 ? make(is_close(a), 0, false) : make(false, 0, is_close(a));
}

/* Joins two guesses. A choice between something that steps and something else is taken for an edge case of
 * the first. */
static weft_stride_guess either(weft_stride_guess a, weft_stride_guess b) {
    if (!a.is_guessed || !b.is_guessed)
        return a.is_guessed ? a : b;
    int32_t stride = a.stride && b.stride != 1 ? a.stride : b.stride;
    return make(stride || (a.is_steady && b.is_steady), stride,
                (a.is_near || b.is_near) && is_close(a) && is_close(b));
}

static weft_stride_guess choose(weft_stride_guess condition, weft_stride_guess arms) {
    if (!arms.is_guessed)
        return arms;
    if (is_likely_uniform(arms) && !is_likely_uniform(condition))
        return none;
    return make(arms.is_steady, arms.stride, arms.is_near || (condition.is_near && arms.stride));
}

/* Guesses the result of an op on `a` and a likely uniform value that lies within `other`. */
static weft_stride_guess guess_with_uniform(const weft_inst *inst, weft_stride_guess a, weft_range other) {
    switch (inst->op) {
    case WEFT_OP_MUL: return scale(a, other);
    case WEFT_OP_SHL: return scale(a, powers_of_two(other));
    case WEFT_OP_DIV: return divide(a, other);
    case WEFT_OP_SHR:
    case WEFT_OP_USHR: return divide(a, powers_of_two(other));
    case WEFT_OP_REM: return wrap(a, other);
    case WEFT_OP_AND:
    case WEFT_OP_OR:
    case WEFT_OP_XOR: return change_bits(a, other, inst->op == WEFT_OP_AND);
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return a;
    default: return make(is_likely_uniform(a), 0, a.is_near && weft_is(inst, WEFT_COMPARES));
    }
}

static weft_stride_guess guess_unary(const weft_inst *inst, weft_stride_guess a) {
    switch (inst->op) {
    case WEFT_OP_NEG: return make(a.is_steady, -a.stride, a.is_near);
    case WEFT_OP_ABS: return make(a.is_steady, abs(a.stride), a.is_near);
    case WEFT_OP_NOT:
    case WEFT_OP_TRUTHY: return make(is_likely_uniform(a), 0, a.is_near);
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND:
    case WEFT_OP_CONVERT:
    case WEFT_OP_UNSIGNED:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return a;
    default: return make(is_likely_uniform(a), 0, false);
    }
}

static weft_stride_guess guess_binary(const weft_ranges *ranges, const weft_inst *inst, weft_stride_guess a,
                                      weft_stride_guess b) {
    if (inst->op == WEFT_OP_ADD || inst->op == WEFT_OP_SUB)
        return add(a, b, inst->op == WEFT_OP_ADD ? 1 : -1);
    if (is_likely_uniform(b))
        return guess_with_uniform(inst, a, weft_range_of_operand(ranges, inst, 1));
    if (is_likely_uniform(a) && weft_is(inst, WEFT_COMMUTES))
        return guess_with_uniform(inst, b, weft_range_of_operand(ranges, inst, 0));
    return none;
}

static weft_stride_guess guess_op(const weft_ranges *ranges, const weft_lanes *lanes, const weft_inst *inst) {
    weft_stride_guess of[1 + WEFT_AXIS_COUNT] = {0};
    bool are_all_uniform = true;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        of[i] = lanes[inst->operands[i]->id].stride_guess;
        if (!of[i].is_guessed)
            return of[i];
        are_all_uniform &= is_likely_uniform(of[i]) || (inst->op == WEFT_OP_LOAD && i == 0);
    }
    if (inst->op == WEFT_OP_SELECT)
        return choose(of[0], either(of[1], of[2]));
    if (inst->operand_count == 1)
        return guess_unary(inst, of[0]);
    return inst->operand_count == 2 ? guess_binary(ranges, inst, of[0], of[1])
                                    : make(are_all_uniform, 0, false);
}

static weft_stride_guess guess_merge(const weft_lanes *lanes, const weft_inst *merge) {
    weft_stride_guess arms = {0};
    for (uint32_t i = 0; i < weft_incoming_count(merge); i++)
        arms = either(arms, lanes[weft_incoming(merge, i)->id].stride_guess);
    const weft_inst *construct = merge->detail.target;
    if (merge->op == WEFT_OP_CARRIED || !lanes[construct->id].is_divergent)
        return arms;
    return choose(construct->op == WEFT_OP_IF ? lanes[construct->operands[0]->id].stride_guess : none, arms);
}

static weft_stride_guess guess(const weft_ranges *ranges, const weft_lanes *lanes, const weft_inst *inst) {
    if (lanes[inst->id].variation != WEFT_VARYING)
        return make(true, lanes[inst->id].stride, false);
    weft_stride_guess stride_guess = weft_is(inst, WEFT_MERGES) ? guess_merge(lanes, inst)
                                     : weft_is(inst, WEFT_PURE) ? guess_op(ranges, lanes, inst)
                                                                : none;
    if (stride_guess.is_guessed && !stride_guess.is_steady && weft_is_integer(inst->type)) {
        weft_range range = weft_range_of_value(ranges, inst);
        stride_guess.is_near |= range.high - range.low < FEW_VALUES;
    }
    return stride_guess;
}

/* The guesses need not converge, so the number of rounds is limited. */
void weft_guess_strides(const weft_func *fn, const weft_ranges *ranges, weft_lanes *lanes) {
    bool has_changed = true;
    for (int round = 0; has_changed && round < MAX_ROUNDS; round++) {
        has_changed = false;
        for (uint32_t id = 0; id < fn->insts.count; id++) {
            if (fn->insts.items[id]->type == WEFT_VOID)
                continue;
            weft_stride_guess old = lanes[id].stride_guess;
            weft_stride_guess now = lanes[id].stride_guess = guess(ranges, lanes, fn->insts.items[id]);
            has_changed |= now.is_guessed != old.is_guessed || now.is_steady != old.is_steady ||
                           now.is_near != old.is_near || now.stride != old.stride;
        }
    }
}

weft_stride_guess weft_guess_load_stride(const weft_func *fn, const weft_lanes *lanes,
                                         const weft_inst *load) {
    const weft_array_info *array = &fn->interface->arrays[load->detail.index];
    const weft_param *strides = &fn->interface->params[array->first_param + WEFT_ARRAY_PARAM_STRIDE];
    weft_stride_guess sum = lanes[load->operands[1]->id].stride_guess;
    sum.stride *= array->components;
    for (uint32_t axis = 1; axis < WEFT_AXIS_COUNT; axis++) {
        weft_stride_guess index = lanes[load->operands[1 + axis]->id].stride_guess;
        bool is_near_by_short_rows = index.is_near && strides[axis - 1].range.low <= LANES;
        if (!is_likely_uniform(index))
            sum = make(false, 0, is_near_by_short_rows && is_close(sum));
    }
    return sum;
}
