/* Finds a loop's counters from its exit tests, and builds the run-time test that one of them has moved
 * towards its bound. */
#include "passes/analysis/loop_counters.h"

#include <math.h>

#include "passes/analysis/facts.h"

enum { MAX_STEPS = 400 }; /* the most steps for each question about a value, which keeps the pass linear */

typedef struct counter_search {
    weft_rewriter *r;
    const weft_func *fn;
    const weft_inst *loop;
    weft_inst *answer; /* the test built so far, or NULL until a counter is found */
    int steps;
} counter_search;

static bool is_invariant(counter_search *b, const weft_inst *value);

static bool is_set_in_loop(const counter_search *b, const weft_local *local) {
    for (uint32_t id = b->loop->id; id < b->loop->detail.construct->repeat->id; id++)
        if (b->fn->insts.items[id]->op == WEFT_OP_SET && b->fn->insts.items[id]->detail.local == local)
            return true;
    return false;
}

/* Returns whether a construct in the loop, such as an inlined helper, works from loop-invariant values
 * alone. */
static bool is_invariant_result(counter_search *b, const weft_inst *result) {
    const weft_inst *construct = result->detail.target;
    for (uint32_t id = construct->id; id < result->id; id++) {
        const weft_inst *inst = b->fn->insts.items[id];
        if (++b->steps > MAX_STEPS || inst->op == WEFT_OP_GET || weft_reads_written(inst))
            return false;
        for (uint32_t i = 0; i < inst->operand_count; i++)
            if (inst->operands[i]->id < construct->id && !is_invariant(b, inst->operands[i]))
                return false;
    }
    return true;
}

static bool is_invariant(counter_search *b, const weft_inst *value) {
    if (weft_is_outside(value, b->loop))
        return true;
    if (++b->steps > MAX_STEPS)
        return false;
    if (value->op == WEFT_OP_RESULT)
        return weft_parent(value) == b->loop && is_invariant_result(b, value);
    if (value->op == WEFT_OP_GET ? is_set_in_loop(b, value->detail.local) : !weft_is(value, WEFT_PURE))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_invariant(b, value->operands[i]))
            return false;
    return true;
}

/* A value written as a carried value, plus or minus one loop-invariant value, plus a constant. */
typedef struct offset {
    const weft_inst *carried, *amount;
    bool is_subtracted;
    bool may_wrap; /* whether it has been through `| 0` */
    double constant;
} offset;

static bool find_offset(counter_search *b, const weft_inst *value, offset *found);

static bool add_to_offset(counter_search *b, const weft_inst *base, const weft_inst *amount,
                          bool is_subtracted, offset *found) {
    if (!is_invariant(b, amount) || !find_offset(b, base, found))
        return false;
    if (amount->op == WEFT_OP_CONST) {
        found->constant += is_subtracted ? -weft_constant_number(amount) : weft_constant_number(amount);
        return true;
    }
    bool is_first = !found->amount;
    found->amount = amount;
    found->is_subtracted = is_subtracted;
    return is_first;
}

static bool find_common_offset(counter_search *b, const weft_inst *merge, offset *found) {
    bool is_select = merge->op == WEFT_OP_SELECT;
    for (uint32_t i = 0; i < (is_select ? 2 : weft_incoming_count(merge)); i++) {
        offset other = {0};
        if (!find_offset(b, is_select ? merge->operands[1 + i] : weft_incoming(merge, i), &other))
            return false;
        if (i > 0 && (other.carried != found->carried || other.amount != found->amount ||
                      other.is_subtracted != found->is_subtracted || other.constant != found->constant))
            return false;
        other.may_wrap |= i > 0 && found->may_wrap;
        *found = other;
    }
    return true;
}

static bool find_wrapped_offset(counter_search *b, const weft_inst *bits, offset *found) {
    if (bits->op != WEFT_OP_TO_INT32 || !find_offset(b, bits->operands[0], found))
        return false;
    found->may_wrap = true;
    return true;
}

static bool find_offset(counter_search *b, const weft_inst *value, offset *found) {
    if (++b->steps > MAX_STEPS || weft_is_outside(value, b->loop))
        return false;
    switch (value->op) {
    case WEFT_OP_CARRIED: *found = (offset){.carried = value}; return value->detail.target == b->loop;
    case WEFT_OP_ADD:
        return add_to_offset(b, value->operands[0], value->operands[1], false, found) ||
               add_to_offset(b, value->operands[1], value->operands[0], false, found);
    case WEFT_OP_SUB: return add_to_offset(b, value->operands[0], value->operands[1], true, found);
    case WEFT_OP_CONVERT: return find_wrapped_offset(b, value->operands[0], found);
    case WEFT_OP_SELECT:
    case WEFT_OP_RESULT: return find_common_offset(b, value, found);
    default: return false;
    }
}

/* Returns an old value as seen from the end of the loop's body, computed again if it lies in an inner region;
 * or NULL if that cannot be done. */
static weft_inst *rematerialize(counter_search *b, const weft_inst *old) {
    if (weft_is_outside(old, b->loop) || weft_parent(old) == b->loop)
        return b->r->map[old->id];
    if (!weft_is(old, WEFT_PURE) && old->op != WEFT_OP_GET)
        return NULL;
    weft_inst *operands[4] = {0};
    for (uint32_t i = 0; i < old->operand_count; i++) {
        operands[i] = rematerialize(b, old->operands[i]);
        if (!operands[i])
            return NULL;
    }
    return weft_build(&b->r->build, old->op, old->type, old->detail, operands);
}

static weft_inst *both(counter_search *b, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&b->r->build, WEFT_OP_AND, left, right);
}

static weft_inst *either(counter_search *b, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&b->r->build, WEFT_OP_OR, left, right);
}

static weft_inst *less(counter_search *b, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&b->r->build, WEFT_OP_LT, left, right);
}

typedef enum loop_condition { WHILE_BELOW, WHILE_ABOVE, WHILE_DIFFERENT } loop_condition;

/* One side of a test, in the new function. */
typedef struct side {
    weft_inst *value;
    weft_inst *rises, *falls; /* the tests of whether it rises, and falls, on this trip */
    bool may_wrap;
} side;

static bool find_counter(counter_search *b, const weft_inst *old_tested, side *found) {
    offset tested = {0};
    offset step = {0};
    b->steps = 0;
    if (!find_offset(b, old_tested, &tested) || !tested.carried)
        return false;
    const weft_inst *old_next = weft_incoming(tested.carried, 1);
    if (!find_offset(b, old_next, &step) || step.carried != tested.carried)
        return false;
    weft_inst *counter = b->r->map[tested.carried->id];
    weft_inst *next = rematerialize(b, old_next);
    weft_inst *value = rematerialize(b, old_tested);
    if (next && value)
        *found =
            (side){value, less(b, counter, next), less(b, next, counter), tested.may_wrap || step.may_wrap};
    return next && value;
}

/* Builds the test that a bound is finite, or within int32 for a counter that wraps, which could never reach
 * any other. */
static weft_inst *is_within_reach(counter_search *b, weft_inst *bound, bool may_wrap) {
    weft_builder *build = &b->r->build;
    return weft_build_with(build, WEFT_OP_LT, weft_build_unary(build, WEFT_OP_ABS, bound),
                           may_wrap ? INT32_MAX : INFINITY);
}

static void accept(counter_search *b, weft_inst *advances) {
    b->answer = b->answer ? either(b, b->answer, advances) : advances;
}

/* Tries one side of a test as a counter, and the other as its bound. `old_bound` is NULL for zero. */
static void try_counter(counter_search *b, const weft_inst *old_tested, const weft_inst *old_bound,
                        loop_condition stays) {
    side counter;
    b->steps = 0;
    if ((old_bound && !is_invariant(b, old_bound)) || !find_counter(b, old_tested, &counter))
        return;
    weft_inst *bound =
        old_bound ? rematerialize(b, old_bound) : weft_build_constant(&b->r->build, old_tested->type, 0);
    if (!bound)
        return;
    weft_inst *advances = stays == WHILE_BELOW ? counter.rises : counter.falls;
    if (stays == WHILE_DIFFERENT)
        advances = either(b, both(b, counter.rises, less(b, counter.value, bound)),
                          both(b, counter.falls, less(b, bound, counter.value)));
    accept(b, both(b, advances, is_within_reach(b, bound, counter.may_wrap)));
}

/* Tries two counters that move towards each other, as in `while (i < j) swap(i++, j--)`. One that is infinite
 * does not move. */
static void try_pair(counter_search *b, const weft_inst *old_lower, const weft_inst *old_upper) {
    side lower, upper;
    if (find_counter(b, old_lower, &lower) && find_counter(b, old_upper, &upper) && !lower.may_wrap &&
        !upper.may_wrap)
        accept(b, both(b, lower.rises, upper.falls));
}

/* Looks for counters in `condition`, which has this truth on every trip that goes on. */
static void try_test(void *context, const weft_inst *condition, bool truth) {
    counter_search *b = context;
    weft_inst *const *sides = condition->operands;
    if (!weft_is(condition, WEFT_COMPARES) || sides[0]->type != WEFT_F64)
        return;
    if (condition->op == WEFT_OP_LT || condition->op == WEFT_OP_LE) {
        try_counter(b, sides[0], sides[1], truth ? WHILE_BELOW : WHILE_ABOVE);
        try_counter(b, sides[1], sides[0], truth ? WHILE_ABOVE : WHILE_BELOW);
        try_pair(b, sides[!truth], sides[truth]);
    } else if (condition->op == (truth ? WEFT_OP_NE : WEFT_OP_EQ)) {
        try_counter(b, sides[0], sides[1], WHILE_DIFFERENT);
        try_counter(b, sides[1], sides[0], WHILE_DIFFERENT);
    } else if (condition->op == WEFT_OP_TRUTHY && truth) {
        try_counter(b, sides[0], NULL, WHILE_DIFFERENT);
    }
}

/* Looks at the exits in `region` that come before the id `end`, where a `continue` may first skip them. */
static void try_exits(counter_search *b, const weft_region *region, uint32_t end) {
    WEFT_EACH_INST (inst, region) {
        if (inst->op == WEFT_OP_BLOCK) {
            const weft_construct *block = inst->detail.construct;
            uint32_t first_exit = block->exits.count ? block->exits.items[0]->id : end;
            try_exits(b, &block->regions[0], first_exit < end ? first_exit : end);
        }
        for (uint32_t i = 0; inst->op == WEFT_OP_IF && i < 2; i++) {
            const weft_inst *last = inst->detail.construct->regions[i].last;
            if (last->op == WEFT_OP_EXIT && last->id < end && weft_is_outside(last->detail.target, b->loop))
                weft_visit_facts(inst->operands[0], i == 1, try_test, b);
        }
    }
}

weft_inst *weft_build_is_counted(weft_rewriter *r, const weft_func *fn, const weft_inst *loop) {
    counter_search b = {.r = r, .fn = fn, .loop = loop};
    try_exits(&b, &loop->detail.construct->regions[0], UINT32_MAX);
    return b.answer ? b.answer : weft_build_constant(&r->build, WEFT_BOOL, 0);
}
