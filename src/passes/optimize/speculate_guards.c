/* Speculates the loops that a test of a cell's own data guards, so that a whole tile runs them together. They
 * then need no masks, and their shared work can be precomputed. It changes no result.
 *
 *   if %c { exit @1 (0) }     becomes     %r = if (any (not %c)) { loop {...} exit (%s) } else { exit (0) }
 *   loop {...}                            exit @1 (select %c, 0, %r)
 *   exit @1 (%s)
 *
 * Cells that the guard would have kept out now run the code too. So it must have no effects, its loops must
 * take the same trips in every cell, and its reads must have their whole guards, as they have before
 * fold_by_ranges.c runs. */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* The analyses would take too long over a larger function, which gets no tiles anyway. */
enum { MAX_SIZE = 1500, MAX_SHORTCUT_COST = 64, MAX_TEST_DEPTH = 8 };

/* Shared work is precomputed even if no cell passes its guard, so it must be short. */
enum { MAX_TRIPS = 1 << 17 };

/* One side of a guard is a shortcut to `target`. The guarded code is the other side, and what follows the
 * guard if that side leads there. */
typedef struct guard {
    const weft_inst *branch, *target;
    uint32_t shortcut;
    bool goes_on, has_loop;
} guard;

typedef struct speculator {
    weft_rewriter r;
    const weft_lanes *lanes;
    const guard **guards; /* by id */
} speculator;

static bool differs_by_cell(const speculator *s, const weft_inst *value) {
    return s->lanes[value->id].variation != WEFT_UNIFORM || s->lanes[value->id].differs_by_row;
}

/* Returns whether a test is more than one of the grid's edges, which passes/grid/interior.h removes. */
static bool is_irregular(const speculator *s, const weft_inst *test, int depth) {
    if (!differs_by_cell(s, test) || depth == MAX_TEST_DEPTH)
        return false;
    if (test->op == WEFT_OP_LOAD ||
        (weft_is(test, WEFT_COMPARES) && test->operand_count == 2 && differs_by_cell(s, test->operands[0]) &&
         differs_by_cell(s, test->operands[1])))
        return true;
    for (uint32_t i = 0; i < test->operand_count; i++)
        if (is_irregular(s, test->operands[i], depth + 1))
            return true;
    return false;
}

static bool is_shortcut(const weft_region *region) {
    uint32_t cost = 0;
    WEFT_EACH_INST (inst, region) {
        cost += weft_cost_of(inst);
        if (cost > MAX_SHORTCUT_COST || !(weft_is(inst, WEFT_PURE) || inst->op == WEFT_OP_EXIT))
            return false;
    }
    return true;
}

/* Returns whether every cell may run the instructions from `first` to the end of its region. */
static bool is_safe(const speculator *s, guard *g, const weft_inst *first) {
    for (const weft_inst *inst = first; inst; inst = inst->next) {
        weft_lanes lanes = s->lanes[inst->id];
        if (inst->op == WEFT_OP_EXIT) {
            const weft_inst *target = inst->detail.target;
            if (target->id <= g->branch->id && target != g->target &&
                inst != g->branch->detail.construct->regions[!g->shortcut].last)
                return false;
        } else if (weft_is(inst, WEFT_CONSTRUCT)) {
            g->has_loop |= inst->op == WEFT_OP_LOOP;
            if (inst->op == WEFT_OP_LOOP && (lanes.is_divergent || lanes.has_partial_exit))
                return false;
            for (uint32_t i = 0; i < weft_region_count(inst); i++)
                if (!is_safe(s, g, inst->detail.construct->regions[i].first))
                    return false;
        } else if (!weft_is(inst, WEFT_PURE | WEFT_JUMPS) && inst->op != WEFT_OP_REPORT &&
                   !(inst->op == WEFT_OP_GET && inst->detail.local->table)) {
            return false;
        }
    }
    return true;
}

static bool is_guard(const speculator *s, const weft_inst *branch, uint32_t shortcut, guard *g) {
    const weft_region *regions = branch->detail.construct->regions;
    if (!is_shortcut(&regions[shortcut]))
        return false;
    *g = (guard){.branch = branch, .target = regions[shortcut].last->detail.target, .shortcut = shortcut};
    const weft_inst *last = regions[!shortcut].last;
    bool leaves = last->op == WEFT_OP_EXIT && last->detail.target != g->target;
    g->goes_on = leaves && last->detail.target == branch;
    return leaves == g->goes_on && is_safe(s, g, regions[!shortcut].first) &&
           (!g->goes_on || is_safe(s, g, branch->next)) && g->has_loop;
}

static void rewrite_guarded(weft_rewriter *r, const guard *g) {
    const weft_construct *parts = g->branch->detail.construct;
    const weft_region *side = &parts->regions[!g->shortcut];
    if (g->goes_on) {
        weft_rewrite_contents(r, side);
        for (uint32_t i = 0; weft_is_reachable(&r->build) && i < parts->results.count; i++)
            r->map[parts->results.items[i]->id] = weft_new_operand(r, side->last, i);
    }
    weft_rewrite_rest(r, g->goes_on ? g->branch->next : side->first);
}

static void speculate(weft_rewriter *r, const guard *g) {
    weft_builder *b = &r->build;
    const weft_region *shortcut = &g->branch->detail.construct->regions[g->shortcut];
    const weft_insts *results = &g->target->detail.construct->results;
    weft_inst *test = weft_new_operand(r, g->branch, 0);
    weft_inst *enters = g->shortcut ? test : weft_build_unary(b, WEFT_OP_NOT, test);
    weft_inst *any =
        weft_build_verbatim(b, WEFT_OP_ANY, WEFT_BOOL, (weft_detail){0}, (weft_inst *[4]){enters});

    weft_inst *target = r->map[g->target->id];
    weft_inst *branch = r->map[g->target->id] = weft_build_open(b, WEFT_OP_IF, &any, 1);
    rewrite_guarded(r, g);
    weft_build_else(b, branch);
    weft_inst **values = WEFT_NEW_ARRAY(b->job, weft_inst *, results->count);
    for (uint32_t i = 0; i < results->count; i++)
        values[i] = weft_build_constant(b, results->items[i]->type, 0);
    weft_build_exit(b, branch, values, results->count);
    weft_build_close(b, branch);
    r->map[g->target->id] = target;

    weft_rewrite_contents(r, shortcut);
    for (uint32_t i = 0; i < results->count; i++)
        values[i] = weft_build_select(b, enters, branch->detail.construct->results.items[i],
                                      weft_new_operand(r, shortcut->last, i));
    if (g->target != g->branch)
        weft_build_exit(b, target, values, results->count);
    for (uint32_t i = 0; g->target == g->branch && i < results->count; i++)
        r->map[results->items[i]->id] = values[i];
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const guard *g = ((speculator *)r)->guards[old->id];
    if (!g)
        return weft_rewrite_copy(r, old);
    speculate(r, g);
    return NULL;
}

/* Returns whether code under an ANY may fail or be very long. Every loop still has its test of the limit on
 * trips here, and ranges must show without the guard that it passes. */
static bool is_too_risky(weft_job *job, const weft_func *fn) {
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        bool is_reached = inst->op == WEFT_OP_REPORT ||
                          (inst->op == WEFT_OP_REPEAT && weft_most_runs(ranges, inst) > MAX_TRIPS);
        bool is_speculated = false;
        for (; is_reached && weft_parent(inst); inst = weft_parent(inst)) {
            const weft_inst *branch = weft_parent(inst);
            if (branch->op != WEFT_OP_IF)
                continue;
            is_speculated |= branch->operands[0]->op == WEFT_OP_ANY;
            is_reached = weft_range_has(weft_range_of_operand(ranges, branch, 0),
                                        inst->region == branch->detail.construct->regions);
        }
        if (is_reached && is_speculated)
            return true;
    }
    return false;
}

weft_func *weft_speculate_guards(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (fn->insts.count > MAX_SIZE || !weft_has_loop(fn))
        return fn;
    speculator s = {.guards = WEFT_NEW_ARRAY(job, const guard *, fn->insts.count)};
    bool has_guard = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *branch = fn->insts.items[id];
        if (branch->op != WEFT_OP_IF || weft_loop_around(branch))
            continue;
        s.lanes = s.lanes ? s.lanes : weft_classify_lanes(job, fn, weft_find_ranges(job, fn), true);
        guard g;
        if (is_irregular(&s, branch->operands[0], 0) &&
            (is_guard(&s, branch, 0, &g) || is_guard(&s, branch, 1, &g))) {
            s.guards[id] = WEFT_COPY(job, &g, 1);
            has_guard = true;
        }
    }
    weft_func *speculated = has_guard ? weft_rewrite(job, fn, &s.r, &hooks) : NULL;
    return speculated && !is_too_risky(job, speculated) ? speculated : fn;
}
