/* The sine, the cosine and the tangent. An angle of up to 2^30 is reduced by Cody and Waite's method, and a
 * larger one is left to the C library. */
#include "math/float64/float64.h"

/* The angle `quarters` * pi / 2 + `rest`. Only the low bits of the i64 `quarters` mean anything. */
typedef struct reduced_angle {
    weft_pair rest;
    expr quarters;
} reduced_angle;

/* Each part of pi / 2 but the last has 23 bits, so that its product is exact. So are the first two
 * differences. */
static reduced_angle reduce(weft_pair angle) {
    expr rounded = add_multiple(like(angle.head, F64_ROUNDER), angle.head, M_2_PI),
         count = sub_by(rounded, F64_ROUNDER);
    weft_pair rest =
        pair_of(angle, add_multiple(add_multiple(angle.head, count, -0x1.921fb4p0), count, -0x1.4442dp-24));
    rest = weft_pair_add(rest, pair_of(angle, mul_by(count, -0x1.846988p-48)));
    rest = weft_pair_add(rest, pair_of(angle, mul_by(count, -0x1.8cc518p-72)));
    return (reduced_angle){weft_pair_add_term(rest, mul_by(count, 0x1.fc8f8cbb5bf6cp-97)), bits_of(rounded)};
}

/* The polynomials of these two are for |r| <= pi / 4, within 2^-57 and 2^-60. */
static weft_pair sine_of(weft_pair r) {
    expr z = mul(r.head, r.head);
    expr series = POLYNOMIAL(z, -0.16666666666666666, 0.008333333333333331, -0.0001984126984126506,
                             2.755731921933466e-06, -2.505210623088241e-08, 1.6058531370931902e-10,
                             -7.586682497157786e-13);
    r.tail = r.tail ? mul(r.tail, POLYNOMIAL(z, 1, -0.5)) : NULL;
    return weft_pair_add_term(r, mul(mul(r.head, z), series));
}

static weft_pair cosine_of(weft_pair r) {
    weft_pair square = weft_pair_multiply(r, r);
    expr z = square.head;
    expr series = POLYNOMIAL(z, 0.041666666666666664, -0.0013888888888887395, 2.480158729876295e-05,
                             -2.755731727031051e-07, 2.087614597263508e-09, -1.1382611119025631e-11);
    return weft_pair_add_term(weft_pair_add_smaller(pair_like(r, 1), pair_scale(square, like(z, -0.5))),
                              mul(mul(z, z), series));
}

/* Negates `x` where the bit with this index is set in `bits`. */
static expr flip_sign(expr x, expr bits, int index) {
    return from_bits(
        weft_lir_binary(WEFT_LIR_XOR, bits_of(x), and_by(shift_left(bits, 63 - index), -0x1p63)));
}

static expr of_moderate_angle(weft_op op, weft_pair x) {
    reduced_angle angle = reduce(x);
    weft_pair sine = sine_of(angle.rest), cosine = cosine_of(angle.rest);
    expr quarters = op == WEFT_OP_COS ? add_by(angle.quarters, 1) : angle.quarters;
    expr is_even = is_exactly(and_by(quarters, 1), 0);
    weft_pair first = weft_pair_choose(is_even, sine, cosine);
    expr result =
        op == WEFT_OP_TAN
            ? flip_sign(total(weft_pair_divide(first, weft_pair_choose(is_even, cosine, sine))), quarters, 0)
            : flip_sign(first.head, quarters, 1);
    return op == WEFT_OP_COS ? result : itself_if_tiny(x, 3, result);
}

static expr of_any_angle(weft_op op, weft_pair x) {
    expr is_moderate = weft_lir_not(is_above(magnitude(x.head), 0x1p30));
    return weft_math_or_library(is_moderate, of_moderate_angle(op, x), op, x.head);
}

expr weft_math64_sin(weft_pair x) {
    return of_any_angle(WEFT_OP_SIN, x);
}

expr weft_math64_cos(weft_pair x) {
    return of_any_angle(WEFT_OP_COS, x);
}

expr weft_math64_tan(weft_pair x) {
    return of_any_angle(WEFT_OP_TAN, x);
}
