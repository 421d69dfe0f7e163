/* `Math.pow` in float32, as 2^(b * log2 |a|).
 *
 * The logarithm needs about 32 bits for the result to be right to the last place, and for a power that a
 * float32 can hold to come out exact. It is carried in float64 where the target has that, and otherwise in
 * two float32s. */
#include "base/memory.h"
#include "math/float32.h"
#include "math/logarithm.h"
#include "math/notation.h"

/* With s = f / (2 + f), log2(1 + f) is 2 atanh(s) / ln 2. These coefficients of s^3, s^5 and so on are fitted
 * for |s| <= 0.1716, within 1.1e-11. */
static const double LOG2_TERMS[] = {2 / LN2, 0.961796701F, 0.577078819F, 0.411927283F, 0.336489797F};

/* These coefficients of r^0, r^1 and so on are fitted to 2^r for |r| <= 0.5, within 3.1e-9. */
static const double EXP2_TERMS[] = {
    1, LN2, 0.240226477F, 0.0555036254F, 0.00961850025F, 0.00133900123F, 0.000153293877F};

/* ---- In float64 ---- */

static expr wide_log2(expr x) {
    weft_binary_form form = weft_math_split_binary(x);
    expr f = convert(form.fraction, WEFT_LIR_F64), s = divide(f, add_by(f, 2));
    expr ratio = weft_math_polynomial(mul(s, s), LOG2_TERMS, WEFT_COUNT_OF(LOG2_TERMS));
    return mul_add(s, ratio, convert(form.exponent, WEFT_LIR_F64));
}

/* Returns 2^x as a float32. Adding the rounder leaves the biased whole part of x in the low bits of the sum.
 */
static expr narrow_exp2(expr x) {
    enum { BEYOND_FLOAT32 = 200, F64_BIAS = 1023, F64_FRACTION_BITS = 52 };
    static const double rounder = 0x1.8p52 + F64_BIAS;
    x = number_if(is_above(x, BEYOND_FLOAT32), BEYOND_FLOAT32, x);
    x = number_if(is_below(x, -BEYOND_FLOAT32), -BEYOND_FLOAT32, x);
    expr rounded = add_by(x, rounder);
    expr unscaled =
        weft_math_polynomial(sub(x, sub_by(rounded, rounder)), EXP2_TERMS, WEFT_COUNT_OF(EXP2_TERMS));
    expr result =
        convert(mul(unscaled, from_bits(shift_left(bits_of(rounded), F64_FRACTION_BITS))), WEFT_LIR_F32);
    return number_if(is_below(result, FLT_MIN), 0, result);
}

/* ---- In pairs of float32s ---- */

/* A number that is the sum of a head of 12 bits and a tail. */
typedef struct pair {
    expr head, tail;
} pair;

/* Returns the leading 12 bits. The product of two such heads, or of what they leave over, is exact. */
static expr head_of(expr x) {
    return from_bits(and_by(bits_of(x), ~0xfff));
}

static pair paired_log2(expr x) {
    static const double head_of_first_term = 2.8857421875, tail_of_first_term = -0.000352105708;
    weft_binary_form form = weft_math_split_binary(x);
    expr f = form.fraction, inverse = divide(like(f, 1), add_by(f, 2));
    expr s_head = head_of(mul(f, inverse)), f_head = head_of(f);
    expr residual = sub(sub(sub(f, mul_by(s_head, 2)), mul(s_head, f_head)), mul(s_head, sub(f, f_head)));
    expr s_tail = mul(residual, inverse), s = add(s_head, s_tail), z = mul(s, s);
    expr high = mul_add(mul(z, z), weft_math_polynomial(z, &LOG2_TERMS[3], 2),
                        weft_math_polynomial(z, &LOG2_TERMS[1], 2));
    expr first = mul_by(s_head, head_of_first_term);
    expr rest =
        mul_add(mul(s, z), high, add_multiple(mul_by(s_tail, LOG2_TERMS[0]), s_head, tail_of_first_term));
    expr head = head_of(add(add(form.exponent, first), rest));
    return (pair){head, add(add(sub(form.exponent, head), first), rest)};
}

/* Returns 2^(head + tail). The leading terms are summed exactly, so that only the last addition rounds by
 * much. */
static expr paired_exp2(expr head, expr tail) {
    expr coarse = mul_by(weft_math_round_product(add(head, tail), 2048).real, 1.0 / 2048);
    expr k = weft_math_round_product(coarse, 1).real;
    expr r_head = sub(coarse, k), r_tail = add(sub(head, coarse), tail);
    expr r = add(r_head, r_tail), z = mul(r, r);
    expr high = add_multiple(weft_math_polynomial(r, &EXP2_TERMS[4], 2), z, EXP2_TERMS[6]);
    high = mul_add(z, high, weft_math_polynomial(r, &EXP2_TERMS[2], 2));
    expr rest = mul_add(z, high, add_multiple(mul_by(r_tail, LN2_HEAD), r, LN2_TAIL));
    return weft_math_scale(add(add_by(mul_by(r_head, LN2_HEAD), 1), rest), convert(k, WEFT_LIR_I32));
}

static expr paired_power(expr size, expr exponent) {
    enum { BEYOND_FLOAT32 = 160 };
    pair log2 = paired_log2(size);
    expr exponent_head = head_of(exponent), head = mul(exponent_head, log2.head);
    expr result =
        paired_exp2(head, mul_add(exponent, log2.tail, mul(sub(exponent, exponent_head), log2.head)));
    return number_if(is_above(head, BEYOND_FLOAT32), INFINITY,
                     number_if(is_below(head, -BEYOND_FLOAT32), 0, result));
}

/* ---- Signs and special cases ---- */

/* An odd power keeps the sign of a, and a finite negative number has no fractional power. */
expr weft_math_finish_power(expr a, expr b, expr size) {
    expr of_whole = choose(is_whole(mul_by(b, 0.5)), size, copy_sign(size, a));
    bool is_double = weft_lir_element(a->type) == WEFT_LIR_F64;
    expr is_negative = is_double ? is_below(a, 0) : is_at_most(a, -least_positive(a));
    expr has_no_root = weft_lir_and(is_negative, is_above(a, -INFINITY));
    expr result = choose(is_whole(b), of_whole, number_if(has_no_root, NAN, size));
    return number_if(is_double ? is_exactly(b, 0) : is_below(magnitude(b), least_positive(b)), 1, result);
}

/* Gives NaN for a NaN operand, and for 1 to an infinite power. A shader's arithmetic cannot be left to do
 * that, since its compiler may take 0 times anything to be 0. */
static expr nan_if_undecided(expr a, expr b, expr size) {
    expr is_unit_to_infinity = weft_lir_and(is_exactly(magnitude(a), 1), is_exactly(magnitude(b), INFINITY));
    return number_if(weft_lir_or(weft_math_is_either_nan(a, b), is_unit_to_infinity), NAN, size);
}

/* In float64, 1 to an infinite power comes to 0 times infinity, which is NaN, as JavaScript wants. */
expr weft_math_pow(expr a, expr b) {
    expr size = weft_lir_target_of(a)->has_64_bits
                    ? narrow_exp2(mul(wide_log2(magnitude(a)), convert(b, WEFT_LIR_F64)))
                    : nan_if_undecided(a, b, paired_power(magnitude(a), b));
    return weft_math_finish_power(a, b, size);
}

/* A shader's `pow` is undefined for a base that is not positive. */
expr weft_math_fast_pow(expr a, expr b) {
    expr size = weft_lir_library(WEFT_OP_POW, magnitude(a), b);
    size = choose(is_exactly(a, 0), number_if(is_below(b, 0), INFINITY, like(a, 0)), size);
    return weft_math_finish_power(a, b, nan_if_undecided(a, b, size));
}
