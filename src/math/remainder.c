/* Computes a float remainder from one division in the usual case, and by a call for a huge quotient. */
#include "math/remainder.h"

#include <stdlib.h>

#include "ir/range.h"
#include "math/float64/pair.h"

static expr at_least(expr a, expr b) {
    return weft_lir_binary(WEFT_LIR_LE, b, a);
}

/* This is long division in binary: the divisor is doubled up to the dividend, and halved back down. Every
 * step is exact. */
static expr long_remainder(expr a, expr b) {
    weft_lir_function *fn = a->function;
    const weft_lir_variable *multiple = weft_lir_new_variable(fn, a->type),
                            *rest = weft_lir_new_variable(fn, a->type);
    expr divisor = magnitude(b);
    expr has_answer = weft_lir_and(is_above(divisor, 0), is_below(magnitude(a), INFINITY));
    expr dividend = choose(has_answer, magnitude(a), like(a, NAN));
    weft_lir_set(multiple, divisor);
    weft_lir_set(rest, dividend);

    expr up = weft_lir_begin_loop(fn);
    expr highest = weft_lir_get(fn, multiple), doubled = add(highest, highest),
         fits = at_least(dividend, doubled);
    weft_lir_set(multiple, choose(fits, doubled, highest));
    weft_lir_branch_if(up, weft_lir_any(fits));
    weft_lir_end(up);

    expr down = weft_lir_begin_loop(fn);
    expr step = weft_lir_get(fn, multiple), before = weft_lir_get(fn, rest);
    expr after =
        choose(weft_lir_and(at_least(before, step), at_least(before, divisor)), sub(before, step), before);
    weft_lir_set(rest, after);
    weft_lir_set(multiple, mul_by(step, 0.5));
    weft_lir_branch_if(down, weft_lir_any(at_least(after, divisor)));
    weft_lir_end(down);
    return copy_sign(weft_lir_get(fn, rest), a);
}

/* Returns `a - whole * b`. Without FMA it is worked out in float64, which holds a product of float32s
 * exactly. */
static expr take_away(expr a, expr whole, expr b) {
    if (weft_lir_target_of(a)->has_fma)
        return weft_lir_fma(negate(whole), b, a);
    expr product = mul(convert(whole, WEFT_LIR_F64), convert(b, WEFT_LIR_F64));
    return convert(sub(convert(a, WEFT_LIR_F64), product), a->type);
}

bool weft_is_power_of_two(const weft_lir_value *value) {
    int exponent = 0;
    return value->op == WEFT_LIR_CONST && frexp(value->detail.real, &exponent) == 0.5 && abs(exponent) < 100;
}

static expr is_below_or_nan(expr x, double limit) {
    return weft_lir_not(at_least(x, like(x, limit)));
}

static expr with_sign_and_in_range(expr rest, expr divisor, expr a) {
    return copy_sign(choose(is_below(rest, 0), add(rest, divisor), rest), a);
}

/* Native code has C's `fmod`. NVIDIA's remainder instruction is not exact. */
static expr any_remainder(expr a, expr b) {
    return weft_lir_target_of(a)->library == WEFT_LIBM ? weft_lir_library(WEFT_OP_REM, a, b)
                                                       : long_remainder(a, b);
}

static bool needs_pair(expr a) {
    return weft_lir_element(a->type) == WEFT_LIR_F64 && !weft_lir_target_of(a)->has_fma;
}

/* Without FMA, a pair still holds the exact product of a quotient and a divisor of up to 48 bits, as in
 * `r * r % 1000000007`. */
static expr hard_remainder(const expr *operands, const void *context) {
    (void)context;
    expr a = operands[0], b = operands[1];
    if (!needs_pair(a))
        return any_remainder(a, b);
    expr dividend = magnitude(a), divisor = magnitude(b), whole = truncated(divide(dividend, divisor));
    expr is_ordinary = weft_lir_and(is_whole(divisor), is_below(divisor, 0x1p48));
    weft_lir_paths paths = weft_lir_begin_fast_path(
        weft_lir_all(weft_lir_and(is_ordinary, is_below_or_nan(whole, WEFT_EXACT_IN_F64))));
    weft_pair product = weft_pair_multiply((weft_pair){.head = whole}, (weft_pair){.head = divisor});
    expr rest = with_sign_and_in_range(sub(sub(dividend, product.head), product.tail), divisor, a);
    weft_lir_begin_slow_path(&paths, &rest, 1);
    rest = any_remainder(a, b);
    weft_lir_join_paths(&paths, &rest);
    return rest;
}

/* While the quotient is a whole number that the type can hold, rounding makes it at most 1 too large, and
 * what is left after taking that many divisors away is exact. A NaN quotient gives NaN, as it should. With a
 * power of two, no step rounds at all. */
expr weft_math_remainder(expr a, expr b) {
    if (weft_is_power_of_two(b) && b->detail.real >= 1)
        return copy_sign(sub(a, mul(truncated(mul_by(a, 1 / b->detail.real)), b)), a);
    bool is_double = weft_lir_element(a->type) == WEFT_LIR_F64;
    double limit = is_double ? WEFT_EXACT_IN_F64 : WEFT_EXACT_IN_F32;
    expr dividend = magnitude(a), divisor = magnitude(b), whole = truncated(divide(dividend, divisor));
    expr is_easy = weft_lir_and(is_below_or_nan(whole, limit), weft_lir_with(WEFT_LIR_NE, divisor, INFINITY));
    /* Without FMA, a float64 product is exact only if its factors are whole and it is small enough. */
    if (needs_pair(a))
        is_easy = weft_lir_and(
            is_easy, weft_lir_and(is_whole(divisor), is_below_or_nan(add(dividend, divisor), limit)));

    weft_lir_paths paths = weft_lir_begin_fast_path(weft_lir_all(is_easy));
    expr rest = with_sign_and_in_range(take_away(dividend, whole, divisor), divisor, a);
    weft_lir_begin_slow_path(&paths, &rest, 1);
    rest = weft_lir_outline("fmod", WEFT_LIR_PURE, (expr[]){a, b}, 2, hard_remainder, NULL);
    weft_lir_join_paths(&paths, &rest);
    return rest;
}
