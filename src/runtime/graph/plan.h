/* The state of a plan: the steps that were recorded, and their compiled form. The steps are the nodes of a
 * dataflow graph, in an order in which they can run. */
#ifndef WEFT_RUNTIME_GRAPH_PLAN_H
#define WEFT_RUNTIME_GRAPH_PLAN_H

#include "runtime/exec/task.h"
#include "runtime/graph/fusion_cache.h"

/* One recorded call of a kernel. */
typedef struct weft_step {
    weft_kernel *kernel;  /* one of the plan's snapshots */
    weft_value arguments; /* a list that the plan owns, in which every array is a buffer */
    weft_array grid;      /* the grid, completed and with no gaps */
    uint32_t use_count;   /* how many arguments of later steps are its result */
    uint32_t result;      /* which of the plan's results it gives, counted from 1, or 0 for none */
    uint32_t replayed;    /* the earlier step whose random numbers it draws again, counted from 1; or 0 */
} weft_step;

/* A slot that is neither an input nor a result. It is a buffer that the plan holds, or else an intermediate
 * result, which each run allocates. */
typedef struct weft_internal_slot {
    weft_buffer_slot slot; /* all zeros for an intermediate result */
    weft_array layout;     /* the layout of an intermediate result */
} weft_internal_slot;

/* A plan compiled for inputs of certain kinds, shapes and scalar values, whatever their arrays hold. The
 * slots of its schedule are the arrays of the inputs, then the results, then the internal slots. */
typedef struct weft_compiled_plan {
    weft_job storage;
    weft_schedule *schedule; /* NULL if the plan is not compiled */
    weft_array *layouts;     /* the layout of each result */
    WEFT_VECTOR(weft_internal_slot) internal_slots;
    bool uses_device_memory;

    /* These are for the steps of the automatic device. */
    const weft_automatic_device *automatic; /* NULL if there are none */
    const weft_device *gpu;                 /* the GPU that they were offered to, or NULL */
    uint32_t offloaded_count;               /* how many of them it took */
    const char *objection;                  /* why it did not take the first of the others, or NULL */
    bool is_provisional;                    /* whether it may take one of those at the next run */
    weft_demand demand;                     /* their work, without the arrays */

    /* These describe the inputs for which it was compiled, as the same fields of weft_call do. */
    const char *kinds;
    uint32_t kinds_bytes;
    const double *params;
    const weft_array *arrays; /* Their data may have been freed. */
} weft_compiled_plan;

struct weft_plan {
    weft_job storage;
    WEFT_VECTOR(weft_step) steps;
    WEFT_VECTOR(weft_kernel *) snapshots; /* copies of the kernels, as they were when recorded */
    weft_map snapshot_by_version;
    size_t input_count;    /* how many inputs the steps use */
    size_t most_arguments; /* the most that any step has */
    uint32_t result_count;
    struct weft_gradient *gradient; /* what the steps are made from for each kind of inputs, or NULL */

    weft_call call; /* the latest inputs, flattened as the arguments of a call */
    /* These are by weft_side. The first compiled form is always needed, and the second has the automatic
     * device's steps on a GPU. */
    weft_compiled_plan compiled[WEFT_SIDE_COUNT];
    weft_fusion_cache fusions[WEFT_SIDE_COUNT];
    bool joins_rows; /* whether inputs' rows are copied, as they are for good once a step or a result has
                        needed that */
    weft_side last_side;
    const char *fallback_reason; /* why the last run was not all on a GPU, or NULL */
    weft_history *history;
    weft_listener listener;
};

#endif
