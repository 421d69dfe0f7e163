/* Assigns a slot to the result of each step of a plan that is being compiled. */
#ifndef WEFT_RUNTIME_GRAPH_BUFFER_ASSIGNMENT_H
#define WEFT_RUNTIME_GRAPH_BUFFER_ASSIGNMENT_H

#include "runtime/graph/plan.h"

/* Until buffers are assigned, the slot of a step's result is written as this plus the step's number. */
enum { WEFT_SLOT_OF_STEP = 1 << 30 };

/* Adds an internal slot to the compiled plan, and returns its number. */
uint32_t weft_add_internal_slot(weft_job *job, const weft_plan *plan, weft_compiled_plan *compiled,
                                weft_internal_slot slot);

/* Gives each step's result a slot, and writes those into the schedule, which must still have one launch for
 * each step. `layouts` has the layout of each step's result. */
void weft_assign_buffers(weft_job *job, const weft_plan *plan, weft_compiled_plan *compiled,
                         const weft_array *layouts);

#endif
