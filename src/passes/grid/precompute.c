/* Chooses the values that are worth precomputing, and builds the precompute stage and the main stage;
 * precompute.h has the contract. */
#include "passes/grid/precompute.h"

#include <math.h>

#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/induction_stride.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* Costs are in the units of passes/analysis/cost.h. */
enum {
    WORTH_SAVING = 16,     /* the least cost of a saved value, with what leads up to it */
    MIN_SAVING = 20000,    /* the least saving in a whole launch that pays for compiling a second stage */
    MIN_SHARE_SAVED = 8,   /* The saving must also be this fraction of the launch: one eighth. */
    MIN_COLUMN_COST = 200, /* A cheaper cell would lose by going down columns, across cache lines. */
    MIN_COLUMN_REUSE = 16, /* the fewest rows that share a column's buffer; a tile already has up to 4 */
    MIN_PANEL_ROWS = 64,   /* A panel of fewer rows stays in the cache as it is. */
    SHORT_STRIDE = 16,     /* A panel whose rows are at most this far apart is as good as packed. */
    MAX_ENTRIES = 1 << 17  /* the most entries in a thread's buffer, each up to a tile wide */
};

typedef struct splitter {
    weft_rewriter r;
    weft_job *job;
    const weft_func *fn;
    const weft_ranges *ranges;
    const weft_lanes *lanes;
    const weft_axes *axes; /* the axes of each instruction, by id */
    weft_axes allowed;
    weft_precomputed **precomputed; /* each value's description by id, or NULL if it is not precomputed */
} splitter;

static bool is_shared(const splitter *s, const weft_inst *inst) {
    return !(s->axes[inst->id] & ~s->allowed);
}

/* Returns the extra cost of a read that each trip of a long loop takes to another row. The processor does not
 * prefetch across such strides, and they can put every row in the same set of a cache. */
static uint32_t stride_cost(const splitter *s, const weft_inst *inst) {
    bool is_panel = inst->op == WEFT_OP_LOAD && s->lanes[inst->id].variation == WEFT_VARYING &&
                    weft_most_runs(s->ranges, inst) >= MIN_PANEL_ROWS;
    int64_t stride = 0;
    bool is_in_order = is_panel && weft_load_stride(s->fn, s->lanes, inst, &stride) &&
                       fabs((double)stride) <= WEFT_MAX_VECTOR &&
                       fabs(weft_load_induction_stride(s->lanes, inst)) <= SHORT_STRIDE;
    return is_panel && !is_in_order ? WORTH_SAVING : 0;
}

/* Returns the cost of a value and of what leads up to it, counting only what runs as often as `inst` does, or
 * more often. */
static uint32_t weigh(const splitter *s, const uint32_t *weights, const weft_inst *inst) {
    if (inst->op == WEFT_OP_CARRIED || inst->op == WEFT_OP_ANY || weft_is(inst, WEFT_LEAF))
        return 0;
    if (inst->op == WEFT_OP_GET && !inst->detail.local->table)
        return WORTH_SAVING;
    const weft_inst *loop = weft_loop_around(inst);
    bool is_result = inst->op == WEFT_OP_RESULT;
    uint32_t weight = weft_cost_of(inst) + stride_cost(s, inst);
    for (uint32_t i = 0; i < (is_result ? weft_incoming_count(inst) : inst->operand_count); i++) {
        const weft_inst *source = is_result ? weft_incoming(inst, i) : inst->operands[i];
        if (is_result && weft_loop_around(inst->detail.target->detail.construct->exits.items[i]) != loop)
            return WORTH_SAVING;
        weight += weft_loop_around(source) == loop ? weights[source->id] : 0;
    }
    return weight < WORTH_SAVING ? weight : WORTH_SAVING;
}

/* The lanes of a reloaded value are not known to be in any order, so a read that it indexes would become a
 * gather. */
static bool would_lose_order(const splitter *s, const weft_inst *value) {
    weft_stride_guess stride_guess = s->lanes[value->id].stride_guess;
    return s->axes[value->id] & WEFT_ALONG_X && (stride_guess.is_steady || stride_guess.is_near);
}

/* The precompute stage takes every ANY to be true. So the main stage may skip a RELOAD under one only if it
 * will make no more, and this drops the other candidates that are under one. */
static void keep_in_step(const splitter *s) {
    const weft_inst *last = NULL;
    for (uint32_t id = s->fn->insts.count; id-- > 0;) {
        const weft_inst *inst = s->fn->insts.items[id];
        for (const weft_inst *at = inst; s->precomputed[id] && (at = weft_parent(at));)
            if (at->op == WEFT_OP_IF && at->operands[0]->op == WEFT_OP_ANY &&
                (weft_loop_around(at) || (last && !weft_is_within(last, at))))
                s->precomputed[id] = NULL;
        last = last || !s->precomputed[id] ? last : inst;
    }
}

static bool find_candidates(splitter *s) {
    uint32_t *weights = WEFT_NEW_ARRAY(s->job, uint32_t, s->fn->insts.count);
    s->precomputed = WEFT_NEW_ARRAY(s->job, weft_precomputed *, s->fn->insts.count);
    bool has_any = false;
    for (uint32_t id = 0; id < s->fn->insts.count; id++) {
        const weft_inst *inst = s->fn->insts.items[id];
        weights[id] = inst->type != WEFT_VOID && is_shared(s, inst) ? weigh(s, weights, inst) : 0;
        if (weights[id] < WORTH_SAVING || would_lose_order(s, inst) ||
            weft_most_runs(s->ranges, inst) > MAX_ENTRIES)
            continue;
        s->precomputed[id] = WEFT_NEW(s->job, weft_precomputed);
        *s->precomputed[id] = (weft_precomputed){id, s->axes[id], weft_range_of_value(s->ranges, inst),
                                                 weft_most_runs(s->ranges, inst)};
        has_any = true;
    }
    keep_in_step(s);
    return has_any;
}

static weft_inst *reload(splitter *s, const weft_inst *old) {
    return weft_build(&s->r.build, WEFT_OP_RELOAD, old->type,
                      (weft_detail){.precomputed = s->precomputed[old->id]}, NULL);
}

/* Rewrites an instruction for the main stage. A shared error is left to the precompute stage, or it would
 * keep its loop alive here. */
static weft_inst *rewrite_for_main(weft_rewriter *r, const weft_inst *old) {
    splitter *s = (splitter *)r;
    if (old->op == WEFT_OP_REPORT && is_shared(s, old))
        return NULL;
    return s->precomputed[old->id] ? reload(s, old) : weft_rewrite_copy(r, old);
}

static void take_main_merges(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                             weft_inst *const *values) {
    (void)old;
    splitter *s = (splitter *)r;
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] =
            s->precomputed[merges->items[i]->id] ? reload(s, merges->items[i]) : values[i];
}

static weft_inst *saved(splitter *s, const weft_inst *old, weft_inst *value) {
    if (s->precomputed[old->id])
        weft_build(&s->r.build, WEFT_OP_SAVE, WEFT_VOID,
                   (weft_detail){.precomputed = s->precomputed[old->id]}, (weft_inst *[4]){value});
    return value;
}

static weft_inst *rewrite_for_precompute(weft_rewriter *r, const weft_inst *old) {
    splitter *s = (splitter *)r;
    if (old->op == WEFT_OP_REPORT ? !is_shared(s, old) : weft_is(old, WEFT_EFFECT))
        return old->type == WEFT_VOID ? NULL : weft_build_constant(&r->build, old->type, 0);
    if (old->op == WEFT_OP_ANY)
        return weft_build_constant(&r->build, WEFT_BOOL, true);
    return saved(s, old, weft_rewrite_copy(r, old));
}

static void take_precompute_merges(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                                   weft_inst *const *values) {
    (void)old;
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = saved((splitter *)r, merges->items[i], values[i]);
}

/* The outcome of trying one kind of precomputation: the main stage, and the values that it still reloads once
 * its dead code is gone. */
typedef struct attempt {
    const weft_func *main;
    weft_precomputed **precomputed;
    weft_axes allowed, axes;
    double saving; /* the cost saved in a launch like the one that is being compiled */
} attempt;

static double vectors_along(const weft_func *fn, weft_axes axes, uint32_t lane_count) {
    double count = 1;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        if (axes & 1U << axis)
            count *= ceil(weft_grid_of(fn->interface)[axis].value / (axis ? 1 : lane_count));
    return count;
}

static attempt try_precomputing(splitter *s, weft_axes allowed, double cell_cost, uint32_t lane_count) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite_for_main, .take_values = take_main_merges};
    s->allowed = allowed;
    if (!find_candidates(s))
        return (attempt){0};
    attempt made = {.main = weft_prune(s->job, weft_rewrite(s->job, s->fn, &s->r, &hooks)),
                    .precomputed = WEFT_NEW_ARRAY(s->job, weft_precomputed *, s->fn->insts.count),
                    .allowed = allowed};
    double saving = cell_cost - weft_cell_cost(made.main, weft_find_ranges(s->job, made.main));
    double entries = 0;
    for (uint32_t id = 0; id < made.main->insts.count; id++) {
        if (made.main->insts.items[id]->op != WEFT_OP_RELOAD)
            continue;
        const weft_precomputed *precomputed = made.main->insts.items[id]->detail.precomputed;
        made.precomputed[precomputed->origin] = s->precomputed[precomputed->origin];
        made.axes |= precomputed->axes;
        entries += precomputed->most_runs;
        saving += precomputed->most_runs * stride_cost(s, s->fn->insts.items[precomputed->origin]);
    }
    for (uint32_t id = 0; id < s->fn->insts.count; id++)
        if (s->fn->insts.items[id]->op == WEFT_OP_REPORT && is_shared(s, s->fn->insts.items[id]))
            made.axes |= s->axes[id];
    double reuses =
        vectors_along(s->fn, WEFT_ALONG_ALL, lane_count) - vectors_along(s->fn, made.axes, lane_count);
    made.saving = entries <= MAX_ENTRIES ? saving * reuses : 0;
    return made;
}

weft_precomputation weft_precompute(weft_job *job, const weft_func *fn, unsigned kinds, uint32_t lane_count) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite_for_precompute,
                                             .take_values = take_precompute_merges};
    static const weft_axes allowed[] = {WEFT_ALONG_Z, WEFT_ALONG_Y | WEFT_ALONG_Z,
                                        WEFT_ALONG_X | WEFT_ALONG_Z};
    splitter s = {.job = job, .fn = fn, .ranges = weft_find_ranges(job, fn)};
    double cell_cost = weft_cell_cost(fn, s.ranges);
    double launch_cost = cell_cost * vectors_along(fn, WEFT_ALONG_ALL, lane_count);
    if (launch_cost <= MIN_SAVING)
        return (weft_precomputation){.main = fn};
    if (cell_cost < MIN_COLUMN_COST || vectors_along(fn, WEFT_ALONG_Y, lane_count) < MIN_COLUMN_REUSE)
        kinds &= ~(unsigned)WEFT_ONCE_PER_COLUMN;
    s.lanes = weft_classify_lanes(job, fn, s.ranges, false);
    s.axes = weft_find_dependence(job, fn);

    attempt best = {.saving = fmax(MIN_SAVING, launch_cost / MIN_SHARE_SAVED)};
    for (uint32_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        attempt made =
            kinds & 1U << i ? try_precomputing(&s, allowed[i], cell_cost, lane_count) : (attempt){0};
        best = made.saving > best.saving ? made : best;
    }
    if (!best.main)
        return (weft_precomputation){.main = fn};
    s.allowed = best.allowed;
    s.precomputed = best.precomputed;
    return (weft_precomputation){weft_prune(job, weft_rewrite(job, fn, &s.r, &hooks)), best.main, best.axes};
}
