#ifndef WEFT_RUNTIME_GRAPH_PLAN_H
#define WEFT_RUNTIME_GRAPH_PLAN_H

#include "runtime/graph/compile_plan.h"
#include "runtime/graph/fusion_cache.h"

typedef struct weft_step {
    weft_kernel *kernel;  /* one of the plan's snapshots */
    weft_value arguments; /* the plan's own list, in which no array is borrowed */
    weft_array grid;      /* completed, with no gaps */
    uint32_t use_count;   /* of its result, as an argument */
    uint32_t result;      /* which of the plan's results it is, from 1; 0 for none */
} weft_step;

struct weft_plan {
    weft_job storage;
    WEFT_VECTOR(weft_step) steps;
    WEFT_VECTOR(weft_kernel *) snapshots;
    weft_map snapshot_by_version;
    size_t input_count; /* that the steps use */
    size_t most_arguments;
    uint32_t result_count;

    weft_call call; /* the latest inputs, as its arguments */
    weft_compiled_plan compiled;
    weft_fusion_cache fusions;
    weft_listener listener;
    bool is_offloaded; /* as for a kernel */
};

/* plan_aliasing.c. Fails if one of a run's results is not valid, or overlaps another or anything that a step
 * reads. */
weft_status weft_check_plan_aliasing(const weft_plan *plan, const weft_value *inputs,
                                     const weft_value *results, weft_error *error);

#endif
