/* Adds steps to a plan, and stands in for what their arguments refer to. */
#ifndef WEFT_RUNTIME_GRAPH_STEPS_H
#define WEFT_RUNTIME_GRAPH_STEPS_H

#include "runtime/graph/plan.h"

/* Appends a step that has been checked, with a copy of its arguments, and returns what stands for its result.
 * It must be called from a job that runs on the plan's storage. */
weft_value weft_append_step(weft_plan *plan, weft_step step);

/* Removes every step. */
void weft_clear_steps(weft_plan *plan);

/* Returns an array with this layout, for a call that is only compiled. */
weft_value weft_stand_in_for(const weft_array *layout);

/* Writes a step's arguments to `resolved`, with the inputs in their places, and with stand-ins for the
 * results of earlier steps, whose layouts these are. */
weft_arguments weft_resolve_arguments(const weft_value *arguments, const weft_value *inputs,
                                      const weft_array *layouts, weft_value *resolved);

#endif
