/* Reverses a loop or a block. */
#ifndef WEFT_PASSES_GRADIENT_REVERSE_LOOPS_H
#define WEFT_PASSES_GRADIENT_REVERSE_LOOPS_H

#include "passes/gradient/reverser.h"

void weft_reverse_loop(weft_reverser *v, const weft_inst *loop);

#endif
