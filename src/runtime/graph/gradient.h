/* A plan that gives the gradient of another. Its steps are those of the other, and then for each of them,
 * from last to first, the sweeps that pass a gradient on to its arguments. Which sweeps those are depends on
 * the inputs, so the steps are recorded again whenever the plan has to be compiled again. */
#ifndef WEFT_RUNTIME_GRAPH_GRADIENT_H
#define WEFT_RUNTIME_GRAPH_GRADIENT_H

#include "runtime/graph/plan.h"

typedef struct weft_gradient {
    weft_plan *forward; /* a copy of the other plan, which this owns */
    size_t input_count; /* the inputs of that; the seeds follow them */
    const size_t *wrt;
    size_t wrt_count;
    WEFT_VECTOR(weft_buffer *) blanks; /* They stand for results of which a sweep needs only the sizes. */

    /* These tell of the last recording, for `explain()`. */
    uint32_t gather_count, scatter_count, repeated_count;
} weft_gradient;

/* Checks how many inputs there are, and sets how many results the plan has for them. */
weft_status weft_count_gradient_results(weft_plan *plan, weft_value inputs, weft_error *error);

/* Replaces the plan's steps with those for the inputs of its `call`. */
weft_status weft_record_gradient(weft_plan *plan, weft_error *error);

void weft_release_blanks(weft_gradient *gradient);

#endif
