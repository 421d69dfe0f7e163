/* JavaScript's inexact `Math` functions in float64, as LIR.
 *
 * Each row of WEFT_LIBRARY_OPS in ir/ops.h has a function here, such as `weft_math64_exp(x)`. Its operands
 * are pairs with no tail. The error is under one unit in the last place, so a result that a float64 can hold
 * is exact. For rough operands it is far under that of rounding to float32.
 * tests/codegen/math/float64.test.js checks the first against exact arithmetic.
 *
 * Each polynomial interpolates at Chebyshev's nodes, and the error that its comment gives is relative to the
 * whole function. */
#ifndef WEFT_MATH_FLOAT64_FLOAT64_H
#define WEFT_MATH_FLOAT64_FLOAT64_H

#include "math/float64/pair.h"

#define WEFT_MATH64_OPERANDS_1 weft_pair x
#define WEFT_MATH64_OPERANDS_2 weft_pair a, weft_pair b
#define WEFT_DECLARE(id, name, operands) expr weft_math64_##name(WEFT_MATH64_OPERANDS_##operands);
WEFT_LIBRARY_OPS(WEFT_DECLARE)
#undef WEFT_DECLARE

enum { F64_FRACTION_BITS = 52, F64_BIAS = 1023 };

/* ln 2 in two parts. The head has 42 bits, so that its product with an exponent is exact. */
#define LN2_LONG_HEAD 0x1.62e42fefa38p-1
#define LN2_LONG_TAIL 0x1.ef35793c7673p-45

/* Adding this to a number below 2^51 rounds it to a whole number, which is left in the low bits of the sum.
 */
#define F64_ROUNDER 0x1.8p52

static inline weft_pair pair_magnitude(weft_pair x) {
    return pair_of(x, magnitude(x.head));
}

/* Returns `x` itself where it is so small that a function of the form x + c x^order cannot be told from it.
 */
static inline expr itself_if_tiny(weft_pair x, int order, expr otherwise) {
    double limit = x.is_rough ? 0x1p-14 : 0x1p-27;
    return choose(is_below(magnitude(x.head), order == 2 ? limit * limit : limit), x.head, otherwise);
}

/* Returns the natural logarithm of x * 2^exponent, where `exponent` may be NULL. If the head is not finite
 * the tail means nothing. With `is_for_power` it has 64 good bits, and otherwise 57. */
weft_pair weft_math64_logarithm(weft_pair x, expr exponent, bool is_for_power);

#endif
