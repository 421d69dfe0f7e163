/* The state of the recording of a gradient's steps, and what its files offer each other. They fail by leaving
 * the job of the plan's storage. */
#ifndef WEFT_RUNTIME_GRAPH_BACKWARD_H
#define WEFT_RUNTIME_GRAPH_BACKWARD_H

#include "runtime/graph/gradient.h"
#include "runtime/graph/steps.h"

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
    const weft_plan *forward;
    const weft_value *inputs;
    weft_forward_step *steps;
    weft_array *layouts;     /* the layout of each forward step's result */
    weft_flow **input_flows; /* for each input, one for each of its targets; or NULL if it is not in `wrt` */
    weft_map blanks, restless;
} weft_backward;

/* ---- gradient.c ---- */

void weft_require(const weft_backward *w, weft_status status);

/* Returns an argument of a forward step, as a sweep that reads it takes it. */
weft_value weft_primal_of(weft_backward *w, weft_value argument);

/* Returns the flows of the targets in an argument of a forward step, or NULL if it has none. */
weft_flow *weft_flows_of(weft_backward *w, weft_value argument);

/* Returns the plan's own kernel for a key, or a place for it that holds NULL and that the plan will destroy.
 */
weft_kernel **weft_kernel_for(weft_backward *w, const void *key, size_t key_bytes);

/* ---- sweep_steps.c ---- */

void weft_add_sweeps(weft_backward *w, uint32_t step);

/* ---- helper_steps.c ---- */

/* Adds a step with a small kernel of Weft's own, on the device of a forward step. */
weft_value weft_add_helper_step(weft_backward *w, uint32_t step, const char *source, weft_value arguments,
                                const weft_array *grid);

void weft_reverse_primitive(weft_backward *w, uint32_t step);

#endif
