/* The trigonometric functions and their inverses in float32: sin, cos, tan, asin, acos, atan and atan2. */
#include "math/angle_reduction.h"
#include "math/float32.h"
#include "math/notation.h"

/* The tail is what rounding to float32 takes from pi / 2. */
static const double HALF_PI = M_PI_2, HALF_PI_TAIL = -4.37113883e-8;

/* Returns `x + x^3 * high`, which is the form of every odd function here. `z` is the square of x. */
static expr odd_series(expr x, expr z, expr high) {
    return mul_add(mul(x, z), high, x);
}

static expr is_even(expr quarters) {
    return is_exactly(and_by(quarters, 1), 0);
}

/* The polynomials are fitted for |r| <= 0.786: the sine within 4e-9, and the cosine within 1.2e-10. */
static expr sine_of_reduced(expr r, expr quarters) {
    expr z = mul(r, r);
    expr sine = odd_series(r, z, POLYNOMIAL(z, -0.166666552, 0.00833218824, -0.000195180837));
    expr cosine = POLYNOMIAL(z, 1, -0.5, 0.0416666456, -0.00138873106, 2.44325456e-5);
    return weft_math_flip_sign(choose(is_even(quarters), sine, cosine), shift_left(quarters, 30));
}

static expr finish_sine_or_cosine(weft_op op, expr x, weft_reduced_angle reduced) {
    if (op == WEFT_OP_COS)
        return sine_of_reduced(reduced.rest, add_by(reduced.quarters, 1));
    return weft_math_flip_sign(sine_of_reduced(reduced.rest, reduced.quarters), bits_of(x));
}

/* In native code, a lane with a huge angle takes the C library's answer, since a call is less code to
 * compile. */
static expr sine_or_cosine(weft_op op, expr x) {
    expr angle = magnitude(x);
    if (weft_lir_target_of(x)->library != WEFT_LIBM)
        return finish_sine_or_cosine(op, x, weft_math_reduce_angle(angle));
    expr result = finish_sine_or_cosine(op, x, weft_math_reduce_moderate_angle(angle));
    return weft_math_or_library(weft_math_is_moderate_angle(angle), result, op, x);
}

expr weft_math_sin(expr x) {
    return sine_or_cosine(WEFT_OP_SIN, x);
}

expr weft_math_cos(expr x) {
    return sine_or_cosine(WEFT_OP_COS, x);
}

/* The polynomial is fitted to tan for |r| <= 0.786, within 1.8e-8. */
expr weft_math_tan(expr x) {
    weft_reduced_angle reduced = weft_math_reduce_angle(magnitude(x));
    expr z = mul(reduced.rest, reduced.rest);
    expr high =
        POLYNOMIAL(z, 0.333331555, 0.133388385, 0.0534078106, 0.0244431403, 0.0030982499, 0.00939864293);
    expr tangent = odd_series(reduced.rest, z, high);
    return weft_math_flip_sign(choose(is_even(reduced.quarters), tangent, divide(like(x, -1), tangent)),
                               bits_of(x));
}

/* Returns pi / 2 - angle. */
static expr complement(expr angle) {
    return sub(like(angle, HALF_PI), sub_by(angle, HALF_PI_TAIL));
}

/* Returns asin(size) up to a half, and acos(size) / 2 above that. The polynomial is fitted to asin for s <=
 * 0.5, within 4.9e-9. */
static expr folded_arcsine(expr size) {
    expr is_large = is_above(size, 0.5);
    expr z = choose(is_large, add_multiple(like(size, 0.5), size, -0.5), mul(size, size));
    expr high = POLYNOMIAL(z, 0.166667521, 0.074953109, 0.0454688668, 0.0241864659, 0.0421551056);
    return number_if(is_above(size, 1), NAN, odd_series(choose(is_large, square_root(z), size), z, high));
}

expr weft_math_asin(expr x) {
    expr angle = folded_arcsine(magnitude(x));
    return copy_sign(choose(is_above(magnitude(x), 0.5), complement(mul_by(angle, 2)), angle), x);
}

expr weft_math_acos(expr x) {
    expr angle = weft_math_flip_sign(folded_arcsine(magnitude(x)), bits_of(x));
    expr half = choose(is_below(x, 0), add_by(add_by(angle, HALF_PI_TAIL), HALF_PI), angle);
    return choose(is_above(magnitude(x), 0.5), mul_by(half, 2), complement(angle));
}

/* The polynomial is fitted to atan for 0 <= t <= 1, within 1.7e-8. */
static expr small_arctangent(expr t) {
    expr z = mul(t, t);
    return odd_series(t, z,
                      POLYNOMIAL(z, -0.333331525, 0.199937701, -0.142110452, 0.106660031, -0.0755228102,
                                 0.0432133861, -0.0163692795, 0.00292112562));
}

expr weft_math_atan(expr x) {
    expr size = magnitude(x), is_steep = is_above(size, 1);
    expr angle = small_arctangent(choose(is_steep, divide(like(x, 1), size), size));
    return copy_sign(choose(is_steep, complement(angle), angle), x);
}

/* A shader may divide by multiplying with a reciprocal, which underflows for a divisor above 2^126. */
static expr slope_of(expr low, expr high) {
    if (!weft_lir_target_of(high)->may_regroup)
        return divide(low, high);
    expr scale = number_if(is_above(high, 0x1p126), 0.25, like(high, 1));
    return divide(mul(low, scale), mul(high, scale));
}

/* Returns the angle of the point (b, a). Two zeros count as a slope of 0, and two infinities as a slope of 1.
 */
expr weft_math_atan2(expr a, expr b) {
    expr rise = magnitude(a), run = magnitude(b);
    expr is_steep = less(run, rise), is_left = is_below(bits_of(b), 0);
    expr low = choose(is_steep, run, rise), high = choose(is_steep, rise, run);
    expr angle = small_arctangent(
        number_if(is_exactly(high, 0), 0, number_if(equal(low, high), 1, slope_of(low, high))));
    expr quarters = number_if(is_steep, 1, number_if(is_left, 2, like(a, 0)));
    angle = add_multiple(choose(equal(is_steep, is_left), angle, negate(angle)), quarters, HALF_PI_TAIL);
    return number_if(weft_math_is_either_nan(a, b), NAN,
                     copy_sign(add_multiple(angle, quarters, HALF_PI), a));
}
