/* Gives a loop over a run that each cell looks up a second version, for the tiles whose runs overlap. There
 * the lanes share one counter, so a read at it is one scalar load and not a gather. Each lane makes its own
 * trips in their own order, so no result changes.
 *
 *   for (j = start[cell]; j < end; j++) use(a[j])
 *   becomes   if (any lane starts before the first, or would wait as long as it runs) the same
 *             else for (k = first lane's start; max(k, start) < end; k++) if (start <= k) use(a[k]) */
#include "ir/rewrite.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/trip_count.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* Two numbers within MAX_END have a difference that fits an i32. */
enum { MAX_SIZE = 400, MAX_DEPTH = 6, MAX_END = (1 << 30) - 1 };

/* A loop that begins with pure instructions, and then leaves unless `counter < end`. */
typedef struct run {
    const weft_inst *counter, *end, *test;
} run;

typedef struct sharer {
    weft_rewriter r;
    run *runs; /* by the id of a loop */
} sharer;

/* Runs that are read at neighbouring indices, such as the rows of a sparse matrix, follow each other and do
 * not overlap. */
static bool is_looked_up(const weft_func *fn, const weft_lanes *lanes, const weft_inst *value, int depth) {
    int64_t stride = 0;
    if (value->op == WEFT_OP_LOAD)
        return !weft_load_stride(fn, lanes, value, &stride);
    for (uint32_t i = 0; weft_is(value, WEFT_PURE) && depth < MAX_DEPTH && i < value->operand_count; i++)
        if (is_looked_up(fn, lanes, value->operands[i], depth + 1))
            return true;
    return false;
}

static bool is_small(const weft_ranges *ranges, const weft_inst *value) {
    return weft_range_is_whole_within(weft_range_of_value(ranges, value), -MAX_END, MAX_END);
}

/* A bound such as `start + count` is worked out in the loop, from what is outside. */
static bool is_invariant(const weft_inst *value, const weft_inst *loop, int depth) {
    if (weft_is_outside(value, loop))
        return true;
    bool is_so_far = weft_is(value, WEFT_PURE) && depth < MAX_DEPTH;
    for (uint32_t i = 0; is_so_far && i < value->operand_count; i++)
        is_so_far = is_invariant(value->operands[i], loop, depth + 1);
    return is_so_far;
}

static run match_run(const weft_inst *loop) {
    const weft_inst *test = loop->detail.construct->regions[0].first;
    while (weft_is(test, WEFT_PURE))
        test = test->next;
    if (test->op != WEFT_OP_IF || !weft_only_leaves(test, loop) || test->operands[0]->op != WEFT_OP_NOT)
        return (run){0};
    const weft_inst *goes_on = test->operands[0]->operands[0];
    if (goes_on->op != WEFT_OP_LT || weft_step_of(goes_on->operands[0]) != 1 ||
        goes_on->operands[0]->detail.target != loop || !is_invariant(goes_on->operands[1], loop, 0))
        return (run){0};
    return (run){goes_on->operands[0], goes_on->operands[1], test};
}

/* A waiting lane would still step through what was precomputed, and a loop inside would be copied again. */
static bool is_plain(const weft_region *region, const weft_inst *counter, bool *reads_at_counter) {
    WEFT_EACH_INST (inst, region) {
        if (inst->op == WEFT_OP_RELOAD || inst->op == WEFT_OP_LOOP)
            return false;
        for (uint32_t i = 1; inst->op == WEFT_OP_LOAD && i < inst->operand_count; i++)
            *reads_at_counter |= inst->operands[i] == counter;
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            if (!is_plain(&inst->detail.construct->regions[i], counter, reads_at_counter))
                return false;
    }
    return true;
}

static bool has_suitable_body(const weft_inst *loop, const weft_inst *counter) {
    bool reads_at_counter = false;
    return is_plain(&loop->detail.construct->regions[0], counter, &reads_at_counter) && reads_at_counter;
}

/* Builds the rest of a trip for the lanes that have begun. The others keep the values that they carry. */
static void build_trip(weft_rewriter *r, const weft_inst *old, const run *found, weft_inst *start,
                       weft_inst *shared) {
    weft_builder *b = &r->build;
    const weft_construct *parts = old->detail.construct;
    weft_insts next = {.items = parts->repeat->operands, .count = parts->repeat->operand_count};
    weft_inst *has_begun = weft_build_binary(b, WEFT_OP_LE, start, shared);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &has_begun, 1);
    r->map[found->counter->id] = shared;
    weft_region rest = {.first = found->test->next};
    weft_rewrite_contents(r, &rest);
    weft_rewrite_exit(r, branch, &next);
    weft_build_else(b, branch);
    weft_rewrite_exit(r, branch, &parts->carried);
    weft_build_close(b, branch);
    weft_inst **values = WEFT_COPY(b->job, branch->detail.construct->results.items, next.count);
    for (uint32_t i = 0; i < next.count; i++)
        if (parts->carried.items[i] == found->counter)
            values[i] = weft_build_with(b, WEFT_OP_ADD, shared, 1);
    weft_build_repeat(b, values, next.count);
}

static void build_shared_loop(weft_rewriter *r, const weft_inst *old, const run *found, weft_inst *start,
                              weft_inst *first) {
    weft_builder *b = &r->build;
    const weft_construct *parts = old->detail.construct;
    weft_inst **initial = WEFT_NEW_ARRAY(b->job, weft_inst *, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        initial[i] = parts->carried.items[i] == found->counter ? first : weft_new_operand(r, old, i);
    weft_inst *loop = r->map[old->id] = weft_build_open(b, WEFT_OP_LOOP, initial, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        r->map[parts->carried.items[i]->id] = loop->detail.construct->carried.items[i];

    weft_inst *shared = r->map[found->counter->id];
    r->map[found->counter->id] = weft_build_binary(b, WEFT_OP_MAX, shared, start);
    for (const weft_inst *inst = parts->regions[0].first; inst != found->test->next; inst = inst->next)
        r->map[inst->id] = weft_rewrite_copy(r, inst);
    build_trip(r, old, found, start, shared);
    weft_build_close(b, loop);
    weft_rewrite_results(r, loop, &parts->results);
}

/* The first lane may not be running, and then may hold any number. */
static weft_inst *first_start(weft_builder *b, weft_inst *start) {
    weft_inst *first =
        weft_build_verbatim(b, WEFT_OP_FIRST, WEFT_I32, (weft_detail){0}, (weft_inst *[4]){start});
    return weft_build_with(b, WEFT_OP_MAX, weft_build_with(b, WEFT_OP_MIN, first, MAX_END), -MAX_END);
}

/* A lane with an empty run leaves at once and never waits, but it must leave with its own start. */
static weft_inst *any_strays(weft_builder *b, weft_inst *first, weft_inst *start, weft_inst *end) {
    weft_inst *wait = weft_build_binary(b, WEFT_OP_SUB, start, first);
    weft_inst *length = weft_build_binary(b, WEFT_OP_SUB, end, start);
    weft_inst *is_late = weft_build_binary(b, WEFT_OP_AND, weft_build_binary(b, WEFT_OP_LT, start, end),
                                           weft_build_binary(b, WEFT_OP_LE, length, wait));
    weft_inst *strays =
        weft_build_binary(b, WEFT_OP_OR, weft_build_binary(b, WEFT_OP_LT, start, first), is_late);
    return weft_build_verbatim(b, WEFT_OP_ANY, WEFT_BOOL, (weft_detail){0}, (weft_inst *[4]){strays});
}

static weft_inst *build_before_loop(weft_rewriter *r, const weft_inst *value, const weft_inst *loop) {
    if (weft_is_outside(value, loop))
        return r->map[value->id];
    for (uint32_t i = 0; i < value->operand_count; i++)
        build_before_loop(r, value->operands[i], loop);
    return r->map[value->id] = weft_rewrite_copy(r, value);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const run *found = &((sharer *)r)->runs[old->id];
    if (!found->counter)
        return weft_rewrite_copy(r, old);
    weft_builder *b = &r->build;
    const weft_insts *results = &old->detail.construct->results;
    weft_inst *start = r->map[weft_incoming(found->counter, 0)->id], *first = first_start(b, start);
    weft_inst *strays = any_strays(b, first, start, build_before_loop(r, found->end, old));
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &strays, 1);
    weft_rewrite_copy(r, old);
    weft_rewrite_exit(r, branch, results);
    weft_build_else(b, branch);
    build_shared_loop(r, old, found, start, first);
    weft_rewrite_exit(r, branch, results);
    weft_build_close(b, branch);
    weft_rewrite_results(r, branch, results);
    return NULL;
}

const weft_func *weft_share_counters(weft_job *job, const weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (fn->insts.count > MAX_SIZE || !weft_has_loop(fn))
        return fn;
    const weft_ranges *ranges = NULL;
    const weft_lanes *lanes = NULL;
    sharer s = {.runs = WEFT_NEW_ARRAY(job, run, fn->insts.count)};
    bool has_work = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *loop = fn->insts.items[id];
        run found = loop->op == WEFT_OP_LOOP ? match_run(loop) : (run){0};
        const weft_inst *start = found.counter ? weft_incoming(found.counter, 0) : NULL;
        if (!start || weft_is(start, WEFT_LEAF) || !has_suitable_body(loop, found.counter))
            continue;
        ranges = ranges ? ranges : weft_find_ranges(job, fn);
        lanes = lanes ? lanes : weft_classify_lanes(job, fn, ranges, false);
        if (is_looked_up(fn, lanes, start, 0) && is_small(ranges, start) && is_small(ranges, found.end)) {
            s.runs[id] = found;
            has_work = true;
        }
    }
    return has_work ? weft_prune(job, weft_rewrite(job, fn, &s.r, &hooks)) : fn;
}
