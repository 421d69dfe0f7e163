/* Removes what range analysis shows to be needless: bounds checks, clamps, wrap-arounds, loop caps and dead
 * branches. It changes no result.
 *
 *   with x in [0, 99]:   inside x, 100  becomes  true      min x, 99  and  rem x, 100  become  x */
#include "ir/rewrite.h"
#include "passes/analysis/divisibility.h"
#include "passes/analysis/ranges.h"
#include "passes/passes.h"

typedef struct folder {
    weft_rewriter r;
    const weft_ranges *ranges;
} folder;

/* Returns whether `min(a, b)` is `a` and `max(a, b)` is `b`, signs of zero included. */
static bool is_at_most(weft_range a, weft_range b) {
    return !((a.flags | b.flags) & WEFT_MAY_BE_NAN) &&
           (a.high < b.low || (a.high == b.low && !(b.flags & WEFT_MAY_BE_NEGATIVE_ZERO)));
}

/* Returns the position of the operand that an instruction is sure to equal, or -1. */
static int equal_operand(const weft_inst *inst, weft_range a, weft_range b) {
    bool is_positive = a.low >= 0 && !(a.flags & WEFT_MAY_BE_NEGATIVE_ZERO);
    switch (inst->op) {
    case WEFT_OP_SELECT: return weft_range_is_single(a) ? 2 - (int)a.low : -1;
    case WEFT_OP_MIN: return is_at_most(a, b) ? 0 : is_at_most(b, a) ? 1 : -1;
    case WEFT_OP_MAX: return is_at_most(a, b) ? 1 : is_at_most(b, a) ? 0 : -1;
    case WEFT_OP_ABS: return is_positive ? 0 : -1;
    case WEFT_OP_REM: return -b.low < a.low && a.high < b.low && !(b.flags & WEFT_MAY_BE_NAN) ? 0 : -1;
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND: return a.flags & WEFT_MAY_BE_FRACTION ? -1 : 0;
    case WEFT_OP_AND:
    case WEFT_OP_OR: {
        double neutral = inst->op == WEFT_OP_AND;
        bool is_boolean = inst->type == WEFT_BOOL;
        return is_boolean && a.low == neutral && a.high == neutral   ? 1
               : is_boolean && b.low == neutral && b.high == neutral ? 0
                                                                     : -1;
    }
    default: return -1;
    }
}

static weft_inst *known_constant(folder *f, const weft_inst *old, weft_range range) {
    return weft_range_is_single(range) ? weft_build_constant(&f->r.build, old->type, range.low) : NULL;
}

/* A test around this IF may decide its condition here, and not at the condition's other uses. */
static weft_inst *rewrite_branch(folder *f, const weft_inst *old) {
    weft_inst **condition = &f->r.map[old->operands[0]->id];
    weft_inst *elsewhere = *condition;
    weft_inst *known = known_constant(f, old->operands[0], weft_range_of_operand(f->ranges, old, 0));
    *condition = known ? known : elsewhere;
    weft_inst *copy = weft_rewrite_copy(&f->r, old);
    *condition = elsewhere;
    return copy;
}

/* Returns `floor(v / n)`, which later passes recognise, for `(v - v % n) / n`; otherwise NULL. */
static weft_inst *as_rounded_quotient(folder *f, const weft_inst *old) {
    if (old->type != WEFT_F64 || !weft_divides_without_remainder(old))
        return NULL;
    const weft_inst *dividend = old->operands[0]->operands[0];
    weft_range range = weft_range_of_value(f->ranges, dividend);
    if (!weft_range_is_whole_within(range, 0, INT32_MAX) || range.flags & WEFT_MAY_BE_NEGATIVE_ZERO ||
        !weft_range_is_whole_within(weft_range_of_operand(f->ranges, old, 1), 1, INT32_MAX))
        return NULL;
    weft_builder *b = &f->r.build;
    return weft_build_unary(
        b, WEFT_OP_FLOOR,
        weft_build_binary(b, WEFT_OP_DIV, f->r.map[dividend->id], weft_new_operand(&f->r, old, 1)));
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    folder *f = (folder *)r;
    if (old->op == WEFT_OP_IF)
        return rewrite_branch(f, old);
    if (!weft_is(old, WEFT_PURE) || old->op == WEFT_OP_CONST)
        return weft_rewrite_copy(r, old);
    weft_inst *known = known_constant(f, old, weft_range_of_value(f->ranges, old));
    known = known ? known : as_rounded_quotient(f, old);
    if (known)
        return known;
    int same = equal_operand(old, weft_range_of_operand(f->ranges, old, 0),
                             weft_range_of_operand(f->ranges, old, 1));
    return same < 0 ? weft_rewrite_copy(r, old) : weft_new_operand(r, old, (uint32_t)same);
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    (void)old;
    folder *f = (folder *)r;
    for (uint32_t i = 0; i < merges->count; i++) {
        weft_inst *known =
            known_constant(f, merges->items[i], weft_range_of_value(f->ranges, merges->items[i]));
        r->map[merges->items[i]->id] = known ? known : values[i];
    }
}

weft_func *weft_fold_by_ranges(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite, .take_values = take_values};
    folder f = {.ranges = weft_find_ranges(job, fn)};
    return weft_rewrite(job, fn, &f.r, &hooks);
}

static weft_inst *rewrite_count(weft_rewriter *r, const weft_inst *old) {
    bool is_count = old->op == WEFT_OP_SELECT && old->type == WEFT_I32;
    return is_count ? rewrite(r, old) : weft_rewrite_copy(r, old);
}

weft_func *weft_fold_trip_limits(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite_count, .take_values = take_values};
    folder f = {.ranges = weft_find_ranges(job, fn)};
    return weft_rewrite(job, fn, &f.r, &hooks);
}
