/* The exponential and what is made from it: the hyperbolic functions, powers and cube roots. */
#include "math/float32.h"
#include "math/float64/float64.h"

/* The number 2^exponent * (1 + growth), where `exponent` is whole. */
typedef struct exponential {
    weft_pair growth;
    expr exponent;
} exponential;

/* NaN passes through both of these. */
static expr at_most(expr x, double limit) {
    return number_if(is_above(x, limit), limit, x);
}

static expr at_least(expr x, double limit) {
    return number_if(is_below(x, limit), limit, x);
}

/* The exponent is a whole number from -1022 to 1023. */
static expr power_of_two(expr exponent) {
    return from_bits(shift_left(bits_of(add_by(exponent, F64_ROUNDER + F64_BIAS)), F64_FRACTION_BITS));
}

static expr round_product(expr x, double factor) {
    return sub_by(add_multiple(like(x, F64_ROUNDER), x, factor), F64_ROUNDER);
}

/* Returns x * 2^exponent, which may overflow or be subnormal. */
static expr scale(weft_pair x, expr exponent) {
    if (x.is_rough)
        return mul(x.head, power_of_two(exponent));
    expr half = round_product(exponent, 0.5);
    return mul(mul(total(x), power_of_two(half)), power_of_two(sub(exponent, half)));
}

/* Past this, the exponential is 0 or infinite in the precision of the result. */
static double limit_for(weft_pair x) {
    return x.is_rough ? 120 : 750;
}

/* Returns e^x, for an x within the limit. The polynomial is for |r| <= ln 2 / 2, within 2^-58. */
static exponential exponential_of(weft_pair x) {
    expr exponent = round_product(x.head, M_LOG2E);
    weft_pair r =
        weft_pair_add_term((weft_pair){add_multiple(x.head, exponent, -LN2_LONG_HEAD), x.tail, x.is_rough},
                           mul_by(exponent, -LN2_LONG_TAIL));
    weft_pair square = weft_pair_multiply(r, r);
    expr series = SPLIT_POLYNOMIAL(r.head, 0.16666666666666669, 0.041666666666666664, 0.008333333333330055,
                                   0.0013888888888886548, 0.00019841269863088255, 2.4801587317169235e-05,
                                   2.7557268406190795e-06, 2.7557282931125736e-07, 2.51004110820149e-08,
                                   2.091125490208877e-09);
    weft_pair leading = weft_pair_add_smaller(r, pair_scale(square, like(x.head, 0.5)));
    return (exponential){weft_pair_add_term(leading, mul(mul(square.head, r.head), series)), exponent};
}

static weft_pair significand_of(exponential e) {
    return weft_pair_add_smaller(pair_like(e.growth, 1), e.growth);
}

/* This also takes an operand with a tail, which is dropped where the head is past the limit. */
expr weft_math64_exp(weft_pair x) {
    double limit = limit_for(x);
    x.tail = x.tail ? choose(is_below(magnitude(x.head), limit), x.tail, like(x.head, 0)) : NULL;
    x.head = at_least(at_most(x.head, limit), -limit);
    exponential e = exponential_of(x);
    return scale(significand_of(e), e.exponent);
}

/* Returns 2^-exponent, or something as negligible beside 1. */
static weft_pair reciprocal_power(weft_pair model, expr exponent) {
    return pair_of(model, power_of_two(negate(at_most(exponent, 200))));
}

expr weft_math64_expm1(weft_pair x) {
    exponential e = exponential_of(pair_of(x, at_least(at_most(x.head, limit_for(x)), -50)));
    weft_pair offset = weft_pair_add(pair_like(x, 1), pair_negate(reciprocal_power(x, e.exponent)));
    return itself_if_tiny(x, 2, scale(weft_pair_add_smaller(offset, e.growth), e.exponent));
}

/* Returns (e^|x| + sign * e^-|x|) / 2. */
static expr hyperbolic(weft_pair x, double sign) {
    exponential e = exponential_of(pair_of(x, at_most(magnitude(x.head), limit_for(x))));
    weft_pair rising = significand_of(e);
    weft_pair falling = weft_pair_divide(reciprocal_power(x, add(e.exponent, e.exponent)), rising);
    return scale(weft_pair_add_smaller(rising, sign < 0 ? pair_negate(falling) : falling),
                 sub_by(e.exponent, 1));
}

expr weft_math64_cosh(weft_pair x) {
    return hyperbolic(x, 1);
}

expr weft_math64_sinh(weft_pair x) {
    return itself_if_tiny(x, 3, copy_sign(hyperbolic(x, -1), x.head));
}

expr weft_math64_tanh(weft_pair x) {
    exponential e = exponential_of(pair_of(x, at_most(mul_by(magnitude(x.head), 2), 50)));
    weft_pair rising = significand_of(e), one = reciprocal_power(x, e.exponent);
    weft_pair ratio =
        weft_pair_divide(weft_pair_add_smaller(rising, pair_negate(one)), weft_pair_add_smaller(rising, one));
    return itself_if_tiny(x, 3, copy_sign(total(ratio), x.head));
}

/* The logarithm's zeros and infinities give JavaScript's special cases, such as NaN for 1 to an infinite
 * power. */
expr weft_math64_pow(weft_pair a, weft_pair b) {
    expr size = weft_math64_exp(weft_pair_multiply(weft_math64_logarithm(pair_magnitude(a), NULL, true), b));
    return weft_math_finish_power(a.head, b.head, size);
}

expr weft_math64_cbrt(weft_pair x) {
    weft_pair third = long_constant(x, 0x1.5555555555555p-2, 0x1.5555555555555p-56);
    return copy_sign(
        weft_math64_exp(weft_pair_multiply(weft_math64_logarithm(pair_magnitude(x), NULL, false), third)),
        x.head);
}
