/* Rough costs, in simple vector instructions. */
#ifndef WEFT_PASSES_ANALYSIS_COST_H
#define WEFT_PASSES_ANALYSIS_COST_H

#include "passes/analysis/ranges.h"

/* Of the instruction itself, without what is in its regions. */
uint32_t weft_cost_of(const weft_inst *inst);

/* Of one cell at the most, with every branch taken and every loop run to its bound. */
double weft_cell_cost(const weft_func *fn, const weft_ranges *ranges);

/* The same if each loop that has no counter and is not known to end is stopped after so many trips. */
double weft_cell_cost_within(const weft_func *fn, const weft_ranges *ranges, double trips);

#endif
