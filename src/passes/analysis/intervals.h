/* Arithmetic on ranges: what an op may give, from what its operands may be. Booleans are ranges within [0,
 * 1]. */
#ifndef WEFT_PASSES_ANALYSIS_INTERVALS_H
#define WEFT_PASSES_ANALYSIS_INTERVALS_H

#include "ir/ir.h"

weft_range weft_range_of_type(weft_type type);

/* What numbers in `range` become in `type`: rounded if it is a float, and anything if an integer may wrap. */
weft_range weft_range_in_type(weft_range range, weft_type type);

/* For an op that weft_can_evaluate, other than SELECT. */
weft_range weft_range_of_op(const weft_inst *inst, const weft_range *operands);

#endif
