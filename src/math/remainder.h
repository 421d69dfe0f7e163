/* JavaScript's `%` on floats, which is always exact. */
#ifndef WEFT_MATH_REMAINDER_H
#define WEFT_MATH_REMAINDER_H

#include "lir/lir.h"

/* Needs a target with FMA or float64. */
weft_lir_value *weft_math_remainder(weft_lir_value *a, weft_lir_value *b);

#endif
