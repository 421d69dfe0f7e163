/* Stride speculation guesses how the lanes of a varying value are usually related, so that a read knows which
 * run-time test may save it a gather.
 *
 *   Math.min(x + 1, n - 1), x % 100   steady, by 1   consecutive in most vectors
 *   Math.floor(x / 100)               steady, by 0   all equal in most vectors
 *   x ^ k, x >> 1, x % 3              near           no lane is further than a vector from the first
 *
 * These are only guesses: code must test them at run time. */
#ifndef WEFT_PASSES_ANALYSIS_STRIDE_SPECULATION_H
#define WEFT_PASSES_ANALYSIS_STRIDE_SPECULATION_H

#include "passes/analysis/lanes.h"

/* Sets every value's `stride_guess`. Uniformity analysis must have classified the values already. */
void weft_guess_strides(const weft_func *fn, const weft_ranges *ranges, weft_lanes *lanes);

/* Returns the guess for the offsets, in elements, that a LOAD reads. They are near if the cells that it reads
 * are. */
weft_stride_guess weft_guess_load_stride(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load);

#endif
