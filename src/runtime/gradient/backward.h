/* The state of the recording of a gradient's steps, which fails by leaving the job of the plan's storage. */
#ifndef WEFT_RUNTIME_GRADIENT_BACKWARD_H
#define WEFT_RUNTIME_GRADIENT_BACKWARD_H

#include "runtime/graph/steps.h"

typedef struct weft_gradient {
    weft_recorder recorder;
    weft_plan *forward; /* a copy of the other plan, which this owns */
    size_t input_count; /* the inputs of that; the seeds follow them */
    const size_t *wrt;
    size_t wrt_count;
    WEFT_VECTOR(weft_buffer *) blanks; /* They stand for results of which a sweep needs only the sizes. */

    /* These tell of the last recording, for `explain()`. */
    uint32_t gather_count, scatter_count, repeated_count;
} weft_gradient;

/* The gradient so far of a step's result, or of one target in an input. */
typedef struct weft_flow {
    weft_value value;  /* a step's result or a seed; or WEFT_UNDEFINED for 0 */
    weft_array layout; /* the layout of what it is the gradient of */
} weft_flow;

/* What is known of one step of the forward plan. */
typedef struct weft_forward_step {
    bool is_varied; /* whether its result has a gradient, and depends on a target */
    bool is_kept;   /* whether its first result is there for the sweeps, or has to be computed again */
    bool has_wide_data;
    weft_value again; /* its result as it was computed again, or WEFT_UNDEFINED */
    weft_flow flow;
} weft_forward_step;

typedef struct weft_backward {
    weft_job *job; /* It holds what is needed only while recording. */
    weft_plan *plan;
    weft_gradient *gradient;
    const weft_plan *forward;
    const weft_value *inputs;
    weft_forward_step *steps;
    weft_array *layouts;     /* the layout of each forward step's result */
    weft_flow **input_flows; /* for each input, one for each of its targets; or NULL if it is not in `wrt` */
    weft_map blanks, restless;
} weft_backward;

void weft_require(const weft_backward *w, weft_status status);

/* Returns an argument of a forward step, as a sweep that reads it takes it. */
weft_value weft_primal_of(weft_backward *w, weft_value argument);

/* Returns the flows of the targets in an argument of a forward step, or NULL if it has none. */
weft_flow *weft_flows_of(weft_backward *w, weft_value argument);

/* Returns the plan's own kernel for a key, or a place for it that holds NULL and that the plan will destroy.
 */
weft_kernel **weft_kernel_for(weft_backward *w, const void *key, size_t key_bytes);

#endif
