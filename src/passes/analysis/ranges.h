/* Range analysis finds the numbers that each value may take, from the params' ranges, the tests that guard
 * it, and how far loops can go.
 *
 *   for (let i = 0; i < 7; i++) n += 2;     i is within [0, 6] in the body, and n ends within [0, 14]
 *
 * A range holds wherever control really reaches. It says nothing of a SIMD lane that is masked off. */
#ifndef WEFT_PASSES_ANALYSIS_RANGES_H
#define WEFT_PASSES_ANALYSIS_RANGES_H

#include "ir/ir.h"

typedef struct weft_ranges weft_ranges;

const weft_ranges *weft_find_ranges(weft_job *job, const weft_func *fn);

/* Returns the range of a value at its definition. */
weft_range weft_range_of_value(const weft_ranges *ranges, const weft_inst *value);

/* Returns the range of one of the first two operands at `user`, where tests since its definition may have
 * narrowed it. */
weft_range weft_range_of_operand(const weft_ranges *ranges, const weft_inst *user, uint32_t which);

weft_range weft_range_of_local(const weft_ranges *ranges, const weft_local *local);
double weft_most_repeats(const weft_ranges *ranges, const weft_inst *loop);

/* Returns the most times that one cell may run an instruction. */
double weft_most_runs(const weft_ranges *ranges, const weft_inst *inst);

#endif
