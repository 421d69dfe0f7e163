/* Splits a function into two stages, so that work which many cells share is done once. The precompute stage
 * does that work, and SAVEs its results in a buffer in the order that it meets them. The main stage does the
 * rest, and RELOADs them in the same order. One buffer serves all the cells that differ only along axes which
 * it does not depend on.
 *
 *   for (i...) total += Math.exp(a[y][i]);       a row's buffer holds the total
 *   for (i...) s += Math.exp(-i * i * k) * ...   a plane's buffer is a table of the weights
 *   for (i...) s += a[y][i] * b[i][x];           a column's buffer is the panel of b, packed
 *
 * Nothing is computed that the function would not have computed. It needs an optimised function. A pass
 * that follows must keep every RELOAD, since the two stages must stay in step. */
#ifndef WEFT_PASSES_GRID_PRECOMPUTE_H
#define WEFT_PASSES_GRID_PRECOMPUTE_H

#include "ir/ir.h"

/* The kinds of precomputation, by the cells that one buffer serves. */
enum { WEFT_ONCE_PER_PLANE = 1, WEFT_ONCE_PER_ROW = 2, WEFT_ONCE_PER_COLUMN = 4 };

typedef struct weft_precomputation {
    /* the precompute stage, or NULL if none is worth having; `main` is then the function
     * itself */
    const weft_func *precompute;
    const weft_func *main;
    weft_axes axes; /* the axes that the buffer depends on */
} weft_precomputation;

/* Makes the precomputation that saves the most, among the `kinds` that are allowed. */
weft_precomputation weft_precompute(weft_job *job, const weft_func *fn, unsigned kinds, uint32_t lane_count);

#endif
