/* The exponential and the hyperbolic functions in float32: exp, expm1, sinh, cosh and tanh. */
#include "math/float32.h"
#include "math/notation.h"

/* e^x = (1 + excess) * 2^exponent */
typedef struct exp_parts {
    expr excess;
    weft_math_rounded exponent;
} exp_parts;

/* The polynomial is fitted to e^r - 1 for |r| <= 0.347, within 1.4e-8. */
static exp_parts split_exp(expr x) {
    weft_math_rounded k = weft_math_round_product(x, 1 / LN2);
    expr r = add_multiple(add_multiple(x, k.real, -LN2_HEAD), k.real, -LN2_TAIL);
    expr high = POLYNOMIAL(r, 0.49999997, 0.166665465, 0.0416674092, 0.00836626068, 0.00138737226);
    return (exp_parts){mul_add(mul(r, r), high, r), k};
}

/* Every function here has overflowed or underflowed before its operand reaches 128. */
static exp_parts split_bounded_exp(expr x) {
    return split_exp(choose(is_above(magnitude(x), 128), copy_sign(like(x, 128), x), x));
}

/* Returns e^x, provided that it is normal and finite. */
static expr exp_in_range(expr x) {
    exp_parts parts = split_exp(x);
    expr scale = shift_left(parts.exponent.low_bits, F32_FRACTION_BITS);
    return from_bits(add(bits_of(add_by(parts.excess, 1)), scale));
}

/* A subnormal result is flushed here, because LLVM does not flush one when it folds a constant operand. */
expr weft_math_exp(expr x) {
    expr infinity_or_nan = add_by(x, INFINITY);
    expr result = exp_in_range(x);
    return number_if(is_below(x, -87.33654), 0, choose(is_at_most(x, 88.72283), result, infinity_or_nan));
}

/* This works at half size, because 2^128 is not a float32. */
expr weft_math_expm1(expr x) {
    exp_parts parts = split_bounded_exp(x);
    expr exponent = sub_by(convert(parts.exponent.real, WEFT_LIR_I32), 1);
    expr scale =
        weft_math_power_of_two(weft_lir_with(WEFT_LIR_MIN, weft_lir_with(WEFT_LIR_MAX, exponent, -64), 127));
    expr result = mul_by(mul_add(scale, parts.excess, sub_by(scale, 0.5)), 2);
    return choose(is_below(magnitude(x), 1e-9), x, number_if(is_above(x, 89), INFINITY, result));
}

/* Returns e^|x| / 2, which is finite for longer than e^|x| is. */
static expr half_exp(expr x) {
    exp_parts parts = split_bounded_exp(magnitude(x));
    return weft_math_scale(add_by(parts.excess, 1), sub_by(convert(parts.exponent.real, WEFT_LIR_I32), 1));
}

expr weft_math_cosh(expr x) {
    expr half = half_exp(x);
    return add(half, divide(like(x, 0.25), half));
}

/* The difference cancels near 0, so sinh itself is fitted for |x| <= 1, within 2.4e-8. */
expr weft_math_sinh(expr x) {
    expr half = half_exp(x), z = mul(x, x);
    expr small = mul(x, POLYNOMIAL(z, 1, 0.166667163, 0.00833027344, 0.000203729534));
    expr large = sub(half, divide(like(x, 0.25), half));
    return copy_sign(choose(is_below(z, 1), small, large), x);
}

/* 1 - 2 / (e^2x + 1) cancels near 0, so tanh itself is fitted for |x| <= 0.625, within 9.5e-9. */
expr weft_math_tanh(expr x) {
    expr size = magnitude(x), z = mul(size, size);
    expr high = POLYNOMIAL(z, -0.333332807, 0.133314416, -0.0537396595, 0.0206388943, -0.00570475869);
    expr small = mul_add(mul(size, z), high, size);
    expr bounded = number_if(is_above(size, 10), 10, size);
    expr sum = add_by(exp_in_range(add(bounded, bounded)), 1);
    expr large = add_by(divide(like(x, -2), sum), 1);
    return weft_math_flip_sign(choose(is_above(size, 0.625), large, small), bits_of(x));
}
