/* Joins the runs that a loop looks up at neighbouring entries of a table, wherever one ends at the start of
 * the next, as those of a row of boxes do in a cell list. Lanes then wait for each other once, and not after
 * each run. The same trips are made in the same order, so no result changes.
 *
 *   for (dx...) for (j = start[box + dx]; j < start[box + dx + 1]; j++) use(j)
 *   becomes   for (dx..., and once more) if (the run goes on from the pending one) lengthen that
 *                                        else for (j in the pending run) use(j), and this run is pending
 *
 * The outer loop's carried values that the inner one updates are the state. */
#include "ir/rewrite.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/ranges.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"

enum { MAX_SIZE = 700, MAX_DEPTH = 8 };

typedef struct nest {
    const weft_inst *outer, *inner;
    const weft_inst *outer_test, *counter, *goes_on; /* The inner loop's test is `counter < end`. */
    /* This has the inner loop's result for each carried value of the outer that is state, and NULL for the
     * rest. */
    const weft_inst **final_of;
    bool *is_dead; /* by id, whether a value of the inner loop serves only to find its end */
} nest;

typedef struct coalescer {
    weft_rewriter r;
    nest **nests; /* by the id of the outer loop */

    /* These are for the nest that is being built. */
    const nest *open;
    weft_inst *head;        /* the block that finds a trip's run, while that is being built */
    weft_inst *pending_end; /* the end of the run that the inner loop is being built for */
} coalescer;

static const weft_inst *test_of(const weft_inst *loop) {
    bool is_sole = loop->detail.construct->repeat && loop->detail.construct->exits.count == 1;
    return is_sole ? weft_opening_test(loop) : NULL;
}

static bool is_carried_by(const weft_inst *value, const weft_inst *loop) {
    return value->op == WEFT_OP_CARRIED && value->detail.target == loop;
}

static bool counts_by_one(const weft_inst *value, const weft_inst *loop) {
    const weft_inst *next =
        is_carried_by(value, loop) && weft_incoming_count(value) == 2 ? weft_incoming(value, 1) : NULL;
    return next && next->op == WEFT_OP_ADD && next->operands[0] == value &&
           weft_is_constant(next->operands[1], 1);
}

/* Returns whether a value is an index that usually grows by one with each trip, or is read at such an index.
 */
static bool follows_counter(const weft_inst *value, const weft_inst *loop, int depth) {
    if (depth == MAX_DEPTH || weft_is_outside(value, loop) || value->op == WEFT_OP_CARRIED)
        return counts_by_one(value, loop);
    switch (value->op) {
    case WEFT_OP_ADD:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
        return follows_counter(value->operands[0], loop, depth + 1) ||
               follows_counter(value->operands[1], loop, depth + 1);
    case WEFT_OP_SUB:
    case WEFT_OP_REM:
    case WEFT_OP_CONVERT:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return follows_counter(value->operands[0], loop, depth + 1);
    default: return false;
    }
}

static bool starts_at_next_entry(const weft_inst *value) {
    if (value->op != WEFT_OP_CARRIED || !counts_by_one(value, value->detail.target))
        return false;
    const weft_inst *start = weft_incoming(value, 0), *outer = weft_loop_around(value->detail.target);
    return outer && start->op == WEFT_OP_LOAD && follows_counter(start->operands[1], outer, 0);
}

static bool has_candidate(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (starts_at_next_entry(fn->insts.items[id]))
            return true;
    return false;
}

static bool match_inner_loop(nest *n) {
    const weft_inst *test = test_of(n->inner);
    if (!test || test->operands[0]->op != WEFT_OP_NOT ||
        test->detail.construct->regions[0].first->op != WEFT_OP_EXIT)
        return false;
    n->goes_on = test->operands[0]->operands[0];
    if (n->goes_on->op != WEFT_OP_LT || !counts_by_one(n->goes_on->operands[0], n->inner) ||
        !weft_is_invariant(n->goes_on->operands[1], n->inner))
        return false;
    n->counter = n->goes_on->operands[0];
    return starts_at_next_entry(n->counter);
}

/* Returns the merge that a jump sets to `value`, or NULL. */
static const weft_inst *merge_given(const weft_inst *jump, const weft_inst *value) {
    for (uint32_t i = 0; i < jump->operand_count; i++)
        if (jump->operands[i] == value)
            return weft_merges_set_by(jump)->items[i];
    return NULL;
}

/* Returns whether a result of the inner loop becomes the next value of `state`, and whether a trip that skips
 * that loop leaves `state` as it was. */
static bool becomes_state(const nest *n, const weft_inst *value, const weft_inst *state) {
    for (const weft_inst *from = n->inner;;) {
        const weft_inst *jump = from->next;
        while (weft_is(jump, WEFT_PURE))
            jump = jump->next;
        if (!weft_is(jump, WEFT_JUMPS))
            return false;
        if (jump->op == WEFT_OP_REPEAT)
            return jump->operands[state->position] == value;
        value = merge_given(jump, value);
        if (!value)
            return false;
        from = jump->detail.target;
        const weft_insts *exits = &from->detail.construct->exits;
        for (uint32_t i = 0; i < exits->count; i++)
            if (exits->items[i] != jump && exits->items[i]->operands[value->position] != state)
                return false;
    }
}

static bool match_state(weft_job *job, nest *n) {
    const weft_construct *outer = n->outer->detail.construct, *inner = n->inner->detail.construct;
    n->final_of = WEFT_NEW_ARRAY(job, const weft_inst *, outer->carried.count);
    for (uint32_t i = 0; i < inner->carried.count; i++) {
        if (inner->carried.items[i] == n->counter)
            continue;
        const weft_inst *state = n->inner->operands[i];
        const weft_inst *final = merge_given(inner->exits.items[0], inner->carried.items[i]);
        if (!is_carried_by(state, n->outer) || n->final_of[state->position] || !final ||
            !becomes_state(n, final, state))
            return false;
        n->final_of[state->position] = final;
    }
    for (uint32_t i = 0; i < outer->carried.count; i++)
        if (!n->final_of[i] && !counts_by_one(outer->carried.items[i], n->outer))
            return false;
    return true;
}

static bool reads_state(const nest *n, const weft_inst *inst) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (is_carried_by(inst->operands[i], n->outer) && n->final_of[inst->operands[i]->position])
            return true;
    return false;
}

/* Returns whether an instruction of the outer loop may run before the pending run has. */
static bool may_run_early(const nest *n, const weft_inst *inst) {
    if (inst == n->inner || inst->op == WEFT_OP_REPEAT || inst->op == WEFT_OP_RESULT ||
        is_carried_by(inst, n->outer))
        return true;
    if (inst->op == WEFT_OP_EXIT && weft_is_within(n->inner, inst->detail.target))
        return weft_is_within(inst->detail.target, n->outer);
    return !reads_state(n, inst) && (weft_is(inst, WEFT_PURE) || inst->op == WEFT_OP_IF ||
                                     inst->op == WEFT_OP_BLOCK || inst->op == WEFT_OP_EXIT);
}

/* Returns whether an instruction of the inner loop does the same whichever run its trip is from, or else
 * serves only the test of that loop. A run's end is found early, so not even that may read the state. */
static bool may_run_late(const nest *n, const weft_inst *inst) {
    if (reads_state(n, inst) || (inst->op == WEFT_OP_EXIT && !weft_is_within(inst->detail.target, n->inner)))
        return false;
    for (uint32_t i = 0; inst != n->goes_on && i < inst->operand_count; i++) {
        const weft_inst *operand = inst->operands[i];
        n->is_dead[inst->id] |= weft_is_outside(operand, n->inner) ? !weft_is_outside(operand, n->outer)
                                                                   : n->is_dead[operand->id];
    }
    return !n->is_dead[inst->id] || weft_is(inst, WEFT_PURE);
}

static bool may_be_reordered(weft_job *job, const weft_func *fn, nest *n) {
    n->is_dead = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    uint32_t inner_end = n->inner->detail.construct->repeat->id;
    for (uint32_t id = n->outer->id + 1; id < n->outer->detail.construct->repeat->id; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (!weft_is(inst, WEFT_LEAF) &&
            !(id > n->inner->id && id <= inner_end ? may_run_late(n, inst) : may_run_early(n, inst)))
            return false;
    }
    return true;
}

/* A counter that starts at such a number meets every later whole number exactly. */
static bool is_plain_whole(const weft_ranges *ranges, const weft_inst *value) {
    weft_range range = weft_range_of_value(ranges, value);
    return value->type == WEFT_F64 && weft_range_is_whole_within(range, -0x1p40, 0x1p40) &&
           !(range.flags & WEFT_MAY_BE_NEGATIVE_ZERO);
}

/* These are values of the new function. */
typedef struct run {
    weft_inst *start, *end;
} run;

/* Builds what a trip does before its inner loop. A trip that has none gives an empty run. */
static run build_head(coalescer *c, const nest *n, weft_inst *leaves) {
    weft_builder *b = &c->r.build;
    weft_inst *zero = weft_build_constant(b, WEFT_F64, 0), *none[] = {zero, zero};
    weft_inst *head = c->head = weft_build_open(b, WEFT_OP_IF, &leaves, 1);
    weft_build_exit(b, head, none, 2);
    weft_build_else(b, head);
    weft_rewrite_contents(&c->r, &(weft_region){.first = n->outer_test->next});
    weft_build_exit(b, head, none, 2);
    weft_build_close(b, head);
    c->head = NULL;
    weft_inst *const *results = head->detail.construct->results.items;
    return (run){results[0], results[1]};
}

/* Builds the inner loop for the pending run, under a test, and makes the state stand for what that leaves. */
static void build_flush(coalescer *c, const nest *n, run pending, weft_inst *flushes) {
    weft_rewriter *r = &c->r;
    const weft_insts *carried = &n->outer->detail.construct->carried;
    weft_insts before = {0}, after = {0};
    for (uint32_t i = 0; i < carried->count; i++) {
        if (!n->final_of[i])
            continue;
        WEFT_PUSH(r->build.job, before, carried->items[i]);
        WEFT_PUSH(r->build.job, after, (weft_inst *)n->final_of[i]);
    }
    weft_inst *branch = weft_build_open(&r->build, WEFT_OP_IF, &flushes, 1);
    weft_inst **start = &r->map[weft_incoming(n->counter, 0)->id], *own_start = *start;
    *start = pending.start;
    c->pending_end = pending.end;
    weft_rewrite_copy(r, n->inner);
    c->pending_end = NULL;
    *start = own_start; /* The outer loop's exit may pass it on. */
    weft_rewrite_exit(r, branch, &after);
    weft_build_else(&r->build, branch);
    weft_rewrite_exit(r, branch, &before);
    weft_build_close(&r->build, branch);
    weft_rewrite_results(r, branch, &before);
}

static weft_inst *is_empty(weft_builder *b, run given) {
    return weft_build_unary(b, WEFT_OP_NOT, weft_build_binary(b, WEFT_OP_LT, given.start, given.end));
}

static weft_inst *either(weft_builder *b, weft_inst *one, weft_inst *other) {
    return weft_build_binary(b, WEFT_OP_OR, one, other);
}

/* Builds a trip, and returns the run that is pending after it. */
static run build_trip(coalescer *c, const nest *n, run pending) {
    weft_builder *b = &c->r.build;
    weft_rewrite_around(&c->r, n->outer_test, n->outer_test);
    weft_inst *leaves = weft_new_operand(&c->r, n->outer_test, 0);
    run next = build_head(c, n, leaves);
    weft_inst *adds_nothing = is_empty(b, next), *is_idle = is_empty(b, pending);
    weft_inst *joins = either(b, either(b, adds_nothing, is_idle),
                              weft_build_binary(b, WEFT_OP_EQ, next.start, pending.end));
    weft_inst *flushes = either(b, leaves, weft_build_unary(b, WEFT_OP_NOT, joins));
    build_flush(c, n, pending, flushes);
    weft_rewrite_copy(&c->r, n->outer_test);
    weft_inst *is_fresh = either(b, flushes, is_idle);
    return (run){
        weft_build_select(b, is_fresh, next.start, pending.start),
        weft_build_select(b, is_fresh, next.end, weft_build_select(b, adds_nothing, pending.end, next.end))};
}

static void build_nest(coalescer *c, const nest *n) {
    weft_rewriter *r = &c->r;
    weft_builder *b = &r->build;
    const weft_construct *parts = n->outer->detail.construct;
    uint32_t count = parts->carried.count;
    weft_inst **values = WEFT_NEW_ARRAY(b->job, weft_inst *, count + 2);
    for (uint32_t i = 0; i < count + 2; i++)
        values[i] = i < count ? weft_new_operand(r, n->outer, i) : weft_build_constant(b, WEFT_F64, 0);
    weft_inst *loop = r->map[n->outer->id] = weft_build_open(b, WEFT_OP_LOOP, values, count + 2);
    weft_inst *const *carried = loop->detail.construct->carried.items;
    for (uint32_t i = 0; i < count; i++)
        r->map[parts->carried.items[i]->id] = carried[i];
    c->open = n;
    run pending = build_trip(c, n, (run){carried[count], carried[count + 1]});
    c->open = NULL;
    for (uint32_t i = 0; i < count; i++)
        values[i] = n->final_of[i] ? r->map[parts->carried.items[i]->id]
                                   : weft_build_with(b, WEFT_OP_ADD, carried[i], 1);
    values[count] = pending.start;
    values[count + 1] = pending.end;
    weft_build_repeat(b, values, count + 2);
    weft_build_close(b, loop);
    weft_rewrite_results(r, loop, &parts->results);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    coalescer *c = (coalescer *)r;
    const nest *n = c->open;
    if (!n && !c->nests[old->id])
        return weft_rewrite_copy(r, old);
    if (!n) {
        build_nest(c, c->nests[old->id]);
        return NULL;
    }
    if (c->head && old == n->inner) {
        weft_inst *found[] = {r->map[weft_incoming(n->counter, 0)->id],
                              weft_rewrite_again(r, n->goes_on->operands[1], old)};
        weft_build_exit(&r->build, c->head, found, 2);
        return NULL;
    }
    if (c->pending_end && old == n->goes_on)
        return weft_build_binary(&r->build, WEFT_OP_LT, r->map[n->counter->id], c->pending_end);
    return c->pending_end && n->is_dead[old->id] ? NULL : weft_rewrite_copy(r, old);
}

weft_func *weft_coalesce_runs(weft_job *job, weft_func *given) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (given->insts.count > MAX_SIZE || !has_candidate(given))
        return given;
    weft_func *fn = weft_prune(job, weft_fold_trip_limits(job, given));
    coalescer c = {.nests = WEFT_NEW_ARRAY(job, nest *, fn->insts.count)};
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    const weft_axes *axes = weft_find_dependence(job, fn);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        nest n = {.inner = fn->insts.items[id]};
        n.outer = n.inner->op == WEFT_OP_LOOP ? weft_loop_around(n.inner) : NULL;
        n.outer_test = n.outer ? test_of(n.outer) : NULL;
        if (!n.outer_test || !match_inner_loop(&n) || !(axes[n.counter->id] & WEFT_ALONG_X))
            continue;
        if (!match_state(job, &n) || !may_be_reordered(job, fn, &n) ||
            !is_plain_whole(ranges, weft_incoming(n.counter, 0)) ||
            !is_plain_whole(ranges, n.goes_on->operands[1]))
            continue;
        c.nests[n.outer->id] = WEFT_COPY(job, &n, 1);
        fn->has_coalesced_runs = true;
    }
    return fn->has_coalesced_runs ? weft_prune(job, weft_rewrite(job, fn, &c.r, &hooks)) : given;
}
