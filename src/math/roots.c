/* `Math.cbrt` and `Math.hypot` in float32. */
#include "math/float32.h"
#include "math/notation.h"

/* A third of the bits and a Newton step give the root to 8 bits, which is all that a perfect cube's root has.
 * The cube of that is exact, and the series of (1 + d)^(1/3) supplies the rest. Scaling keeps the cube within
 * range. */
expr weft_math_cbrt(expr x) {
    enum { TWO_THIRDS_OF_BIAS = 0x2a510000 };
    expr is_large = is_above(magnitude(x), 1), three = like(x, 3);
    expr scaled = mul(magnitude(x), number_if(is_large, 0x1p-30, like(x, 0x1p30)));
    expr third = convert(divide(convert(bits_of(scaled), WEFT_LIR_F32), three), WEFT_LIR_I32);
    expr root = from_bits(add_by(third, TWO_THIRDS_OF_BIAS));
    root = divide(add_multiple(divide(scaled, mul(root, root)), root, 2), three);
    root = from_bits(and_by(add_by(bits_of(root), 0x8000), ~0xffff));
    expr cube = mul(mul(root, root), root), d = divide(sub(scaled, cube), cube);
    root = mul_add(mul(root, d), POLYNOMIAL(d, 1.0 / 3, -1.0 / 9, 5.0 / 81), root);
    root = mul(root, number_if(is_large, 0x1p10, like(x, 0x1p-10)));
    expr exponent = weft_math_stored_exponent(x);
    expr is_zero = is_exactly(weft_lir_target_of(x)->keeps_subnormals ? x : exponent, 0);
    return choose(weft_lir_or(is_zero, is_exactly(exponent, UINT8_MAX)), x, copy_sign(root, x));
}

/* Scaling by a power of two keeps the squares in range. An infinity wins over NaN. */
expr weft_math_hypot(expr a, expr b) {
    expr exponent = weft_lir_binary(WEFT_LIR_MAX, weft_math_stored_exponent(a), weft_math_stored_exponent(b));
    exponent =
        weft_lir_with(WEFT_LIR_MIN, weft_lir_with(WEFT_LIR_MAX, sub_by(exponent, F32_BIAS), -126), 126);
    expr shrink = weft_math_power_of_two(negate(exponent)), x = mul(a, shrink), y = mul(b, shrink);
    expr size = mul(square_root(mul_add(x, x, mul(y, y))), weft_math_power_of_two(exponent));
    return number_if(weft_lir_or(is_exactly(magnitude(a), INFINITY), is_exactly(magnitude(b), INFINITY)),
                     INFINITY, size);
}
