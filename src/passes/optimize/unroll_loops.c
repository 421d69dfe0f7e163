/* Loop unrolling, for loops whose trips are counted between constants.
 *
 * Where each cell walks along a row of its own, as in `a[x][i]`, the reads of neighbouring trips come to lie
 * side by side, and backend/simd/grouped_loads.c reads those together. A short loop is replaced by its trips,
 * whose reads may then leave an outer loop, and a long one makes several trips at a time. A short loop over a
 * local array is replaced too, which may turn that array into values. So is one that picks from a vector by
 * its counter, which promote_locals.c has made a chain of selects. */
#include "ir/rewrite.h"
#include "passes/analysis/induction_stride.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/trip_count.h"
#include "passes/analysis/uniformity.h"
#include "passes/run.h"

enum { MAX_TRIPS = 32, TRIPS_AT_A_TIME = 4, MAX_ADDED_INSTRUCTIONS = 1000 };

/* These sizes are about how many machine instructions there will be. */
enum { LONG_OP_SIZE = 40 };
enum { MAX_ROW_SIZE = 320, MAX_SIZE_WITH_LOCALS = 1000 };

typedef struct unroller {
    weft_rewriter r;
    const weft_func *fn;
    const weft_ranges *ranges;
    const weft_lanes *lanes;
    bool has_unrolled;
} unroller;

/* What one trip does. */
typedef struct trip {
    double size; /* with the loops inside it unrolled */
    bool walks_row, uses_local;
} trip;

static bool is_masked(const unroller *u, const weft_inst *inst) {
    for (const weft_inst *at = inst; at; at = weft_parent(at))
        if (u->lanes[at->id].is_divergent || u->lanes[at->id].has_partial_exit)
            return true;
    return false;
}

static bool walks_row(const unroller *u, const weft_inst *load) {
    return load->op == WEFT_OP_LOAD && weft_is_constant(load->operands[0], 1) &&
           weft_suits_grouping(u->fn, u->lanes, load) && weft_suits_transposition(u->fn, u->lanes, load) &&
           !is_masked(u, load);
}

static uint32_t size_of(const unroller *u, const weft_inst *inst) {
    int64_t stride = 0;
    bool is_gather = inst->op == WEFT_OP_LOAD && !weft_load_stride(u->fn, u->lanes, inst, &stride) &&
                     !weft_suits_grouping(u->fn, u->lanes, inst);
    bool is_by_lane = (inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET) &&
                      u->lanes[inst->operands[1]->id].variation != WEFT_UNIFORM;
    bool is_long = is_gather || is_by_lane || weft_is(inst, WEFT_INEXACT) || inst->op == WEFT_OP_SCATTER ||
                   inst->op == WEFT_OP_UPDATE || (inst->op == WEFT_OP_REM && weft_is_float(inst->type));
    return is_long ? LONG_OP_SIZE : !weft_is(inst, WEFT_JUMPS);
}

static void measure(const unroller *u, const weft_region *region, double runs, trip *t) {
    WEFT_EACH_INST (inst, region) {
        t->size += runs * size_of(u, inst);
        t->uses_local |= inst->op == WEFT_OP_GET && !inst->detail.local->table;
        double trips = inst->op == WEFT_OP_LOOP ? weft_most_repeats(u->ranges, inst) : 1;
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            measure(u, &inst->detail.construct->regions[i], runs * trips, t);
    }
}

static bool picks_by_counter(const weft_inst *inst, const weft_inst *counter) {
    const weft_inst *test = inst->op == WEFT_OP_SELECT ? inst->operands[0] : NULL;
    return test && test->op == WEFT_OP_EQ && test->operands[0] == counter &&
           test->operands[1]->op == WEFT_OP_CONST;
}

static trip describe_trip(const unroller *u, const weft_inst *loop, const weft_inst *counter) {
    trip t = {0};
    measure(u, loop->detail.construct->regions, 1, &t);
    WEFT_EACH_INST (inst, loop->detail.construct->regions) {
        t.walks_row |= walks_row(u, inst);
        t.uses_local |= picks_by_counter(inst, counter);
    }
    return t;
}

/* Rewrites trips that are known to pass the test. `values` are the carried ones, before and after. */
static void copy_trips(weft_rewriter *r, const weft_trip_count *match, int64_t count, weft_inst **values) {
    const weft_construct *parts = weft_parent(match->test)->detail.construct;
    for (; count > 0 && weft_is_reachable(&r->build); count--) {
        for (uint32_t i = 0; i < parts->carried.count; i++)
            r->map[parts->carried.items[i]->id] = values[i];
        weft_rewrite_around(r, match->test, parts->repeat);
        for (uint32_t i = 0; weft_is_reachable(&r->build) && i < parts->carried.count; i++)
            values[i] = weft_new_operand(r, parts->repeat, i);
    }
}

/* Builds a loop that makes `count` groups of trips. `values` are as for copy_trips. */
static void copy_groups(weft_rewriter *r, const weft_trip_count *match, int64_t count, weft_inst **values) {
    weft_builder *b = &r->build;
    const weft_inst *old = weft_parent(match->test);
    uint32_t place = match->counter->position;
    double end = weft_constant_number(values[place]) + (double)(count * TRIPS_AT_A_TIME * match->step);
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, values, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        values[i] = loop->detail.construct->carried.items[i];
    weft_inst *bound = weft_build_constant(b, WEFT_I32, end), *counter = values[place];
    weft_inst *is_done = weft_build_binary(b, WEFT_OP_LE, match->step > 0 ? bound : counter,
                                           match->step > 0 ? counter : bound);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_done, 1);
    weft_build_exit(b, loop, values, old->operand_count);
    weft_build_close(b, branch);
    copy_trips(r, match, TRIPS_AT_A_TIME, values);
    if (weft_is_reachable(b))
        weft_build_repeat(b, values, old->operand_count);
    weft_build_close(b, loop);
    for (uint32_t i = 0; i < old->operand_count; i++)
        values[i] = i == place ? bound : loop->detail.construct->results.items[i];
}

static weft_inst *unroll(weft_rewriter *r, const weft_trip_count *match, int64_t count, bool is_whole) {
    weft_builder *b = &r->build;
    const weft_inst *old = weft_parent(match->test);
    const weft_construct *parts = old->detail.construct;
    weft_inst **values = WEFT_NEW_ARRAY(b->job, weft_inst *, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        values[i] = weft_new_operand(r, old, i);
    weft_inst *block = r->map[old->id] = weft_build_open(b, WEFT_OP_BLOCK, NULL, 0);
    if (!is_whole)
        copy_groups(r, match, count / TRIPS_AT_A_TIME, values);
    copy_trips(r, match, is_whole ? count : count % TRIPS_AT_A_TIME, values);
    for (uint32_t i = 0; i < old->operand_count; i++)
        r->map[parts->carried.items[i]->id] = values[i];
    weft_rewrite_around(r, match->test, match->test);
    weft_rewrite_rest(r, match->test->detail.construct->regions[0].first);
    weft_build_close(b, block);
    weft_rewrite_results(r, block, &parts->results);
    return block;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    unroller *u = (unroller *)r;
    weft_trip_count match = old->op == WEFT_OP_LOOP ? weft_match_trip_count(old) : (weft_trip_count){0};
    int64_t count = match.test ? weft_count_trips(&match, weft_new_operand(r, old, match.counter->position),
                                                  r->map[match.bound->id])
                               : -1;
    if (count < 0 || u->lanes[old->id].is_divergent || u->lanes[old->id].has_partial_exit ||
        r->build.fn->insts.count > u->fn->insts.count + MAX_ADDED_INSTRUCTIONS)
        return weft_rewrite_copy(r, old);
    trip t = describe_trip(u, old, match.counter);
    double most = t.uses_local ? MAX_SIZE_WITH_LOCALS : t.walks_row ? MAX_ROW_SIZE : -1;
    bool is_whole = count <= MAX_TRIPS && (double)count * t.size <= most;
    if (!is_whole &&
        !(t.walks_row && count > TRIPS_AT_A_TIME && 2 * TRIPS_AT_A_TIME * t.size <= MAX_ROW_SIZE))
        return weft_rewrite_copy(r, old);
    u->has_unrolled = true;
    return unroll(r, &match, count, is_whole);
}

const weft_func *weft_unroll_loops(weft_job *job, const weft_func *given) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (!weft_has_loop(given))
        return given;
    unroller u = {.fn = given, .ranges = weft_find_ranges(job, given)};
    u.lanes = weft_classify_lanes(job, given, u.ranges, false);
    weft_func *fn = weft_rewrite(job, given, &u.r, &hooks);
    if (!u.has_unrolled)
        return given;
    fn = weft_prune(job, fn);
    for (uint32_t i = 0; i < fn->locals.count; i++)
        fn->locals.items[i]->scope = &fn->body;
    if (fn->locals.count)
        RUN(weft_promote_locals);
    RUN(weft_hoist_certain_reads);
    return weft_reoptimize(job, fn);
}
