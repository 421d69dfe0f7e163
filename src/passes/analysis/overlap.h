/* Dependence analysis between cells: it finds whether two different cells may touch the same element.
 *
 *   a[2 * x] and a[2 * x + 1]                                  never do
 *   a[y][x] and a[y - 1][x], both under `(x + y) % 2 === 0`    never do
 *   a[x] and a[x + 1], or a[order[x]] and itself               may */
#ifndef WEFT_PASSES_ANALYSIS_OVERLAP_H
#define WEFT_PASSES_ANALYSIS_OVERLAP_H

#include "ir/ir.h"

typedef struct weft_overlap_finder weft_overlap_finder;

weft_overlap_finder *weft_new_overlap_finder(weft_job *job, const weft_func *fn);

/* Each of `a` and `b` is a FETCH, a STORE or an UPDATE of one array, whose element is still an ELEMENT. */
bool weft_may_overlap(weft_overlap_finder *f, const weft_inst *a, const weft_inst *b);

/* Returns whether the last answer might be another if the value of this param were known. */
bool weft_overlap_rests_on(const weft_overlap_finder *f, uint32_t param);

#endif
