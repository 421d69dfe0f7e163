/* The first step of every logarithm, which `pow` shares. */
#ifndef WEFT_MATH_LOGARITHM_H
#define WEFT_MATH_LOGARITHM_H

#include "lir/lir.h"

/* x = (1 + fraction) * 2^exponent, where 1 + fraction lies between the square roots of 1/2 and 2. The
 * fraction is always finite. For a zero, a subnormal, an infinity or NaN, the exponent is the logarithm
 * itself. */
typedef struct weft_binary_form {
    weft_lir_value *fraction, *exponent;
} weft_binary_form;

/* `x` is a float32 that is not negative. */
weft_binary_form weft_math_split_binary(weft_lir_value *x);

#endif
