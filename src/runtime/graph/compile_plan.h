/* An outline: a plan worked out for inputs of some kinds, shapes and numbers, whatever their arrays hold. The
 * plan keeps its last one, so a run with like inputs does not look at the steps again. */
#ifndef WEFT_RUNTIME_GRAPH_COMPILE_PLAN_H
#define WEFT_RUNTIME_GRAPH_COMPILE_PLAN_H

#include "runtime/exec/task.h"

/* A place that is no input and no result: a buffer that the plan holds, or else one for each run to make. */
typedef struct weft_internal_slot {
    weft_buffer_slot slot;
    weft_array layout; /* of one to make */
} weft_internal_slot;

/* The places of its schedule are the arrays of the inputs, then the results, then the inner ones. */
typedef struct weft_compiled_plan {
    weft_job storage;
    weft_schedule *schedule; /* NULL if there is no outline */
    weft_array *layouts;     /* by result */
    WEFT_VECTOR(weft_internal_slot) internal_slots;
    bool uses_device_memory;

    const char *kinds; /* this and the rest are of the inputs that it is for */
    uint32_t kinds_bytes;
    const double *params;
    const weft_array *arrays; /* their data may be gone */
} weft_compiled_plan;

/* Takes `inputs`, a list in which no array has gaps, apart as the plan's call, and gives the plan an outline
 * for them. */
weft_status weft_compile_plan(weft_plan *plan, weft_value inputs, weft_error *error);
void weft_clear_compiled_plan(weft_compiled_plan *compiled);

/* allot.c, for an outline that is being made. Until its places are allotted, the result of a step stands
 * among them as this plus the step's number. `layouts` are by step. */
enum { WEFT_SLOT_OF_STEP = 1 << 30 };
uint32_t weft_add_internal_slot(weft_job *job, weft_plan *plan, weft_internal_slot slot);
void weft_assign_buffers(weft_job *job, weft_plan *plan, const weft_array *layouts);

#endif
