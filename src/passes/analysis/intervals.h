/* Interval arithmetic: it gives the range of an op's result from the ranges of its operands. A boolean is a
 * range from 0 to 1. */
#ifndef WEFT_PASSES_ANALYSIS_INTERVALS_H
#define WEFT_PASSES_ANALYSIS_INTERVALS_H

#include "ir/ir.h"

weft_range weft_range_of_type(weft_type type);

/* Returns what the numbers in `range` become in `type`. A float rounds them, and an integer that may wrap may
 * be anything. */
weft_range weft_range_in_type(weft_range range, weft_type type);

/* Returns the range of an op that weft_can_evaluate accepts, other than SELECT. */
weft_range weft_range_of_op(const weft_inst *inst, const weft_range *operands);

#endif
