/* Splits a function in two, so that work which many cells share is done once. The recorder does that work and
 * writes its results on a tape, in the order that it meets them. The player does the rest, and reads the tape
 * back. One recording serves all the cells that differ only along axes which the tape does not depend on.
 *
 *   for (i...) total += Math.exp(a[y][i]);       a row's tape holds the total
 *   for (i...) s += Math.exp(-i * i * k) * ...   a plane's tape is a table of the weights
 *   for (i...) s += a[y][i] * b[i][x];           a column's tape is the panel of b, packed
 *
 * Nothing is computed that the function would not have computed. Needs an optimised function; no pass may
 * follow, since the two halves must stay in step. */
#ifndef WEFT_PASSES_GRID_PRECOMPUTE_H
#define WEFT_PASSES_GRID_PRECOMPUTE_H

#include "ir/ir.h"

/* The kinds of tape, by what one recording serves. */
enum { WEFT_ONCE_PER_PLANE = 1, WEFT_ONCE_PER_ROW = 2, WEFT_ONCE_PER_COLUMN = 4 };

typedef struct weft_precomputation {
    const weft_func *precompute; /* NULL if no tape is worth having; the player is then the function itself */
    const weft_func *rest;
    weft_axes axes; /* that it depends on */
} weft_precomputation;

/* Of the `kinds` that are allowed, makes the one that saves the most. */
weft_precomputation weft_precompute(weft_job *job, const weft_func *fn, unsigned kinds, uint32_t lane_count);

#endif
