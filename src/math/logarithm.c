/* The logarithms and the inverse hyperbolic functions in float32: log, log2, log10, log1p, asinh, acosh and
 * atanh. */
#include "math/logarithm.h"

#include "math/float32.h"
#include "math/notation.h"

weft_binary_form weft_math_split_binary(expr x) {
    enum { ROOT_OF_HALF = 0x3f3504f3 };
    bool may_be_subnormal = weft_lir_target_of(x)->keeps_subnormals;
    expr is_tiny = is_below(x, FLT_MIN),
         normal = may_be_subnormal ? choose(is_tiny, mul_by(x, 0x1p24), x) : x;
    expr offset = sub_by(bits_of(normal), ROOT_OF_HALF);
    expr significand = from_bits(add_by(and_by(offset, F32_FRACTION_MASK), ROOT_OF_HALF));
    expr exponent = convert(shift_right(offset, F32_FRACTION_BITS), WEFT_LIR_F32);
    if (may_be_subnormal)
        exponent = sub(exponent, number_if(is_tiny, 24, like(x, 0)));
    exponent = choose(is_below(x, INFINITY), exponent, x);
    return (weft_binary_form){sub_by(significand, 1),
                              number_if(is_below(x, least_positive(x)), -INFINITY, exponent)};
}

/* ln(1 + f) - f = s * factor */
typedef struct log_excess {
    expr s, factor;
} log_excess;

/* ln(1 + f) is 2 atanh(s), which is fitted for |s| <= 0.1716, within 8.1e-10. */
static log_excess find_excess(expr f) {
    expr s = divide(f, add_by(f, 2)), z = mul(s, s);
    return (log_excess){s, mul_sub(z, POLYNOMIAL(z, 0.666667759, 0.399775833, 0.298708439), f)};
}

static expr nan_if_negative(expr x, expr result) {
    return number_if(is_at_most(x, -least_positive(x)), NAN, result);
}

/* Returns ln(x) + addend, for an addend that is too small to survive being added later. It may be NULL. */
static expr log_plus(expr x, expr addend) {
    weft_binary_form form = weft_math_split_binary(x);
    log_excess excess = find_excess(form.fraction);
    expr least = mul_by(form.exponent, LN2_TAIL);
    expr tail = mul_add(excess.s, excess.factor, addend ? add(least, addend) : least);
    return nan_if_negative(x, add_multiple(add(form.fraction, tail), form.exponent, LN2_HEAD));
}

expr weft_math_log(expr x) {
    return log_plus(x, NULL);
}

expr weft_math_log2(expr x) {
    weft_binary_form form = weft_math_split_binary(x);
    log_excess excess = find_excess(form.fraction);
    expr tail = add_multiple(mul_by(mul(excess.s, excess.factor), 1.44269504), form.fraction, 0.442695041);
    return nan_if_negative(x, add(form.exponent, add(form.fraction, tail)));
}

/* log10(2) is in two parts, so that powers of ten give whole numbers. */
expr weft_math_log10(expr x) {
    weft_binary_form form = weft_math_split_binary(x);
    log_excess excess = find_excess(form.fraction);
    expr natural = mul_add(excess.s, excess.factor, form.fraction);
    expr tail = add_multiple(mul_by(form.exponent, 4.60503907e-6), natural, 0.434294482);
    return nan_if_negative(x, add_multiple(tail, form.exponent, 0.301025390625));
}

/* This adds back what rounding took from 1 + x. Taking the sum's magnitude stops a compiler from cancelling
 * the ones. */
expr weft_math_log1p(expr x) {
    expr sum = add_by(x, 1);
    expr lost = divide(sub(x, sub_by(magnitude(sum), 1)), sum);
    expr is_finite = weft_lir_and(is_above(sum, FLT_MIN), is_below(sum, INFINITY));
    return choose(is_below(magnitude(x), 1e-9), x, log_plus(sum, choose(is_finite, lost, like(x, 0))));
}

/* Returns log1p(usual), or ln(2 * size) where the size is so large that its square would overflow. */
static expr log1p_or_doubled(expr size, expr usual) {
    expr is_huge = is_above(size, 1e9);
    expr result = weft_math_log1p(choose(is_huge, size, usual));
    return choose(is_huge, add_by(result, LN2), result);
}

expr weft_math_asinh(expr x) {
    expr size = magnitude(x), square = mul(size, size);
    expr rise = divide(square, add_by(square_root(add_by(square, 1)), 1));
    return copy_sign(log1p_or_doubled(size, add(size, rise)), x);
}

expr weft_math_acosh(expr x) {
    expr above = sub_by(x, 1);
    expr root = square_root(mul_add(above, above, mul_by(above, 2)));
    return number_if(is_below(x, 1), NAN, log1p_or_doubled(above, add(above, root)));
}

expr weft_math_atanh(expr x) {
    expr size = magnitude(x);
    expr result = mul_by(weft_math_log1p(divide(mul_by(size, 2), sub(like(x, 1), size))), 0.5);
    return number_if(is_above(size, 1), NAN, copy_sign(result, x));
}
