/* Declares the passes. Each returns a new function, or the old one if it had nothing to do. Each pass's file
 * opens with its contract, and pipeline.c puts them in order. */
#ifndef WEFT_PASSES_PASSES_H
#define WEFT_PASSES_PASSES_H

#include "ir/derivative.h"
#include "passes/analysis/lanes.h"

weft_func *weft_promote_locals(weft_job *job, weft_func *fn);
weft_func *weft_simplify(weft_job *job, weft_func *fn);
weft_func *weft_check_kinds(weft_job *job, weft_func *fn);
weft_func *weft_convert_ifs(weft_job *job, weft_func *fn);
weft_func *weft_bound_loops(weft_job *job, weft_func *fn);
weft_func *weft_assign_precision(weft_job *job, weft_func *fn);
weft_func *weft_contract_fma(weft_job *job, weft_func *fn);
weft_func *weft_reduce_cells(weft_job *job, weft_func *fn);
weft_func *weft_specialize_row_lengths(weft_job *job, weft_func *fn);
weft_func *weft_bind_params(weft_job *job, weft_func *fn);
weft_func *weft_check_ownership(weft_job *job, weft_func *fn);
weft_func *weft_unnest_chains(weft_job *job, weft_func *fn);
weft_func *weft_speculate_guards(weft_job *job, weft_func *fn);
weft_func *weft_hoist_reads(weft_job *job, weft_func *fn);
weft_func *weft_coalesce_runs(weft_job *job, weft_func *given);
weft_func *weft_version_loops(weft_job *job, weft_func *fn);
weft_func *weft_saturate_indices(weft_job *job, weft_func *fn);
weft_func *weft_rebase_counters(weft_job *job, weft_func *fn);
weft_func *weft_fold_by_ranges(weft_job *job, weft_func *fn);
weft_func *weft_narrow_types(weft_job *job, weft_func *fn);
weft_func *weft_merge_counters(weft_job *job, weft_func *fn);
weft_func *weft_forward_stores(weft_job *job, weft_func *fn);

/* Does only the part of weft_fold_by_ranges that removes the counts of loops which are known to end. Every
 * read keeps its guard. */
weft_func *weft_fold_trip_limits(weft_job *job, weft_func *fn);

/* Returns whether a literal beyond float32's range would lose its meaning in float32 arithmetic. */
bool weft_has_wide_literal(weft_job *job, const weft_func *fn, double *literal);

/* Adds stall tests to the loops whose trips cost at least `least_cost`, in the units of
 * passes/analysis/cost.h. */
weft_func *weft_detect_stalls(weft_job *job, weft_func *fn, uint32_t least_cost);

/* Hoists everything that is loop-invariant. It suits a backend whose own compiler does not, and where a read
 * outside an array does no harm. */
weft_func *weft_hoist_invariants(weft_job *job, const weft_func *fn);

/* Joins long runs of exits. It suits a backend whose cells run as SIMD lanes, as a shader's do. */
const weft_func *weft_join_exits(weft_job *job, const weft_func *fn);

/* Moves what a cell does as it leaves a loop to after the loop. It suits the same backends. */
const weft_func *weft_sink_exits(weft_job *job, const weft_func *fn);

/* Unrolls the loops in which each cell walks along a row of its own, or along a short local array. */
const weft_func *weft_unroll_loops(weft_job *job, const weft_func *given);

/* Hoists the invariant reads that a loop is sure to make. They need no guard, so this may run at any time. */
weft_func *weft_hoist_certain_reads(weft_job *job, const weft_func *fn);

/* Gives a function a second version, for the tiles in which a quotient by a param is the same in all lanes.
 */
const weft_func *weft_version_quotients(weft_job *job, const weft_func *fn);

/* Gives a loop over a looked-up run a second version, in which the lanes share one counter. */
const weft_func *weft_share_counters(weft_job *job, const weft_func *fn);

/* Makes the rows of a tile share the loads of a window that slides down an array. What it returns, unless
 * that is `fn`, is right only for a tile of `*rows`, a power of two, which it may lower. */
const weft_func *weft_skew_rows(weft_job *job, const weft_func *fn, uint32_t *rows);

/* Makes lanes that walk a tree with a stack wait for each other, so that they visit a node together. */
const weft_func *weft_form_packets(weft_job *job, const weft_func *fn);

/* Uses one instruction for each minimum and maximum whose value is only compared. */
const weft_func *weft_relax_extremes(weft_job *job, const weft_func *fn);

/* Makes branches of the selects in loops that can skip much work on a condition that `lanes` has as uniform.
 */
const weft_func *weft_branch_on_uniforms(weft_job *job, const weft_func *fn, const weft_lanes *lanes);

/* These run the three stages of pipeline.c, and are called in this order. */
weft_func *weft_build_ssa(weft_job *job, weft_func *fn);
weft_func *weft_run_semantic_passes(weft_job *job, weft_func *fn, weft_precision precision, bool has_fma);

/* This takes the place of the second stage for a kernel that is derived from another. */
weft_func *weft_run_gradient_passes(weft_job *job, weft_func *fn, weft_precision precision,
                                    weft_derivation *d);

weft_func *weft_optimize(weft_job *job, weft_func *fn, bool speculates);

/* These clean up a function that another pass has just rewritten. The first removes dead code, and the second
 * also optimises it again. */
weft_func *weft_prune(weft_job *job, weft_func *fn);
weft_func *weft_reoptimize(weft_job *job, weft_func *fn);

#endif
