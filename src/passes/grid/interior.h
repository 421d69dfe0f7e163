/* Makes a second function, for the cells that are away from every edge.
 *
 *   min (max (x + i) 0) (width - 1)   is   x + i        rem (x + i + width) width   is   x + i
 *   inside (y * width + x) length     is   true         eq x 0                      is   false
 *
 * Whatever comes out the same way for the whole middle of the grid, in the call that is being compiled, is
 * assumed to. Each run then finds the box in which the assumptions hold for its own params (box.h), so this
 * works as well when sizes are not compiled in. Inside that box the function gives what the original does;
 * outside it is unsafe. */
#ifndef WEFT_PASSES_GRID_INTERIOR_H
#define WEFT_PASSES_GRID_INTERIOR_H

#include "ir/ir.h"
#include "passes/grid/box.h"

/* `fn` is optimised, and so is the result. NULL if there is nothing to assume. */
weft_func *weft_make_interior(weft_job *job, const weft_func *fn, weft_assumptions *assumptions);

#endif
