/* Runs the passes on the grid in order, and chooses a tile for each function that comes out of them. */
#include "backend/simd/plan.h"

#include "backend/simd/scalar_choice.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/grid/interior.h"
#include "passes/grid/precompute.h"
#include "passes/grid/reshape.h"
#include "passes/passes.h"

/* Splitting a larger function would cost more in compiling than it is likely to save. */
enum { MAX_SPLIT_SIZE = 1500 };

static uint32_t lane_count(const weft_host *host) {
    return host->isa->vector_bytes / sizeof(float);
}

/* Each cell of a scatter must run just once, and whole. So it has neither an interior nor a precompute stage.
 * The partial results of a reduction are too few to repay either. */
static bool may_be_split(const weft_func *fn) {
    return fn->insts.count <= MAX_SPLIT_SIZE && fn->interface->collective.kind != WEFT_SCATTERING &&
           !fn->interface->collective.is_of_partials;
}

static bool may_have_interior(const weft_func *fn, const weft_host *host) {
    weft_range width = weft_grid_of(fn->interface)[0].range;
    return may_be_split(fn) && !(host->disabled & WEFT_WITHOUT_INTERIOR) && width.low >= lane_count(host) &&
           width.high >= 2 * lane_count(host);
}

/* A border is too thin to make much use of what is precomputed for a row or a column. */
static unsigned precomputation_kinds(const weft_func *fn, const weft_host *host, bool is_border) {
    unsigned hoisting = host->disabled & WEFT_WITHOUT_HOISTING ? 0 : WEFT_ONCE_PER_PLANE | WEFT_ONCE_PER_ROW;
    unsigned packing =
        host->disabled & (WEFT_WITHOUT_PACKING | WEFT_WITHOUT_STRIPS) ? 0 : WEFT_ONCE_PER_COLUMN;
    if (!may_be_split(fn) || (is_border && weft_runs_cells_once(fn->interface)))
        return 0;
    return is_border ? hoisting & WEFT_ONCE_PER_PLANE : hoisting | packing;
}

static uint32_t count_reloads(const weft_func *fn) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        count += fn->insts.items[id]->op == WEFT_OP_RELOAD;
    return count;
}

/* Returns what a pass has made, unless it has folded a RELOAD away. The main stage would then fall out of
 * step with the precompute stage. */
static const weft_func *if_in_step(const weft_func *made, const weft_func *fn) {
    return made == fn || count_reloads(made) == count_reloads(fn) ? made : fn;
}

/* Runs a pass unless WEFT_DISABLE has it, and notes whether it changed the function. */
static const weft_func *try_pass(weft_job *job, const weft_func *(*pass)(weft_job *, const weft_func *),
                                 const weft_func *fn, bool is_disabled, bool *has_changed) {
    const weft_func *made = is_disabled ? fn : if_in_step(pass(job, fn), fn);
    *has_changed |= made != fn;
    return made;
}

/* Replaces a function's split with that of its unrolled form, and returns whether it did. Sharing work gains
 * more than unrolling does, and a panel that is packed has no need of it. In WebAssembly, a gather of four
 * lanes that the rows of a tile share costs less than a grouped load for each row. */
static bool try_unrolling(weft_job *job, const weft_func *fn, unsigned kinds, const weft_host *host,
                          weft_precomputation *split) {
    const weft_func *unrolled =
        split->precompute && split->axes & WEFT_ALONG_X ? fn : weft_unroll_loops(job, fn);
    if (unrolled == fn ||
        (host->isa->is_webassembly && weft_choose_tile(job, split->main, host, split->axes).rows > 1))
        return false;
    weft_precomputation other = weft_precompute(job, unrolled, kinds, lane_count(host));
    if (split->precompute && !other.precompute)
        return false;
    *split = other;
    return true;
}

/* Tries a tile of at most so many rows and parts. */
static bool try_skewing(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t rows,
                        uint32_t parts, weft_tiled_func *made) {
    const weft_func *skewed = rows > 1 ? weft_skew_rows(job, fn, &rows) : fn;
    if (skewed != fn)
        *made = (weft_tiled_func){skewed, weft_skewed_tile(job, skewed, host, rows, parts), 0};
    return skewed != fn;
}

static bool try_tall_tile(weft_job *job, const weft_func *fn, const weft_host *host, weft_tiled_func *made) {
    if (host->disabled & WEFT_WITHOUT_SKEWING || weft_grid_of(fn->interface)[1].range.low == 1 ||
        !weft_has_loop(fn) || weft_runs_cells_once(fn->interface))
        return false;
    uint32_t parts = 1, rows = weft_most_tile_rows(job, fn, host, &parts);
    return try_skewing(job, fn, host, rows, parts, made);
}

static void plan_partition(weft_job *job, const weft_func *fn, const weft_host *host, bool is_border,
                           weft_tiled_func *functions, weft_rewrites *rewrites) {
    bool stays_small = is_border || fn->insts.count > MAX_SPLIT_SIZE ||
                       weft_grid_of(fn->interface)[0].range.low < lane_count(host);
    unsigned kinds = precomputation_kinds(fn, host, is_border);
    weft_precomputation split = weft_precompute(job, fn, kinds, lane_count(host));
    if (!stays_small && !(host->disabled & WEFT_WITHOUT_UNROLLING))
        rewrites->has_unrolled_loops |= try_unrolling(job, fn, kinds, host, &split);
    split.main = try_pass(job, weft_version_quotients, split.main,
                          stays_small || split.precompute || host->disabled & WEFT_WITHOUT_SPECULATION,
                          &rewrites->has_shared_quotients);
    split.main =
        try_pass(job, weft_share_counters, split.main,
                 stays_small || host->disabled & WEFT_WITHOUT_SPECULATION, &rewrites->has_shared_counters);
    split.main = if_in_step(weft_relax_extremes(job, split.main), split.main);
    split.main = try_pass(job, weft_form_packets, split.main,
                          fn->insts.count > MAX_SPLIT_SIZE || host->disabled & WEFT_WITHOUT_PACKETS,
                          &rewrites->has_packets);
    if (!stays_small && !split.precompute &&
        try_tall_tile(job, split.main, host, &functions[WEFT_MAIN_STAGE])) {
        rewrites->has_skewed_rows = true;
        return;
    }
    weft_tile tile = is_border ? weft_tile_of(job, split.main, host, 1, 1)
                               : weft_choose_tile(job, split.main, host, split.axes);
    tile.is_masked |= is_border && weft_runs_cells_once(fn->interface);
    if (!stays_small && tile.rows == 1 && !(host->disabled & WEFT_WITHOUT_SKIPPING)) {
        const weft_func *branching =
            if_in_step(weft_branch_on_uniforms(job, split.main, tile.lanes), split.main);
        if (branching != split.main) {
            rewrites->has_uniform_branches = true;
            tile.lanes = weft_tile_of(job, branching, host, 1, tile.vectors).lanes;
            split.main = branching;
        }
    }
    functions[WEFT_MAIN_STAGE] = (weft_tiled_func){split.main, tile, split.axes};
    if (split.precompute)
        functions[WEFT_PRECOMPUTE_STAGE] = (weft_tiled_func){
            split.precompute,
            weft_tile_of(job, split.precompute, host, split.axes & WEFT_ALONG_Y ? tile.rows : 1,
                         split.axes & WEFT_ALONG_X ? tile.vectors : 1),
            split.axes};
}

/* Scalar code has no precompute stage, so it is no rival to code that has one. */
static void plan_scalars(weft_job *job, const weft_func *fn, const weft_host *host,
                         const weft_tiled_func *stages, weft_codegen_plan *plan) {
    if (stages[WEFT_PRECOMPUTE_STAGE].fn)
        return;
    weft_scalar_prospect prospect =
        weft_judge_scalars(job, &stages[WEFT_MAIN_STAGE].tile, stages[WEFT_MAIN_STAGE].fn);
    plan->favours_scalars = prospect == WEFT_SCALARS_WIN;
    /* The two kinds of code add to a shared element in different orders, and the clock must not decide a sum.
     */
    plan->races = prospect != WEFT_SCALARS_LOSE && fn->interface->collective.kind != WEFT_SCATTERING &&
                  !fn->interface->has_shared_updates;
    if (!plan->races && !plan->favours_scalars)
        return;
    fn = host->disabled & WEFT_WITHOUT_UNROLLING ? fn : weft_unroll_loops(job, fn);
    fn = weft_relax_extremes(job, fn);
    plan->functions[WEFT_SCALAR][WEFT_MAIN_STAGE] = (weft_tiled_func){fn, weft_scalar_tile(job, fn), 0};
}

/* An atomic update that threads compete for takes as long as hundreds of instructions. Unless a cell does far
 * more than that for each, one thread with plain updates is faster than all of them. */
static bool repays_atomics(weft_job *job, const weft_func *fn, const weft_host *host) {
    enum { LEAST_COST_AN_UPDATE = 1000 };
    if (!fn->interface->has_shared_updates || host->thread_count == 1 || host->isa->is_webassembly)
        return false;
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    double updates = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        updates +=
            fn->insts.items[id]->op == WEFT_OP_UPDATE ? weft_most_runs(ranges, fn->insts.items[id]) : 0;
    return weft_cell_cost(fn, ranges) >= LEAST_COST_AN_UPDATE * updates;
}

/* A log reads best if the cells run one by one, in order. */
static weft_codegen_plan plan_logging(weft_job *job, const weft_func *fn) {
    weft_codegen_plan plan = {.on_grid = fn, .is_serial = true};
    plan.functions[WEFT_GENERAL][WEFT_MAIN_STAGE] = (weft_tiled_func){fn, weft_scalar_tile(job, fn), 0};
    return plan;
}

weft_codegen_plan weft_plan_codegen(weft_job *job, const weft_func *fn, const weft_host *host) {
    if (fn->interface->logs)
        return plan_logging(job, fn);
    weft_rewrites rewrites = {0};
    fn = try_pass(job, weft_sink_exits, fn, host->disabled & WEFT_WITHOUT_SINKING, &rewrites.has_sunk_exits);
    const weft_func *joined =
        try_pass(job, weft_join_exits, fn, host->disabled & WEFT_WITHOUT_JOINS, &rewrites.has_joined_exits);
    const weft_func *general =
        host->disabled & WEFT_WITHOUT_REGRID ? joined : weft_reshape_grid(job, joined, lane_count(host));
    weft_codegen_plan plan = {.on_grid = general, .has_own_grid = general != joined, .rewrites = rewrites};
    const weft_func *interior =
        may_have_interior(general, host) ? weft_make_interior(job, general, &plan.assumptions) : NULL;
    bool runs_once = weft_runs_cells_once(fn->interface);
    if (runs_once && !interior) {
        plan.assumptions = (weft_assumptions){0};
        interior = may_have_interior(general, host) ? general : NULL;
    }
    plan.bin_format = weft_choose_bin_format(job, general);
    plan.updates_atomically = repays_atomics(job, general, host);
    /* WebAssembly's pool may run a tile twice. */
    plan.is_serial = (runs_once && host->isa->is_webassembly) ||
                     (fn->interface->has_shared_updates && !plan.updates_atomically);
    plan_partition(job, general, host, interior || runs_once, plan.functions[WEFT_GENERAL], &plan.rewrites);
    if (interior)
        plan_partition(job, interior, host, false, plan.functions[WEFT_INTERIOR], &plan.rewrites);
    else
        plan.assumptions = (weft_assumptions){0};
    /* A wide window has a thick border, whose sums would otherwise each wait for their last step. */
    const weft_tile *inner = &plan.functions[WEFT_INTERIOR][WEFT_MAIN_STAGE].tile;
    weft_tiled_func *border = plan.functions[WEFT_GENERAL];
    if (inner->is_skewed && !border[WEFT_PRECOMPUTE_STAGE].fn)
        try_skewing(job, border[WEFT_MAIN_STAGE].fn, host, inner->rows, inner->rows,
                    &border[WEFT_MAIN_STAGE]);
    if (!(host->disabled & WEFT_WITHOUT_SCALARS) && general->insts.count <= MAX_SPLIT_SIZE)
        plan_scalars(job, general, host, plan.functions[interior ? WEFT_INTERIOR : WEFT_GENERAL], &plan);
    return plan;
}
