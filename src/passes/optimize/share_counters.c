/* Gives a loop over a run that each cell looks up a second version, for the tiles whose runs overlap. There
 * the lanes share one counter, so a read at it is one scalar load and not a gather. Each lane makes its own
 * trips in their own order, so no result changes.
 *
 *   for (j = start[cell]; j < end; j++) use(a[j])
 *   becomes   if (the runs are spread over several times the length of the longest) the same
 *             else for (k = least start; k < greatest end; k++) if (start <= k && k < end) use(a[k]) */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/trip_count.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* Two numbers within MAX_END have a difference that fits an i32. */
enum { MAX_SIZE = 400, MAX_DEPTH = 7, MAX_END = (1 << 30) - 1 };

/* A gather is taken to cost this much more than the scalar load that replaces it, in the units of cost.h. */
enum { GATHER_COST = 20 };

/* A loop that lanes may leave early can be far shorter than its runs, while a shared counter goes on to their
 * end. */
enum { MOST_TRIPS_WITH_EARLY_EXIT = 256 };

/* A loop that begins with pure instructions, and then leaves unless `counter < end`. */
typedef struct run {
    const weft_inst *counter, *end, *test;
    uint32_t cost, read_count; /* of a trip, which makes that many reads at the counter */
    uint32_t exit_count;       /* the ways out of the loop, its test included */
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
    bool is_merge = weft_is(value, WEFT_MERGES);
    uint32_t count = is_merge                    ? weft_incoming_count(value)
                     : weft_is(value, WEFT_PURE) ? value->operand_count
                                                 : 0;
    for (uint32_t i = 0; depth < MAX_DEPTH && count <= WEFT_MAX_PURE_OPERANDS && i < count; i++)
        if (is_looked_up(fn, lanes, is_merge ? weft_incoming(value, i) : value->operands[i], depth + 1))
            return true;
    return false;
}

static bool is_small(const weft_ranges *ranges, const weft_inst *value) {
    return weft_range_is_whole_within(weft_range_of_value(ranges, value), -MAX_END, MAX_END);
}

static run match_run(const weft_inst *loop) {
    const weft_inst *test = weft_opening_test(loop);
    if (!test || test->operands[0]->op != WEFT_OP_NOT)
        return (run){0};
    const weft_inst *goes_on = test->operands[0]->operands[0];
    if (goes_on->op != WEFT_OP_LT || goes_on->operands[0]->type != WEFT_I32 ||
        weft_step_of(goes_on->operands[0]) != 1 || goes_on->operands[0]->detail.target != loop ||
        !weft_is_invariant(goes_on->operands[1], loop))
        return (run){0};
    return (run){.counter = goes_on->operands[0], .end = goes_on->operands[1], .test = test};
}

/* Adds up a trip's cost and reads. It returns false for a read of what was precomputed, which a waiting lane
 * would still step through, and for a loop, which would be copied again. */
static bool survey_trip(const weft_region *region, run *found) {
    WEFT_EACH_INST (inst, region) {
        if (inst->op == WEFT_OP_RELOAD || inst->op == WEFT_OP_LOOP)
            return false;
        found->cost += weft_cost_of(inst);
        found->exit_count +=
            inst->op == WEFT_OP_EXIT && weft_is_outside(inst->detail.target, found->counter->detail.target);
        for (uint32_t i = 1; inst->op == WEFT_OP_LOAD && i < inst->operand_count; i++)
            found->read_count += inst->operands[i] == found->counter;
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            if (!survey_trip(&inst->detail.construct->regions[i], found))
                return false;
    }
    return true;
}

/* These are values of the new function. A span holds the counters from `start` up to `end`. */
typedef struct span {
    weft_inst *start, *end;
} span;

/* Builds the instructions before the loop's test, for one value of its counter. */
static void build_head(weft_rewriter *r, const weft_inst *old, const run *found, weft_inst *counter) {
    r->map[found->counter->id] = counter;
    for (const weft_inst *inst = old->detail.construct->regions[0].first; inst != found->test;
         inst = inst->next)
        r->map[inst->id] = weft_rewrite_copy(r, inst);
}

/* The lanes leave together, each with the counter that its own run ends on. */
static void build_leaving(weft_rewriter *r, const weft_inst *old, const run *found, span own,
                          weft_inst *is_over) {
    weft_builder *b = &r->build;
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_over, 1);
    build_head(r, old, found, weft_build_binary(b, WEFT_OP_MAX, own.start, own.end));
    weft_rewrite_rest(r, found->test->detail.construct->regions[0].first);
    weft_build_else(b, branch);
    weft_build_exit(b, branch, NULL, 0);
    weft_build_close(b, branch);
}

/* Builds a trip for the lanes whose runs hold the shared counter. The others keep the values that they carry.
 */
static void build_trip(weft_rewriter *r, const weft_inst *old, const run *found, span own,
                       weft_inst *shared) {
    weft_builder *b = &r->build;
    const weft_construct *parts = old->detail.construct;
    weft_insts next = {.items = parts->repeat->operands, .count = parts->repeat->operand_count};
    weft_inst *takes_part =
        weft_build_binary(b, WEFT_OP_AND, weft_build_binary(b, WEFT_OP_LE, own.start, shared),
                          weft_build_binary(b, WEFT_OP_LT, shared, own.end));
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &takes_part, 1);
    build_head(r, old, found, shared);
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

static void build_shared_loop(weft_rewriter *r, const weft_inst *old, const run *found, span own, span all) {
    weft_builder *b = &r->build;
    const weft_construct *parts = old->detail.construct;
    weft_inst **initial = WEFT_NEW_ARRAY(b->job, weft_inst *, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        initial[i] = parts->carried.items[i] == found->counter ? all.start : weft_new_operand(r, old, i);
    weft_inst *loop = r->map[old->id] = weft_build_open(b, WEFT_OP_LOOP, initial, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        r->map[parts->carried.items[i]->id] = loop->detail.construct->carried.items[i];

    weft_inst *shared = r->map[found->counter->id];
    build_leaving(r, old, found, own,
                  weft_build_unary(b, WEFT_OP_NOT, weft_build_binary(b, WEFT_OP_LT, shared, all.end)));
    build_trip(r, old, found, own, shared);
    weft_build_close(b, loop);
    weft_rewrite_results(r, loop, &parts->results);
}

static weft_inst *greatest(weft_builder *b, weft_inst *value) {
    return weft_build_verbatim(b, WEFT_OP_GREATEST, WEFT_I32, (weft_detail){0}, (weft_inst *[4]){value});
}

static weft_inst *negated(weft_builder *b, weft_inst *value) {
    return weft_build_binary(b, WEFT_OP_SUB, weft_build_constant(b, WEFT_I32, 0), value);
}

/* Returns the span that holds the runs of all lanes. An empty run may lie anywhere, and does not count. */
static span cover_runs(weft_builder *b, span own) {
    weft_inst *has_trips = weft_build_binary(b, WEFT_OP_LT, own.start, own.end);
    weft_inst *least = weft_build_constant(b, WEFT_I32, -MAX_END);
    return (span){negated(b, greatest(b, weft_build_select(b, has_trips, negated(b, own.start), least))),
                  greatest(b, weft_build_select(b, has_trips, own.end, least))};
}

/* Lanes with counters of their own make as many trips as the longest run has. Sharing may take two times as
 * many, or four where gathers would be most of a trip. */
static weft_inst *are_spread_out(weft_builder *b, const run *found, span own, span all) {
    int shift = found->read_count * GATHER_COST > found->cost ? 2 : 1;
    weft_inst *longest = greatest(b, weft_build_binary(b, WEFT_OP_SUB, own.end, own.start));
    weft_inst *trips = weft_build_binary(b, WEFT_OP_SUB, all.end, all.start);
    if (found->exit_count > 1)
        longest = weft_build_with(b, WEFT_OP_MIN, longest, MOST_TRIPS_WITH_EARLY_EXIT >> shift);
    return weft_build_binary(b, WEFT_OP_LE, longest, weft_build_with(b, WEFT_OP_SHR, trips, shift));
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const run *found = &((sharer *)r)->runs[old->id];
    if (!found->counter)
        return weft_rewrite_copy(r, old);
    weft_builder *b = &r->build;
    const weft_insts *results = &old->detail.construct->results;
    span own = {r->map[weft_incoming(found->counter, 0)->id], weft_rewrite_again(r, found->end, old)};
    span all = cover_runs(b, own);
    weft_inst *is_wasteful = are_spread_out(b, found, own, all);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_wasteful, 1);
    weft_rewrite_copy(r, old);
    weft_rewrite_exit(r, branch, results);
    weft_build_else(b, branch);
    build_shared_loop(r, old, found, own, all);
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
        if (!start || weft_is(start, WEFT_LEAF) ||
            !survey_trip(&loop->detail.construct->regions[0], &found) || found.read_count == 0)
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
