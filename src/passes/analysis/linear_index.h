/* States the whole numbers of two cells as linear sums, and what is known of them as linear constraints.
 *
 *   2 * this.thread.x + 1     is a sum of the cell's own unknown x
 *   i % 4                     is i - 4q, for a new unknown q that keeps this within [0, 3]
 *   a[i]                      is a new unknown, which the two cells share if they share i */
#ifndef WEFT_PASSES_ANALYSIS_LINEAR_INDEX_H
#define WEFT_PASSES_ANALYSIS_LINEAR_INDEX_H

#include "passes/analysis/integer_system.h"
#include "passes/analysis/ranges.h"

/* What an unknown stands for: a value, the trips that a LOOP has made, or a value's quotient. */
typedef struct weft_unknown {
    const weft_inst *value;
    int cell;
    double divisor; /* the divisor of a quotient, negated if that is truncated and not floored; or else 0 */
} weft_unknown;

typedef struct weft_linearizer {
    const weft_func *fn;
    const weft_ranges *ranges;
    const bool *is_shared; /* whether each value is the same wherever any cell computes it, by id */
    bool *is_param_used;   /* It is set for each param that a number was made from. */
    uint32_t step_count, level;
    weft_unknown unknowns[WEFT_MAX_UNKNOWNS];
    weft_integer_system system;
} weft_linearizer;

weft_linearizer *weft_new_linearizer(weft_job *job, const weft_func *fn);

/* Empties the system, which then has only the places of the two cells as its unknowns. */
void weft_reset_linearizer(weft_linearizer *z);

/* Returns the place of cell 0 or 1 along an axis. */
weft_linear weft_linear_place(int cell, uint32_t axis);

/* These return what a value holds in cell 0 or 1, or a sum whose constant is NaN if nothing is known. The
 * second takes an index that has passed its bounds check. */
weft_linear weft_linearize(weft_linearizer *z, const weft_inst *value, int cell);
weft_linear weft_linearize_index(weft_linearizer *z, const weft_inst *index, int cell);

#endif
