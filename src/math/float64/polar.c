/* The angle and the length of a point in the plane: the inverse trigonometric functions, and `hypot`. */
#include "math/float64/float64.h"

/* The polynomial is for |t| <= tan(pi / 8), within 2^-58. */
static weft_pair arctangent_of(weft_pair t) {
    expr z = mul(t.head, t.head);
    expr series = mul_add(z,
                          SPLIT_POLYNOMIAL(z, 0.19999999999999804, -0.14285714285659748, 0.11111111105147764,
                                           -0.09090908753118594, 0.07692296363979952, -0.066664246872465,
                                           0.05878926715756726, -0.052304374642516874, 0.045515165635903104,
                                           -0.0345685906686069, 0.01628357235648259),
                          like(z, -0.3333333333333333));
    t.tail = t.tail ? mul(t.tail, POLYNOMIAL(z, 1, -0.9)) : NULL;
    return weft_pair_add_term(t, mul(mul(t.head, z), series));
}

/* Returns the angle of a point whose coordinates are finite, not negative and not both 0. Where
 * `is_mirrored`, which may be NULL, the point is taken to have -x. The angle is a number of eighth turns plus
 * or minus a small arctangent. */
static expr angle_of(weft_pair y, weft_pair x, expr is_mirrored) {
    expr is_steep = less(x.head, y.head);
    weft_pair low = weft_pair_choose(is_steep, x, y), high = weft_pair_choose(is_steep, y, x);
    expr is_diagonal = less(mul_by(high.head, M_SQRT2 - 1), low.head);
    weft_pair ratio =
        weft_pair_divide(weft_pair_choose(is_diagonal, weft_pair_add_smaller(pair_negate(high), low), low),
                         weft_pair_choose(is_diagonal, weft_pair_add_smaller(high, low), high));
    expr eighths = number_if(is_diagonal, 1, number_if(is_steep, 2, like(x.head, 0)));
    expr sign = number_if(is_steep, -1, like(x.head, 1));
    if (is_mirrored) {
        eighths = choose(is_mirrored, sub(like(eighths, 4), eighths), eighths);
        sign = choose(is_mirrored, negate(sign), sign);
    }
    /* The head of pi / 4 ends in three zero bits, so its product is exact. */
    weft_pair base = pair_scale(long_constant(x, M_PI_4, 0x1.1a62633145c07p-55), eighths);
    return total(weft_pair_add_smaller(base, pair_scale(arctangent_of(ratio), sign)));
}

/* Returns sqrt(1 - x^2). */
static weft_pair other_side(weft_pair x) {
    weft_pair one = pair_like(x, 1);
    return weft_pair_root(
        weft_pair_multiply(weft_pair_add_smaller(one, pair_negate(x)), weft_pair_add_smaller(one, x)));
}

expr weft_math64_asin(weft_pair x) {
    return copy_sign(angle_of(pair_magnitude(x), other_side(x), NULL), x.head);
}

expr weft_math64_acos(weft_pair x) {
    return angle_of(other_side(x), pair_magnitude(x), is_below(x.head, 0));
}

expr weft_math64_atan(weft_pair x) {
    expr size = number_if(is_above(magnitude(x.head), 0x1p100), 0x1p100, magnitude(x.head));
    return copy_sign(angle_of(pair_of(x, size), pair_like(x, 1), NULL), x.head);
}

static expr is_infinite(expr size) {
    return is_exactly(size, INFINITY);
}

/* The operands are scaled so that no step of the division overflows or underflows. Beside an infinite
 * operand, which becomes 1, a finite one becomes 0. */
expr weft_math64_atan2(weft_pair a, weft_pair b) {
    expr y = magnitude(a.head), x = magnitude(b.head), size = add(y, x);
    expr factor = a.is_rough ? like(y, 1) : number_if(is_above(size, 0x1p512), 0x1p-256, like(y, 0x1p400));
    factor = number_if(weft_lir_or(is_infinite(y), is_infinite(x)), 0, factor);
    y = number_if(is_infinite(y), 1, mul(y, factor));
    x = number_if(weft_lir_or(is_infinite(x), is_exactly(size, 0)), 1, mul(x, factor));
    return copy_sign(angle_of(pair_of(a, y), pair_of(a, x), is_below(copy_sign(like(x, 1), b.head), 0)),
                     a.head);
}

expr weft_math64_hypot(weft_pair a, weft_pair b) {
    expr y = magnitude(a.head), x = magnitude(b.head), size = add(y, x);
    expr is_large = is_above(size, 0x1p500), is_small = is_below(size, 0x1p-400);
    if (!a.is_rough) {
        expr factor = number_if(is_large, 0x1p-600, number_if(is_small, 0x1p600, like(x, 1)));
        a = pair_scale(a, factor);
        b = pair_scale(b, factor);
    }
    expr length = total(weft_pair_root(weft_pair_add(weft_pair_multiply(a, a), weft_pair_multiply(b, b))));
    if (!a.is_rough)
        length = mul(length, number_if(is_large, 0x1p600, number_if(is_small, 0x1p-600, like(x, 1))));
    return number_if(weft_lir_or(is_infinite(y), is_infinite(x)), INFINITY, length);
}
