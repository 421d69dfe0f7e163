/* The induction-variable part of range analysis. It bounds the carried values that only gain or lose whole
 * amounts, where a value's gain is how much it has changed. Such a value bounds its loop's trips if it always
 * moves one way, and is bounded by them otherwise, which intervals alone cannot show.
 *
 *   for (let i = 0; i < 7; i++) n += 2;     i limits the loop to 7 repeats, so n gains at most 14 */
#include <float.h>
#include <math.h>

#include "passes/analysis/limit_check.h"
#include "passes/analysis/range_state.h"

enum { MAX_STEPS = 48 };

/* No loop is taken to repeat more often than this, which is three days at a nanosecond a trip. */
static const double most_repeats_ever = 0x1p48;

typedef struct span {
    double low, high;
} span;

typedef struct search {
    int steps;
    /* If `nest` is set, what is gained in the loops that share its limit on trips goes in `shared`. It is
     * added once for all the nest's own trips, and not to the gain of each. */
    const weft_inst *nest;
    span shared;
} search;

/* Returns a magnitude within which two numbers add exactly. Integers wrap, but a sum that ends up in range is
 * right all the same. */
static double exact_limit(weft_type type) {
    return type == WEFT_F32 ? WEFT_EXACT_IN_F32 / 2 : WEFT_EXACT_IN_F64 / 2;
}

static bool is_exact(weft_range range, weft_type type) {
    return weft_range_has_numbers(range) &&
           weft_range_is_whole_within(range, -exact_limit(type), exact_limit(type));
}

static bool find_gain(const weft_ranges *r, const weft_inst *value, const weft_inst *base, search *s,
                      span *gain);

static bool gain_by_sum(const weft_ranges *r, const weft_inst *sum, uint32_t side, const weft_inst *base,
                        search *s, span *gain) {
    weft_range amount = r->values[sum->id].operands[1 - side];
    if (!is_exact(amount, sum->type) || !find_gain(r, sum->operands[side], base, s, gain))
        return false;
    *gain = sum->op == WEFT_OP_SUB ? (span){gain->low - amount.high, gain->high - amount.low}
                                   : (span){gain->low + amount.low, gain->high + amount.high};
    return true;
}

static bool gain_by_merge(const weft_ranges *r, const weft_inst *merge, const weft_inst *base, search *s,
                          span *gain) {
    bool is_select = merge->op == WEFT_OP_SELECT;
    *gain = (span){INFINITY, -INFINITY};
    for (uint32_t i = 0; i < (is_select ? 2 : weft_incoming_count(merge)); i++) {
        span one;
        if (!find_gain(r, is_select ? merge->operands[1 + i] : weft_incoming(merge, i), base, s, &one))
            return false;
        *gain = (span){fmin(gain->low, one.low), fmax(gain->high, one.high)};
    }
    return true;
}

/* Returns the most trips that `loop` makes in all the trips of the search's nest, or 0 if that is not known.
 */
static double shared_trips(const weft_ranges *r, const weft_inst *loop, const search *s) {
    const weft_inst *check = s->nest && loop != s->nest ? weft_limit_check_of(loop) : NULL;
    if (!check || !weft_checks_every_trip(check) ||
        !weft_limits_inner_loops(s->nest, weft_checked_limit(check)))
        return 0;
    return r->values[weft_checked_limit(check)->id].defined.high;
}

/* Bounds what a carried value may have gained since its loop's first trip. */
static bool gain_in_loop(const weft_ranges *r, const weft_inst *carried, search *s, span *gain) {
    if (weft_incoming_count(carried) < 2 || !find_gain(r, weft_incoming(carried, 1), carried, s, gain))
        return false;
    span step = {fmin(gain->low, 0), fmax(gain->high, 0)};
    double shared = shared_trips(r, carried->detail.target, s);
    double repeats = shared > 0 ? 0 : r->values[carried->detail.target->id].most_repeats;
    s->shared = (span){s->shared.low + step.low * shared, s->shared.high + step.high * shared};
    *gain = (span){step.low * repeats, step.high * repeats};
    return true;
}

static bool gain_by_inner_loop(const weft_ranges *r, const weft_inst *carried, const weft_inst *base,
                               search *s, span *gain) {
    span inside;
    if (!gain_in_loop(r, carried, s, &inside) || !find_gain(r, weft_incoming(carried, 0), base, s, gain))
        return false;
    *gain = (span){gain->low + inside.low, gain->high + inside.high};
    return true;
}

/* Returns `v` for a `v | 0` that is sure to equal it, or else NULL. */
static const weft_inst *behind_int32(const weft_ranges *r, const weft_inst *value) {
    const weft_inst *bits = value->op == WEFT_OP_CONVERT ? value->operands[0] : NULL;
    if (!bits || bits->op != WEFT_OP_TO_INT32 || bits->operands[0]->type != value->type)
        return NULL;
    return weft_range_is_whole_within(r->values[bits->id].operands[0], INT32_MIN, INT32_MAX)
               ? bits->operands[0]
               : NULL;
}

/* Bounds `value - base`, where `base` is within exact_limit. */
static bool find_gain(const weft_ranges *r, const weft_inst *value, const weft_inst *base, search *s,
                      span *gain) {
    *gain = (span){0, 0};
    if (value->id <= base->id || ++s->steps > MAX_STEPS)
        return value == base;
    bool is_found = false;
    if (value->op == WEFT_OP_ADD || value->op == WEFT_OP_SUB)
        is_found = gain_by_sum(r, value, 0, base, s, gain) ||
                   (value->op == WEFT_OP_ADD && gain_by_sum(r, value, 1, base, s, gain));
    else if (behind_int32(r, value))
        is_found = find_gain(r, behind_int32(r, value), base, s, gain);
    else if (value->op == WEFT_OP_SELECT || value->op == WEFT_OP_RESULT)
        is_found = gain_by_merge(r, value, base, s, gain);
    else if (value->op == WEFT_OP_CARRIED && value->detail.target != base->detail.target &&
             value->detail.target->detail.construct->repeat &&
             value->detail.target->detail.construct->repeat->id < r->at)
        is_found = gain_by_inner_loop(r, value, base, s, gain);
    return is_found && fmax(-gain->low, gain->high) <= exact_limit(base->type);
}

/* Returns the range of `start + gain`, or the full range if that sum is not exact in the type. */
static weft_range add_gain(weft_range start, span gain, weft_type type) {
    weft_range sum =
        weft_range_make(start.low + gain.low, start.high + gain.high, start.flags | WEFT_MAY_NEED_F64);
    bool is_sound = is_exact(start, type) && is_exact(sum, type) &&
                    (type != WEFT_I32 || weft_range_is_whole_within(sum, INT32_MIN, INT32_MAX));
    return is_sound ? sum : weft_range_full();
}

/* Bounds `value - carried` on the trip at hand, if that is exact. */
static bool find_step(const weft_ranges *r, const weft_inst *value, const weft_inst *carried, span *step) {
    return carried->op == WEFT_OP_CARRIED && carried->type != WEFT_BOOL &&
           find_gain(r, value, carried, &(search){0}, step) &&
           is_exact(add_gain(r->values[carried->id].current, *step, carried->type), carried->type);
}

/* Returns what `value` is made from by conversions that change a whole number within int32 little or not at
 * all. Those that drop a fraction are looked through only if `may_round`. */
static const weft_inst *strip_conversions(const weft_inst *value, bool may_round) {
    while (value->op == WEFT_OP_CONVERT || value->op == WEFT_OP_UNSIGNED || value->op == WEFT_OP_TO_INT32 ||
           (may_round && (value->op == WEFT_OP_FLOOR || value->op == WEFT_OP_TRUNC)))
        value = value->operands[0];
    return value;
}

/* Returns the constant by which `value` multiplies `base`, apart from rounding, or 1 if it is no such value.
 */
static double find_factor(const weft_inst *value, const weft_inst *base) {
    const weft_inst *scaling = strip_conversions(value, true);
    if (scaling->operand_count != 2 || strip_conversions(scaling->operands[0], false) != base ||
        scaling->operands[1]->op != WEFT_OP_CONST)
        return 1;
    double amount = weft_constant_number(scaling->operands[1]);
    switch (scaling->op) {
    case WEFT_OP_MUL: return amount;
    case WEFT_OP_DIV: return amount >= 1 ? 1 / amount : 1;
    case WEFT_OP_SHL: return exp2((int32_t)amount & 31);
    case WEFT_OP_SHR:
    case WEFT_OP_USHR: return exp2(-((int32_t)amount & 31));
    default: return 1;
    }
}

/* Bounds the repeats of a loop by a positive value that is at least doubled or halved on every trip, as by `i
 * *= 2` or `n >>= 1`. It soon leaves `now`, the range that it has on the trips that repeat. Two trips for
 * each factor of 2 allow for rounding. */
static double bound_by_scaling(const weft_inst *next, const weft_inst *carried, weft_range now) {
    double factor = find_factor(next, carried);
    if (!(now.low > 0 && now.high <= INT32_MAX) || now.flags & WEFT_MAY_BE_NAN)
        return INFINITY;
    bool shrinks = factor > 0 && factor <= 0.5;
    bool grows = factor >= 2 && now.high * factor <= INT32_MAX && !(now.flags & WEFT_MAY_BE_FRACTION);
    return shrinks || grows ? 2 * (log2(now.high) - log2(now.low) + 1) : INFINITY;
}

static bool are_apart(weft_range a, weft_range b) {
    return (a.high < b.low || b.high < a.low) && !(a.flags & b.flags & WEFT_MAY_BE_NAN);
}

double weft_bound_repeats(const weft_ranges *r, const weft_inst *loop) {
    const weft_construct *parts = loop->detail.construct;
    double repeats = r->fn->interface->most_repeats ? r->fn->interface->most_repeats : most_repeats_ever;
    for (uint32_t i = 0; i < parts->carried.count; i++) {
        const weft_inst *carried = parts->carried.items[i];
        const weft_inst *next = parts->repeat->operands[i];
        weft_range first = r->values[loop->operands[i]->id].current;
        weft_range now = r->values[carried->id].current;
        weft_range after = r->values[next->id].current;
        span step;
        if (are_apart(now, after)) /* This happens where a counter's only step has been folded. */
            repeats = fmin(repeats, 1);
        repeats = fmin(repeats, bound_by_scaling(next, carried, now));
        if (!find_step(r, next, carried, &step))
            continue;
        if (step.low > 0)
            repeats = fmin(repeats, (fmin(now.high + step.low, after.high) - first.low) / step.low);
        else if (step.high < 0)
            repeats = fmin(repeats, (fmax(now.low + step.high, after.low) - first.high) / step.high);
    }
    return floor(fmax(repeats, 0));
}

/* Bounds a carried value by its first value and its total gain. `nest` is NULL or the carried value's
 * loop. */
static weft_range bound_by_gain(const weft_ranges *r, const weft_inst *carried, const weft_inst *nest) {
    search s = {.nest = nest};
    span total;
    if (carried->type == WEFT_BOOL || !gain_in_loop(r, carried, &s, &total))
        return weft_range_full();
    total = (span){total.low + s.shared.low, total.high + s.shared.high};
    return add_gain(r->values[weft_incoming(carried, 0)->id].current, total, carried->type);
}

weft_range weft_bound_next(const weft_ranges *r, const weft_inst *carried) {
    span step;
    weft_range bound = bound_by_gain(r, carried, NULL);
    if (carried->type != WEFT_F32 && !weft_range_is_whole_within(bound, INT32_MIN, INT32_MAX))
        bound = weft_range_meet(bound, bound_by_gain(r, carried, carried->detail.target));
    if (find_step(r, weft_incoming(carried, 1), carried, &step))
        bound = weft_range_meet(bound, add_gain(r->values[carried->id].current, step, carried->type));
    return bound;
}

/* Returns which way one addition is sure to move a float: 1, -1, or 0 if rounding might swallow it. */
static int float_direction(const weft_ranges *r, const weft_inst *sum, const weft_inst *base) {
    bool is_first = (sum->op == WEFT_OP_ADD || sum->op == WEFT_OP_SUB) && sum->operands[0] == base;
    if (!weft_is_float(base->type) || !(is_first || (sum->op == WEFT_OP_ADD && sum->operands[1] == base)))
        return 0;
    weft_range start = r->values[base->id].current;
    weft_range amount = r->values[sum->id].operands[is_first];
    double least =
        fmax(fmax(-start.low, start.high) * (base->type == WEFT_F32 ? FLT_EPSILON : DBL_EPSILON), 0x1p-100);
    if ((start.flags | amount.flags) & WEFT_MAY_BE_NAN || !isfinite(least))
        return 0;
    int direction = amount.low > least ? 1 : amount.high < -least ? -1 : 0;
    return sum->op == WEFT_OP_SUB ? -direction : direction;
}

bool weft_is_step_up(const weft_ranges *r, const weft_inst *low, const weft_inst *high) {
    span step;
    return (find_step(r, high, low, &step) && step.low > 0) ||
           (find_step(r, low, high, &step) && step.high < 0) || float_direction(r, high, low) > 0 ||
           float_direction(r, low, high) < 0;
}
