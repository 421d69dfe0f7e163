/* Finds each value's pace: how much it grows from one trip of the nearest loop around it to the next, or
 * outside loops from one row of the grid to the next.
 *
 *   for (let i = 0; i < n; i++) sum += flat[x * n + 2 * i];     the index has a pace of 2
 *
 * It is NaN where that is not one small number, and for the counter of a loop of very few trips. Like habits,
 * paces only say which code is worth trying. */
#ifndef WEFT_PASSES_ANALYSIS_INDUCTION_STRIDE_H
#define WEFT_PASSES_ANALYSIS_INDUCTION_STRIDE_H

#include "passes/analysis/uniformity.h"

/* Sets every value's `pace`. */
void weft_find_induction_strides(const weft_func *fn, const weft_ranges *ranges, weft_lanes *lanes);

/* Of the cell that a LOAD reads, along its array's x; NaN if it moves along another axis. */
double weft_load_induction_stride(const weft_lanes *lanes, const weft_inst *load);

/* Whether the lanes of a LOAD are far apart, and each takes short steps along its own row. */
bool weft_suits_transposition(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load);

#endif
