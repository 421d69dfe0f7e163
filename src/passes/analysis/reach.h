/* Finds how far a cell reads from its own place, in an array that is laid out as the grid is.
 *
 * The distance is in layers, which are the planes of a grid that has several, and otherwise its rows. It goes
 * round the ends, so `a[y - 1]`, `a[Math.max(y - 1, 0)]` and `a[(y + 1) % height]` all reach one row. */
#ifndef WEFT_PASSES_ANALYSIS_REACH_H
#define WEFT_PASSES_ANALYSIS_REACH_H

#include "ir/ir.h"

enum { WEFT_ANY_REACH = INT32_MAX };

/* Sets the reach in each array. It is WEFT_ANY_REACH unless the sizes of the grid and of the array are
 * compiled in, and the array has as many cells as the grid and no gaps. It is 0 for an array that is not
 * read. */
void weft_find_reaches(weft_job *job, const weft_func *fn, uint32_t *reaches);

#endif
