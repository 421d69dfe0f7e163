/* The logarithms, and the inverse hyperbolic functions that are made from them. */
#include "math/float64/float64.h"

/* The number significand * 2^exponent, with the significand from 0.707 to 1.415. */
typedef struct binary_form {
    weft_pair significand;
    expr exponent;
} binary_form;

static binary_form split_binary(weft_pair x) {
    static const double bits_of_one = 0x3ffp52, bits_from_root_of_half_to_one = 0x96p44;
    expr normal = x.head, bias = like(x.head, 0x1p52 + F64_BIAS);
    if (!x.is_rough) {
        expr is_subnormal = is_below(x.head, DBL_MIN);
        normal = choose(is_subnormal, mul_by(x.head, 0x1p54), x.head);
        bias = number_if(is_subnormal, 0x1p52 + F64_BIAS + 54, bias);
    }
    expr stored =
        shift_right_unsigned(add_by(bits_of(normal), bits_from_root_of_half_to_one), F64_FRACTION_BITS);
    expr field = shift_left(stored, F64_FRACTION_BITS);
    weft_pair significand = pair_of(x, from_bits(add_by(sub(bits_of(normal), field), bits_of_one)));
    /* This takes two steps, since 2^-exponent may be too small to have a field of its own. */
    if (x.tail)
        significand.tail = mul(mul_by(x.tail, 0.5), from_bits(sub(like(field, 0x7ffp52), field)));
    return (binary_form){significand, sub(from_bits(weft_lir_with(WEFT_LIR_OR, stored, 0x433p52)), bias)};
}

/* Returns 2 atanh(s) = 2s + 2s^3 / 3 + ... The polynomial is for |s| <= 0.1716, within 2^-66. */
static weft_pair twice_atanh(weft_pair s, bool is_for_power) {
    weft_pair twice = pair_scale(s, like(s.head, 2)), square = weft_pair_multiply(s, s);
    expr z = is_for_power ? total(square) : square.head;
    expr rest = mul(z, SPLIT_POLYNOMIAL(z, 0.4, 0.2857142857142937, 0.22222222221653554, 0.18181818335921093,
                                        0.1538459490609143, 0.13334807761696937, 0.11706154215034448,
                                        0.11724037104235352));
    if (is_for_power) {
        weft_pair series = weft_pair_add_smaller(
            long_constant(s, 0x1.5555555555555p-1, 0x1.5555555555555p-55), pair_of(s, rest));
        return weft_pair_add_smaller(twice, weft_pair_multiply(weft_pair_multiply(square, s), series));
    }
    twice.tail = twice.tail ? mul_add(twice.tail, z, twice.tail) : NULL;
    return weft_pair_add_term(twice, mul(mul(s.head, z), add_by(rest, 2.0 / 3)));
}

weft_pair weft_math64_logarithm(weft_pair x, expr exponent, bool is_for_power) {
    binary_form form = split_binary(x);
    weft_pair m = form.significand, excess = pair_of(x, sub_by(m.head, 1));
    excess = m.tail ? weft_pair_add_term(excess, m.tail) : excess;
    weft_pair s = weft_pair_divide(excess, weft_pair_add_smaller(pair_like(x, 1), m));
    exponent = exponent ? add(exponent, form.exponent) : form.exponent;
    weft_pair sum =
        weft_pair_add_smaller(pair_of(x, mul_by(exponent, LN2_LONG_HEAD)), twice_atanh(s, is_for_power));
    sum = weft_pair_add_term(sum, mul_by(exponent, LN2_LONG_TAIL));
    expr special = number_if(is_exactly(x.head, 0), -INFINITY, number_if(is_below(x.head, 0), NAN, x.head));
    sum.head = choose(weft_lir_and(is_above(x.head, 0), is_below(x.head, INFINITY)), sum.head, special);
    return sum;
}

/* The logarithm's head is already the nearest float64 to the pair. */
static expr natural(weft_pair x, expr exponent) {
    return weft_math64_logarithm(x, exponent, false).head;
}

expr weft_math64_log(weft_pair x) {
    return natural(x, NULL);
}

expr weft_math64_log1p(weft_pair x) {
    return itself_if_tiny(x, 2, natural(weft_pair_add(pair_like(x, 1), x), NULL));
}

static expr in_other_base(weft_pair x, weft_pair factor) {
    weft_pair product = weft_pair_multiply(weft_math64_logarithm(x, NULL, false), factor);
    return choose(is_below(magnitude(product.head), INFINITY), total(product), product.head);
}

expr weft_math64_log2(weft_pair x) {
    return in_other_base(x, long_constant(x, 0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56));
}

expr weft_math64_log10(weft_pair x) {
    return in_other_base(x, long_constant(x, 0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57));
}

/* Returns ln(x + sqrt(square)), where `square` is x^2 + 1 or x^2 - 1. For a large x, whose square may
 * overflow, that is ln 2x. */
static expr log_of_sum_with_root(weft_pair x, weft_pair square) {
    expr is_large = is_above(x.head, 0x1p28);
    weft_pair sum = weft_pair_add(x, weft_pair_root(square));
    return natural(weft_pair_choose(is_large, x, sum), number_if(is_large, 1, like(x.head, 0)));
}

expr weft_math64_asinh(weft_pair x) {
    weft_pair square = weft_pair_add(weft_pair_multiply(x, x), pair_like(x, 1));
    return itself_if_tiny(x, 3, copy_sign(log_of_sum_with_root(pair_magnitude(x), square), x.head));
}

expr weft_math64_acosh(weft_pair x) {
    weft_pair square =
        weft_pair_multiply(pair_of(x, sub_by(x.head, 1)), weft_pair_add_smaller(x, pair_like(x, 1)));
    return number_if(is_below(x.head, 1), NAN, log_of_sum_with_root(x, square));
}

expr weft_math64_atanh(weft_pair x) {
    weft_pair size = pair_magnitude(x), one = pair_like(x, 1);
    weft_pair ratio =
        weft_pair_divide(weft_pair_add_smaller(one, size), weft_pair_add_smaller(one, pair_negate(size)));
    return itself_if_tiny(x, 3, copy_sign(mul_by(natural(ratio, NULL), 0.5), x.head));
}
