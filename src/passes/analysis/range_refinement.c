/* The branch-condition part of range analysis. It narrows the ranges of what a test compares, for as long as
 * the walk is in code where the test's outcome is known.
 *
 *   if (i < 10) { ... }     a whole i is at most 9 in the branch, and has its old range after it */
#include <math.h>

#include "passes/analysis/facts.h"
#include "passes/analysis/range_state.h"

static void refine(weft_ranges *r, const weft_inst *value, weft_range limit) {
    weft_range *range = &r->values[value->id].current;
    if (weft_range_covers(limit, *range))
        return;
    WEFT_PUSH(r->job, r->refinements, (weft_refinement){value->id, *range});
    *range = weft_range_meet(*range, limit);

    /* This lets `i * i <= n` bound `i`. The margins are for a square that was rounded down or flushed to
     * zero. */
    if (value->op == WEFT_OP_MUL && weft_is_float(value->type) && value->operands[0] == value->operands[1] &&
        value->operands[0]->op != WEFT_OP_MUL && range->high >= 0) {
        double root = sqrt(range->high) * (1 + 0x1p-20) + 0x1p-60;
        refine(r, value->operands[0], (weft_range){-root, root, WEFT_MAY_BE_ANYTHING});
    }

    /* A whole number that is small once rounded to float32 was not changed by that. */
    if (value->op == WEFT_OP_CONVERT && value->type == WEFT_F32 &&
        !(r->values[value->operands[0]->id].current.flags & WEFT_MAY_BE_FRACTION))
        refine(r, value->operands[0],
               (weft_range){fabs(range->low) < WEFT_EXACT_IN_F32 ? range->low : -INFINITY,
                            fabs(range->high) < WEFT_EXACT_IN_F32 ? range->high : INFINITY,
                            WEFT_MAY_BE_ANYTHING});
}

static const unsigned any_number = WEFT_MAY_BE_ANYTHING & ~WEFT_MAY_BE_NAN;

/* Refines both values, given that `low < high` (or `<=`) holds, or else that `may_be_nan` and one of them is
 * NaN. */
static void refine_order(weft_ranges *r, const weft_inst *low, const weft_inst *high, bool is_strict,
                         bool may_be_nan) {
    weft_range below = r->values[low->id].current;
    weft_range above = r->values[high->id].current;
    unsigned flags = may_be_nan ? WEFT_MAY_BE_ANYTHING : any_number;
    if (!may_be_nan || !(above.flags & WEFT_MAY_BE_NAN))
        refine(r, low,
               (weft_range){-INFINITY, is_strict ? nextafter(above.high, -INFINITY) : above.high, flags});
    if (!may_be_nan || !(below.flags & WEFT_MAY_BE_NAN))
        refine(r, high,
               (weft_range){is_strict ? nextafter(below.low, INFINITY) : below.low, INFINITY, flags});
}

static void exclude(weft_ranges *r, const weft_inst *value, weft_range other) {
    weft_range range = r->values[value->id].current;
    if (other.low != other.high || other.flags & WEFT_MAY_BE_NAN)
        return;
    refine(r, value,
           (weft_range){range.low == other.low ? nextafter(range.low, INFINITY) : range.low,
                        range.high == other.low ? nextafter(range.high, -INFINITY) : range.high,
                        WEFT_MAY_BE_ANYTHING});
}

static void refine_by_fact(void *context, const weft_inst *condition, bool truth) {
    weft_ranges *r = context;
    refine(r, condition, weft_range_of(truth));
    if (!weft_is(condition, WEFT_COMPARES))
        return;
    const weft_inst *left = condition->operands[0];
    const weft_inst *right = condition->operands[condition->operand_count - 1];
    if (condition->op == WEFT_OP_LT || condition->op == WEFT_OP_LE) {
        refine_order(r, truth ? left : right, truth ? right : left, truth == (condition->op == WEFT_OP_LT),
                     !truth);
    } else if (condition->op == (truth ? WEFT_OP_EQ : WEFT_OP_NE)) {
        refine_order(r, left, right, false, false);
        refine_order(r, right, left, false, false);
    } else if (condition->op == WEFT_OP_EQ || condition->op == WEFT_OP_NE) {
        exclude(r, left, r->values[right->id].current);
        exclude(r, right, r->values[left->id].current);
    } else if (truth && condition->op == WEFT_OP_TRUTHY) {
        exclude(r, left, weft_range_of(0));
    }
}

void weft_assume(weft_ranges *r, const weft_inst *condition, bool truth) {
    weft_visit_facts(condition, truth, refine_by_fact, r);
}

void weft_forget_since(weft_ranges *r, uint32_t refinement_count) {
    while (r->refinements.count > refinement_count) {
        const weft_refinement *undone = &r->refinements.items[--r->refinements.count];
        r->values[undone->id].current = undone->before;
    }
}
