/* Builds a cell's backward function.
 *
 * To reverse a region, the pass computes its values again, and then goes through its instructions from last
 * to first. What turns out not to be needed is left to dead code elimination.
 *
 * A site is written as an UPDATE whose `index` is the position of a target, and which adds to the gradient of
 * an ELEMENT of that. */
#ifndef WEFT_PASSES_GRADIENT_REVERSE_H
#define WEFT_PASSES_GRADIENT_REVERSE_H

#include "passes/gradient/building.h"

/* Takes a function with single exits. */
weft_func *weft_reverse(weft_job *job, const weft_func *fn, const weft_derivation *d);

#endif
