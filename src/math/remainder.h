/* JavaScript's `%` on floats, which is always exact. */
#ifndef WEFT_MATH_REMAINDER_H
#define WEFT_MATH_REMAINDER_H

#include "lir/lir.h"

/* Needs a target with FMA or float64. */
weft_lir_value *weft_math_remainder(weft_lir_value *a, weft_lir_value *b);

/* Returns whether a float is a constant power of two, whose reciprocal is an ordinary float32. */
bool weft_is_power_of_two(const weft_lir_value *value);

#endif
