/* The cost model, which estimates the time that code takes, in units of one simple vector instruction. */
#ifndef WEFT_PASSES_ANALYSIS_COST_H
#define WEFT_PASSES_ANALYSIS_COST_H

#include "passes/analysis/ranges.h"

/* Returns the cost of the instruction itself, without what is in its regions. */
uint32_t weft_cost_of(const weft_inst *inst);

/* Returns the most that one cell may cost, with every branch taken and every loop run to its bound. */
double weft_cell_cost(const weft_func *fn, const weft_ranges *ranges);

#endif
