/* The helpers of notation.h that take more than a line. */
#include "math/notation.h"

expr weft_math_polynomial(expr x, const double *coefficients, size_t count) {
    expr sum = like(x, coefficients[--count]);
    while (count > 0)
        sum = mul_add(sum, x, like(x, coefficients[--count]));
    return sum;
}

expr weft_math_split_polynomial(expr x, const double *coefficients, size_t count) {
    expr square = mul(x, x);
    expr higher = like(x, coefficients[--count]), lower = like(x, coefficients[--count]);
    while (count > 0) {
        expr sum = mul_add(higher, square, like(x, coefficients[--count]));
        higher = lower;
        lower = sum;
    }
    return mul_add(higher, x, lower);
}

expr weft_math_or_library(expr is_right, expr own, weft_op op, expr x) {
    weft_lir_paths paths = weft_lir_begin_fast_path(weft_lir_all(is_right));
    weft_lir_begin_slow_path(&paths, &own, 1);
    own = choose(is_right, own, weft_lir_library(op, x, NULL));
    weft_lir_join_paths(&paths, &own);
    return own;
}

expr weft_math_flip_sign(expr x, expr bits) {
    return from_bits(weft_lir_binary(WEFT_LIR_XOR, bits_of(x), and_by(bits, INT32_MIN)));
}

expr weft_math_stored_exponent(expr x) {
    return and_by(shift_right(bits_of(x), F32_FRACTION_BITS), UINT8_MAX);
}

expr weft_math_power_of_two(expr exponent) {
    return from_bits(shift_left(add_by(exponent, F32_BIAS), F32_FRACTION_BITS));
}

expr weft_math_scale(expr x, expr exponent) {
    expr half = shift_right(exponent, 1);
    return mul(mul(x, weft_math_power_of_two(half)), weft_math_power_of_two(sub(exponent, half)));
}

expr weft_math_is_either_nan(expr a, expr b) {
    enum { BITS_OF_INFINITY = 0x7f800000 };
    return is_above(
        weft_lir_binary(WEFT_LIR_MAX, and_by(bits_of(a), INT32_MAX), and_by(bits_of(b), INT32_MAX)),
        BITS_OF_INFINITY);
}

/* Adding 1.5 * 2^23 leaves no room for a fraction, and puts the whole number in the low bits of the sum. A
 * compiler that regroups would cancel that against the subtraction. */
weft_math_rounded weft_math_round_product(expr x, double factor) {
    static const double rounder = 0x1.8p23;
    if (weft_lir_target_of(x)->may_regroup) {
        expr real = weft_lir_unary(WEFT_LIR_FLOOR, add_multiple(like(x, 0.5), x, factor));
        return (weft_math_rounded){real, convert(real, WEFT_LIR_I32)};
    }
    expr sum = add_multiple(like(x, rounder), x, factor);
    return (weft_math_rounded){sub_by(sum, rounder), bits_of(sum)};
}
