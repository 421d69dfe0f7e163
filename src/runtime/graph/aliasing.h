/* Checks that a run of a plan writes no memory that it also reads, and none twice. */
#ifndef WEFT_RUNTIME_GRAPH_ALIASING_H
#define WEFT_RUNTIME_GRAPH_ALIASING_H

#include "runtime/graph/plan.h"

/* Fails if a result is not valid, or if it overlaps another result or anything that a step reads. */
weft_status weft_check_plan_aliasing(const weft_plan *plan, const weft_value *inputs,
                                     const weft_value *results, weft_error *error);

#endif
