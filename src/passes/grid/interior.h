/* Makes a second version of a function, without edge handling, for the cells that are away from every edge.
 *
 *   min (max (x + i) 0) (width - 1)   becomes   x + i      rem (x + i + width) width   becomes   x + i
 *   inside (y * width + x) length     becomes   true       eq x 0                      becomes   false
 *
 * A test that comes out the same way for the whole middle of the grid, in the call that is being compiled, is
 * assumed to do so. Each launch then finds the box in which the assumptions hold for its own params (box.h),
 * so this works as well when sizes are not compiled in. Inside that box the function gives what the original
 * does; outside it is unsafe. */
#ifndef WEFT_PASSES_GRID_INTERIOR_H
#define WEFT_PASSES_GRID_INTERIOR_H

#include "ir/ir.h"
#include "passes/grid/box.h"

/* Returns the interior's function, or NULL if there is nothing to assume. `fn` must be optimised, and so is
 * the result. */
weft_func *weft_make_interior(weft_job *job, const weft_func *fn, weft_assumptions *assumptions);

#endif
