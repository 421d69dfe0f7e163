/* Rewrites a function so that no exit passes over code.
 *
 *   if (c) break;  rest     becomes     if (c) { left = true } else { rest }
 *
 * Afterwards there is no BLOCK, and an IF is left only at the ends of its arms. A loop is a `while`: pure
 * code, one test that leaves it with carried values, and a body. */
#ifndef WEFT_PASSES_GRADIENT_SINGLE_EXITS_H
#define WEFT_PASSES_GRADIENT_SINGLE_EXITS_H

#include "ir/ir.h"

weft_func *weft_make_single_exits(weft_job *job, const weft_func *fn);

#endif
