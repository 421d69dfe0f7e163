/* Expands reductions and scatters, which both end by combining partial results. */
#ifndef WEFT_RUNTIME_COLLECTIVE_REDUCE_H
#define WEFT_RUNTIME_COLLECTIVE_REDUCE_H

#include "runtime/collective/helper.h"

/* Appends the launches of a reduction or a scatter, given the launch of the user's kernel. */
void weft_expand_reduction(weft_expander *e, weft_scheduled_launch launch);
void weft_expand_scatter(weft_expander *e, weft_scheduled_launch launch);

/* Appends a helper that is a reduction, and as many combine stages as it needs to give the final result. */
void weft_append_reduction(weft_expander *e, weft_helper helper, const weft_operand *result);

#endif
