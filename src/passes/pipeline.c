/* Runs the passes in order, in three stages: SSA construction, the semantic passes that decide every bit of
 * the result, and the optimisations that change none. */
#include "base/limits.h"
#include "passes/gradient/gradient.h"
#include "passes/run.h"

/* A loop whose trips cost less than this reaches the limit in a second or two. */
enum { SLOW_TRIP_COST = 44 };

/* Puts what lowering made into SSA form and checks the kinds of its values, or refuses the kernel. */
weft_func *weft_build_ssa(weft_job *job, weft_func *fn) {
    RUN(weft_promote_locals);
    RUN(weft_check_kinds);
    RUN(weft_simplify);
    return fn;
}

static void check_limits(weft_job *job, const weft_func *fn, bool is_gradient) {
    if (fn->insts.count > WEFT_MAX_COMPILED_SIZE)
        weft_job_fail(
            job, WEFT_ERROR_LIMIT, (weft_span){0},
            "The kernel is too large once its functions are inlined: it has %u operations, and the limit "
            "is %d; use a loop in place of repeated calls, or split it into several kernels",
            fn->insts.count, WEFT_MAX_COMPILED_SIZE);
    uint64_t elements = 0;
    for (uint32_t i = 0; i < fn->locals.count; i++)
        elements += fn->locals.items[i]->type != WEFT_I32 && !fn->locals.items[i]->table
                        ? fn->locals.items[i]->length
                        : 0;
    if (elements > WEFT_MAX_LOCAL_ELEMENTS)
        weft_job_fail(
            job, WEFT_ERROR_LIMIT, (weft_span){0},
            "The %s local arrays are too large: they hold %llu elements for each cell, and the limit "
            "is %d; %s",
            is_gradient ? "gradient's" : "kernel's", (unsigned long long)elements, WEFT_MAX_LOCAL_ELEMENTS,
            is_gradient ? "a loop that reads and writes an array keeps over 30 copies of it, so make the "
                          "array shorter, or make the loop's trips the steps of a pipeline"
                        : "pass large data as an argument");
}

static bool computes_in_float32(weft_job *job, const weft_func *fn, weft_precision precision) {
    double literal = 0;
    if (precision != WEFT_PRECISION_AUTOMATIC || !weft_has_wide_literal(job, fn, &literal))
        return precision != WEFT_PRECISION_DOUBLE;
    if (fn->interface->lacks_float64)
        weft_job_fail(
            job, WEFT_ERROR_DEVICE, (weft_span){0},
            "The kernel computes with %g, which is outside float32's range, and this device has no "
            "float64; write a number from 1e-37 to 1e38, or set the precision to single to round it",
            literal);
    return false;
}

static weft_func *settle_roundings(weft_job *job, weft_func *fn, weft_precision precision, bool has_fma) {
    check_limits(job, fn, false);
    fn->is_single = computes_in_float32(job, fn, precision);
    RUN(weft_assign_precision);
    if (fn->is_single && has_fma)
        RUN(weft_contract_fma);
    return fn;
}

/* Every choice that can change a bit of a result is made here, before any param's value is known, so that all
 * variants of a kernel agree. The interpreter runs what comes out. */
weft_func *weft_run_semantic_passes(weft_job *job, weft_func *fn, weft_precision precision, bool has_fma) {
    RUN(weft_convert_ifs);
    RUN(weft_simplify);
    RUN(weft_bound_loops);
    RUN(weft_simplify);
    fn = settle_roundings(job, fn, precision, has_fma);
    if (fn->interface->collective.kind == WEFT_REDUCING)
        RUN(weft_reduce_cells);
    RUN(weft_specialize_row_lengths);
    RUN(weft_bind_params);
    RUN(weft_simplify);
    RUN(weft_check_ownership);
    return fn;
}

/* The kernel is differentiated once its roundings are settled, so that its sweeps take the branches that it
 * takes. */
weft_func *weft_run_gradient_passes(weft_job *job, weft_func *fn, weft_precision precision,
                                    weft_derivation *d) {
    RUN(weft_convert_ifs);
    RUN(weft_simplify);
    fn = settle_roundings(job, weft_prepare_for_gradient(job, fn, d), precision, d->has_fma);
    fn = weft_prune(job, weft_differentiate(job, fn, d));
    RUN(weft_convert_ifs);
    check_limits(job, fn, true);
    RUN(weft_bind_params);
    RUN(weft_simplify);
    return fn;
}

/* Makes the function faster, and changes no result. Speculating suits only the CPU. */
weft_func *weft_optimize(weft_job *job, weft_func *fn, bool speculates) {
    RUN(weft_unnest_chains);
    if (speculates)
        RUN(weft_speculate_guards);
    RUN(weft_hoist_reads);
    if (speculates) {
        RUN(weft_coalesce_runs);
        RUN(weft_version_loops);
    }
    RUN(weft_saturate_indices);
    RUN(weft_fold_by_ranges);
    RUN(weft_simplify);
    RUN(weft_narrow_types);
    RUN(weft_reoptimize);
    RUN(weft_merge_counters);
    RUN(weft_forward_stores);
    return weft_detect_stalls(job, fn, SLOW_TRIP_COST);
}
