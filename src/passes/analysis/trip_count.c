/* Matches a loop's first test against its counter, and counts its trips. */
#include "passes/analysis/trip_count.h"

int32_t weft_step_of(const weft_inst *value) {
    if (value->op != WEFT_OP_CARRIED || value->type != WEFT_I32 || weft_incoming_count(value) < 2)
        return 0;
    const weft_inst *next = weft_incoming(value, 1);
    bool is_stepped =
        next->op == WEFT_OP_ADD && next->operands[0] == value && next->operands[1]->op == WEFT_OP_CONST;
    return is_stepped ? (int32_t)next->operands[1]->detail.constant.integer : 0;
}

bool weft_only_leaves(const weft_inst *branch, const weft_inst *loop) {
    const weft_region *regions = branch->detail.construct->regions;
    const weft_inst *leaving = regions[0].last, *staying = regions[1].first;
    return branch->detail.construct->exits.count == 1 && leaving->op == WEFT_OP_EXIT &&
           leaving->detail.target == loop && staying->op == WEFT_OP_EXIT &&
           staying->detail.target == branch && staying->operand_count == 0;
}

const weft_inst *weft_opening_test(const weft_inst *loop) {
    const weft_inst *test = loop->detail.construct->regions[0].first;
    while (weft_is(test, WEFT_PURE))
        test = test->next;
    return test->op == WEFT_OP_IF && weft_only_leaves(test, loop) ? test : NULL;
}

/* An instruction with more operands counts for more depth, which bounds the time to follow them all. */
static bool is_recomputable(const weft_inst *value, const weft_inst *loop, bool takes_carried, int depth) {
    enum { MAX_DEPTH = 10 };
    if (weft_is_outside(value, loop) ||
        (takes_carried && value->op == WEFT_OP_CARRIED && value->detail.target == loop))
        return true;
    bool is_so = weft_is(value, WEFT_PURE) && depth < MAX_DEPTH;
    for (uint32_t i = 0; is_so && i < value->operand_count; i++)
        is_so = is_recomputable(value->operands[i], loop, takes_carried,
                                depth + 1 + (int)value->operand_count / 3);
    return is_so;
}

bool weft_is_invariant(const weft_inst *value, const weft_inst *loop) {
    return is_recomputable(value, loop, false, 0);
}

bool weft_is_known_at_top(const weft_inst *value, const weft_inst *loop) {
    return is_recomputable(value, loop, true, 0);
}

weft_trip_count weft_match_trip_count(const weft_inst *loop) {
    const weft_inst *test = weft_opening_test(loop);
    if (!test)
        return (weft_trip_count){0};
    bool stays_if_true = test->operands[0]->op == WEFT_OP_NOT;
    const weft_inst *order = stays_if_true ? test->operands[0]->operands[0] : test->operands[0];
    for (uint32_t side = 0; side < 2 && (order->op == WEFT_OP_LT || order->op == WEFT_OP_LE); side++) {
        const weft_inst *counter = order->operands[side], *bound = order->operands[!side];
        int32_t step = weft_step_of(counter);
        bool stays_below = (side == 0) == stays_if_true;
        if (step && counter->detail.target == loop && (step > 0) == stays_below &&
            weft_is_outside(bound, loop))
            return (weft_trip_count){test, counter, bound, step, (order->op == WEFT_OP_LE) == stays_if_true};
    }
    return (weft_trip_count){0};
}

int64_t weft_count_trips(const weft_trip_count *match, const weft_inst *first, const weft_inst *bound) {
    if (first->op != WEFT_OP_CONST || bound->op != WEFT_OP_CONST)
        return -1;
    int64_t start = first->detail.constant.integer, sign = match->step > 0 ? 1 : -1;
    int64_t distance = sign * (bound->detail.constant.integer - start) + match->is_inclusive;
    int64_t count = distance > 0 ? (distance - 1) / (sign * match->step) + 1 : 0;
    int64_t last = start + count * match->step;
    return last >= INT32_MIN && last <= INT32_MAX ? count : -1;
}
