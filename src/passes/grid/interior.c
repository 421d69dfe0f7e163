/* Rewrites a function for the interior of the grid, and records each assumption that this makes; interior.h
 * has the contract. */
#include "passes/grid/interior.h"

#include <math.h>

#include "ir/rewrite.h"
#include "passes/analysis/facts.h"
#include "passes/analysis/ranges.h"
#include "passes/passes.h"

/* The most terms that one instruction adds. */
enum { TERMS_IN_RESERVE = 16 };

typedef struct assumer {
    weft_rewriter r;
    const weft_ranges *ranges;
    double *params;
    weft_box middle;
    weft_term *terms;
    weft_interval *in_middle; /* each term's interval in the middle box */
    bool *follows_thread;     /* whether each term depends on the cell's place */
    uint32_t term_count;
    WEFT_VECTOR(weft_order_of_terms) orders;
    WEFT_VECTOR(uint32_t) term_of; /* each new value's term plus 1, or 0, by new id */
    uint32_t first_new_id;         /* the first id that the instruction in hand has made */
    const weft_inst *loop;         /* the loop whose test is being read */
} assumer;

static bool has_room(const assumer *a) {
    return a->term_count + TERMS_IN_RESERVE <= WEFT_MAX_TERMS;
}

static uint32_t add_term(assumer *a, weft_term term) {
    uint32_t at = a->term_count++;
    bool has_operands = term.op != WEFT_OP_CONST && term.op != WEFT_OP_PARAM && term.op != WEFT_OP_THREAD;
    a->terms[at] = term;
    a->in_middle[at] = weft_bound_term(&term, a->in_middle, a->params, &a->middle);
    a->follows_thread[at] = has_operands ? a->follows_thread[term.left] || a->follows_thread[term.right]
                                         : term.op == WEFT_OP_THREAD;
    return at;
}

static uint32_t constant_term(assumer *a, int64_t value) {
    return add_term(a, (weft_term){WEFT_OP_CONST, .bounds = {value, value}});
}

static uint32_t combine(assumer *a, weft_op op, uint32_t left, uint32_t right) {
    return add_term(a, (weft_term){.op = op, .left = left, .right = right});
}

static uint32_t *slot_of(assumer *a, const weft_inst *value) {
    while (a->term_of.count <= value->id)
        WEFT_PUSH(a->r.build.job, a->term_of, 0);
    return &a->term_of.items[value->id];
}

/* Returns the term of an old i32, which is bounded by `range` if nothing better is known. */
static uint32_t term_for(assumer *a, const weft_inst *old, weft_range range) {
    const weft_inst *value = a->r.map[old->id];
    if (*slot_of(a, value))
        return *slot_of(a, value) - 1;
    if (!weft_is(value, WEFT_LEAF)) {
        weft_interval bounds = {(int64_t)fmax(fmin(range.low, INT32_MAX), INT32_MIN),
                                (int64_t)fmin(fmax(range.high, INT32_MIN), INT32_MAX)};
        return add_term(a, (weft_term){WEFT_OP_CONST, .bounds = bounds.low <= bounds.high
                                                                    ? bounds
                                                                    : (weft_interval){INT32_MIN, INT32_MAX}});
    }
    uint32_t term = value->op == WEFT_OP_CONST
                        ? constant_term(a, value->detail.constant.integer)
                        : add_term(a, (weft_term){value->op, .left = value->detail.index});
    *slot_of(a, value) = term + 1;
    return term;
}

static uint32_t operand_term(assumer *a, const weft_inst *old, uint32_t which) {
    return term_for(a, old->operands[which], weft_range_of_operand(a->ranges, old, which));
}

static bool is_ordered(const assumer *a, uint32_t low, int32_t gap, uint32_t high) {
    return a->in_middle[low].high + gap <= a->in_middle[high].low;
}

/* Assumes that `low + gap <= high` if that holds in the middle box, and returns whether it does. */
static bool assume(assumer *a, uint32_t low, int32_t gap, uint32_t high) {
    if (is_ordered(a, low, gap, high))
        WEFT_PUSH(a->r.build.job, a->orders, (weft_order_of_terms){low, high, gap});
    return is_ordered(a, low, gap, high);
}

/* Assumes `from <= value < to` in the same way. */
static bool assume_within(assumer *a, uint32_t from, uint32_t value, uint32_t to) {
    return is_ordered(a, value, 1, to) && assume(a, from, 0, value) && assume(a, value, 1, to);
}

static weft_inst *truth(assumer *a, bool value) {
    return weft_build_constant(&a->r.build, WEFT_BOOL, value);
}

/* Gives a term to a value that the instruction in hand has made. The term may rest on the tests around that
 * instruction, so an earlier value does not get it. */
static weft_inst *with_term(assumer *a, weft_inst *value, uint32_t term) {
    if (value->id >= a->first_new_id && !weft_is(value, WEFT_LEAF))
        *slot_of(a, value) = term + 1;
    return value;
}

/* Returns `value` modulo `period`, if it is in [0, period) already or one period above; otherwise NULL. */
static weft_inst *unwrap(assumer *a, weft_inst *value, uint32_t term, weft_inst *period,
                         uint32_t period_term) {
    if (assume_within(a, constant_term(a, 0), term, period_term))
        return value;
    uint32_t lowered = combine(a, WEFT_OP_SUB, term, period_term);
    if (!is_ordered(a, period_term, 0, term) || !assume_within(a, constant_term(a, 0), lowered, period_term))
        return NULL;
    return with_term(a, weft_build_binary(&a->r.build, WEFT_OP_SUB, value, period), lowered);
}

static weft_inst *unmask(assumer *a, weft_inst *value, uint32_t term, const weft_inst *mask) {
    int64_t period = mask->op == WEFT_OP_CONST ? mask->detail.constant.integer + 1 : 0;
    if (period < 1 || period > INT32_MAX || period & (period - 1))
        return NULL;
    return unwrap(a, value, term, weft_build_constant(&a->r.build, WEFT_I32, (double)period),
                  constant_term(a, period));
}

/* Returns what an op on two i32s is in the interior, or NULL. Of the tests that are the same for all cells
 * only a bounds check is assumed, since any other is likely to go the other way in another call. */
static weft_inst *decide(assumer *a, const weft_inst *old, uint32_t left, uint32_t right) {
    weft_inst *operands[] = {weft_new_operand(&a->r, old, 0), weft_new_operand(&a->r, old, 1)};
    if (old->op == WEFT_OP_INSIDE)
        return assume_within(a, constant_term(a, 0), left, right) ? truth(a, true) : NULL;
    if (!a->follows_thread[left] && !a->follows_thread[right])
        return NULL;
    bool is_strict = old->op == WEFT_OP_LT;
    bool is_min = old->op == WEFT_OP_MIN;
    switch (old->op) {
    case WEFT_OP_LT:
    case WEFT_OP_LE:
        return assume(a, left, is_strict, right)    ? truth(a, true)
               : assume(a, right, !is_strict, left) ? truth(a, false)
                                                    : NULL;
    case WEFT_OP_EQ:
    case WEFT_OP_NE:
        return assume(a, left, 1, right) || assume(a, right, 1, left) ? truth(a, old->op == WEFT_OP_NE)
                                                                      : NULL;
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
        return assume(a, left, 0, right)   ? operands[!is_min]
               : assume(a, right, 0, left) ? operands[is_min]
                                           : NULL;
    case WEFT_OP_REM: return unwrap(a, operands[0], left, operands[1], right);
    case WEFT_OP_AND: return unmask(a, operands[0], left, operands[1]);
    default: return NULL;
    }
}

static bool has_term(weft_op op) {
    return op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_MUL || op == WEFT_OP_DIV ||
           op == WEFT_OP_REM || op == WEFT_OP_MIN || op == WEFT_OP_MAX;
}

/* Returns 1 or -1 for a carried i32 of the loop that never moves the other way and never wraps, and otherwise
 * 0. */
static int direction_of(const assumer *a, const weft_inst *value) {
    if (value->op != WEFT_OP_CARRIED || value->detail.target != a->loop || value->type != WEFT_I32)
        return 0;
    const weft_inst *next = weft_incoming(value, 1);
    if ((next->op != WEFT_OP_ADD && next->op != WEFT_OP_SUB) || next->operands[0] != value)
        return 0;
    weft_range before = weft_range_of_operand(a->ranges, next, 0);
    weft_range step = weft_range_of_operand(a->ranges, next, 1);
    double low = next->op == WEFT_OP_ADD ? step.low : -step.high;
    double high = next->op == WEFT_OP_ADD ? step.high : -step.low;
    return before.low + low < INT32_MIN || before.high + high > INT32_MAX ? 0
           : low >= 0                                                     ? 1
           : high <= 0                                                    ? -1
                                                                          : 0;
}

/* Tries to bound a counter by `condition`, which is known to be `is_true` from here on in the loop's body. */
static void bound_counter(void *context, const weft_inst *condition, bool is_true) {
    assumer *a = context;
    if ((condition->op != WEFT_OP_LT && condition->op != WEFT_OP_LE) || !has_room(a))
        return;
    const weft_inst *low = condition->operands[!is_true];
    const weft_inst *high = condition->operands[is_true];
    bool rises = direction_of(a, low) > 0;
    const weft_inst *counter = rises ? low : high;
    const weft_inst *limit = rises ? high : low;
    if ((!rises && direction_of(a, high) >= 0) || !a->r.map[limit->id])
        return;
    const weft_inst *first = weft_incoming(counter, 0);
    uint32_t start = term_for(a, first, weft_range_of_value(a->ranges, first));
    uint32_t end = combine(a, rises ? WEFT_OP_SUB : WEFT_OP_ADD,
                           term_for(a, limit, weft_range_of_value(a->ranges, limit)),
                           constant_term(a, is_true == (condition->op == WEFT_OP_LT)));
    uint32_t term = combine(a, WEFT_OP_CARRIED, rises ? start : end, rises ? end : start);
    *slot_of(a, a->r.map[counter->id]) = term + 1;
}

static void read_loop_test(assumer *a, const weft_inst *branch) {
    const weft_construct *parts = branch->detail.construct;
    a->loop = weft_parent(branch);
    bool is_in_loop = a->loop && a->loop->op == WEFT_OP_LOOP && a->loop->detail.construct->repeat;
    if (is_in_loop && parts->exits.count == 1 && weft_parent(parts->exits.items[0]) == branch &&
        weft_is_reachable(&a->r.build))
        weft_visit_facts(branch->operands[0], parts->exits.items[0]->region == &parts->regions[0],
                         bound_counter, a);
}

/* Rewrites a NEG or an ABS of an i32, such as a mirrored index has. */
static weft_inst *rewrite_sign(assumer *a, const weft_inst *old) {
    a->first_new_id = a->r.build.fn->insts.count;
    uint32_t term = operand_term(a, old, 0), zero = constant_term(a, 0);
    weft_inst *value = weft_new_operand(&a->r, old, 0);
    if (old->op == WEFT_OP_ABS && a->follows_thread[term] && assume(a, zero, 0, term))
        return value;
    if (old->op == WEFT_OP_NEG || (a->follows_thread[term] && assume(a, term, 0, zero)))
        return with_term(a, weft_build_unary(&a->r.build, WEFT_OP_NEG, value),
                         combine(a, WEFT_OP_SUB, zero, term));
    return weft_rewrite_copy(&a->r, old);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    assumer *a = (assumer *)r;
    if ((old->op == WEFT_OP_NEG || old->op == WEFT_OP_ABS) && old->type == WEFT_I32 && has_room(a))
        return rewrite_sign(a, old);
    bool is_of_interest = has_term(old->op) || weft_is(old, WEFT_COMPARES) || old->op == WEFT_OP_AND;
    if (!is_of_interest || old->operand_count != 2 || old->operands[0]->type != WEFT_I32 || !has_room(a)) {
        weft_inst *copy = weft_rewrite_copy(r, old);
        if (old->op == WEFT_OP_IF)
            read_loop_test(a, old);
        return copy;
    }
    a->first_new_id = r->build.fn->insts.count;
    uint32_t left = operand_term(a, old, 0);
    uint32_t right = operand_term(a, old, 1);
    weft_inst *decided = decide(a, old, left, right);
    if (decided)
        return decided;
    weft_inst *copy = weft_rewrite_copy(r, old);
    return has_term(old->op) ? with_term(a, copy, combine(a, old->op, left, right)) : copy;
}

weft_func *weft_make_interior(weft_job *job, const weft_func *fn, weft_assumptions *assumptions) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    assumer a = {.ranges = weft_find_ranges(job, fn),
                 .params = WEFT_NEW_ARRAY(job, double, fn->interface->param_count),
                 .terms = WEFT_NEW_ARRAY(job, weft_term, WEFT_MAX_TERMS),
                 .in_middle = WEFT_NEW_ARRAY(job, weft_interval, WEFT_MAX_TERMS),
                 .follows_thread = WEFT_NEW_ARRAY(job, bool, WEFT_MAX_TERMS)};
    for (uint32_t i = 0; i < fn->interface->param_count; i++)
        a.params[i] = fn->interface->params[i].value;
    a.middle = weft_middle_box(&a.params[fn->interface->grid_param]);
    weft_func *interior = weft_rewrite(job, fn, &a.r, &hooks);
    *assumptions = (weft_assumptions){a.terms, a.orders.items, a.term_count, a.orders.count};
    return a.orders.count ? weft_reoptimize(job, interior) : NULL;
}
