/* Finds each value's induction stride, which is how much it grows from one trip of the innermost loop around
 * it to the next, or outside loops from one row of the grid to the next.
 *
 *   for (let i = 0; i < n; i++) sum += flat[x * n + 2 * i];     the index has an induction stride of 2
 *
 * The stride is NaN where it is not one constant, and for the counter of a loop of very few trips. Like
 * stride speculation, this only says which code is worth trying. */
#ifndef WEFT_PASSES_ANALYSIS_INDUCTION_STRIDE_H
#define WEFT_PASSES_ANALYSIS_INDUCTION_STRIDE_H

#include "passes/analysis/lanes.h"

/* Sets every value's `induction_stride`. */
void weft_find_induction_strides(const weft_func *fn, const weft_ranges *ranges, weft_lanes *lanes);

/* Returns the induction stride of the cell that a LOAD reads, along its array's x; or NaN if it moves along
 * another axis. */
double weft_load_induction_stride(const weft_lanes *lanes, const weft_inst *load);

/* Returns whether a LOAD suits a transposed load: its lanes are far apart, and each takes short steps along
 * its own row. */
bool weft_suits_transposition(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load);

/* Returns whether a LOAD could be read together with those of the next elements: its lanes are a constant
 * distance apart, and that is too far for shuffles to be cheap. */
bool weft_suits_grouping(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load);

#endif
