/* Compiles a plan into a schedule. The plan keeps its last compiled form, so a run whose inputs have the same
 * kinds, shapes and scalar values does not look at the steps again. */
#ifndef WEFT_RUNTIME_GRAPH_COMPILE_PLAN_H
#define WEFT_RUNTIME_GRAPH_COMPILE_PLAN_H

#include "runtime/graph/plan.h"

/* Flattens `inputs` into the plan's `call`, and compiles the plan for them unless it already is. `inputs` is
 * a list in which no array has gaps. The automatic device's steps are compiled for the CPU. */
weft_status weft_compile_plan(weft_plan *plan, weft_value inputs, weft_error *error);

/* Compiles the second form for the same inputs, with each of those steps on the GPU if that takes it. */
weft_status weft_offload_plan(weft_plan *plan, const weft_device *gpu, weft_error *error);

/* Frees the compiled forms, and leaves the plan not compiled. */
void weft_clear_compiled_plan(weft_plan *plan);

#endif
