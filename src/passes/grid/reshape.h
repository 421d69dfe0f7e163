/* Gives the function another grid with the same cells in the same order, where that suits SIMD lanes better.
 *
 *   [1, n] or [3, n]                                 becomes   [n] or [3 n], which fills the lanes
 *   [w h], read with floor(x / w) and x % w          becomes   [w, h], in which those are y and x
 *
 * It needs an optimised function, and gives one. It leaves alone a grid whose width is not compiled in, or
 * whose result has gaps. The new sizes are params that no launch passes: a new grid of one row has all the
 * cells of the launch's, and any other has sizes that are compiled in. */
#ifndef WEFT_PASSES_GRID_RESHAPE_H
#define WEFT_PASSES_GRID_RESHAPE_H

#include "ir/ir.h"

const weft_func *weft_reshape_grid(weft_job *job, const weft_func *fn, uint32_t lane_count);

#endif
