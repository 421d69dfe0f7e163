/* Short names for building LIR, so that the formulas in this folder read as formulas.
 *
 * Each helper works alike on scalars and vectors. A name that ends in `_by` takes a literal as its second
 * operand. Nothing here is fused unless it says so. */
#ifndef WEFT_MATH_NOTATION_H
#define WEFT_MATH_NOTATION_H

#include <float.h>
#include <math.h>

#include "lir/builder.h"

typedef weft_lir_value *expr;

enum { F32_FRACTION_BITS = 23, F32_FRACTION_MASK = (1 << F32_FRACTION_BITS) - 1, F32_BIAS = 127 };

/* ---- Arithmetic ---- */

static inline expr like(expr model, double number) {
    return weft_lir_like(model, number);
}

static inline expr add(expr a, expr b) {
    return weft_lir_add(a, b);
}

static inline expr sub(expr a, expr b) {
    return weft_lir_sub(a, b);
}

static inline expr mul(expr a, expr b) {
    return weft_lir_mul(a, b);
}

static inline expr divide(expr a, expr b) {
    return weft_lir_binary(WEFT_LIR_DIV, a, b);
}

static inline expr add_by(expr a, double b) {
    return weft_lir_with(WEFT_LIR_ADD, a, b);
}

static inline expr sub_by(expr a, double b) {
    return weft_lir_with(WEFT_LIR_SUB, a, b);
}

static inline expr mul_by(expr a, double b) {
    return weft_lir_with(WEFT_LIR_MUL, a, b);
}

static inline expr negate(expr a) {
    return weft_lir_unary(WEFT_LIR_NEG, a);
}

static inline expr magnitude(expr a) {
    return weft_lir_unary(WEFT_LIR_ABS, a);
}

static inline expr square_root(expr a) {
    return weft_lir_unary(WEFT_LIR_SQRT, a);
}

static inline expr truncated(expr a) {
    return weft_lir_unary(WEFT_LIR_TRUNC, a);
}

/* Returns `a * b + c`, fused if the target can. */
static inline expr mul_add(expr a, expr b, expr c) {
    return weft_lir_target_of(a)->has_fma ? weft_lir_fma(a, b, c) : add(mul(a, b), c);
}

/* Returns `a * b - c`, fused if the target can. */
static inline expr mul_sub(expr a, expr b, expr c) {
    return weft_lir_target_of(a)->has_fma ? weft_lir_fma(a, b, negate(c)) : sub(mul(a, b), c);
}

/* Returns `sum + x * factor`, fused if the target can. */
static inline expr add_multiple(expr sum, expr x, double factor) {
    return mul_add(x, like(x, factor), sum);
}

/* Evaluates a polynomial by Horner's rule. The coefficients begin with the constant term. */
#define POLYNOMIAL(x, ...)                                 \
    weft_math_polynomial(x, (const double[]){__VA_ARGS__}, \
                         sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
expr weft_math_polynomial(expr x, const double *coefficients, size_t count);

/* Evaluates the even and the odd terms apart, which halves the latency of a long polynomial. */
#define SPLIT_POLYNOMIAL(x, ...)                                 \
    weft_math_split_polynomial(x, (const double[]){__VA_ARGS__}, \
                               sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
expr weft_math_split_polynomial(expr x, const double *coefficients, size_t count);

/* Returns `own` in the lanes where that is right, and in the rare others what the target's library gives for
 * `x`. */
expr weft_math_or_library(expr is_right, expr own, weft_op op, expr x);

/* ---- Comparisons and choices ---- */

static inline expr less(expr a, expr b) {
    return weft_lir_binary(WEFT_LIR_LT, a, b);
}

static inline expr equal(expr a, expr b) {
    return weft_lir_binary(WEFT_LIR_EQ, a, b);
}

static inline expr is_below(expr a, double limit) {
    return weft_lir_with(WEFT_LIR_LT, a, limit);
}

static inline expr is_at_most(expr a, double limit) {
    return weft_lir_with(WEFT_LIR_LE, a, limit);
}

static inline expr is_above(expr a, double limit) {
    return less(like(a, limit), a);
}

static inline expr is_exactly(expr a, double number) {
    return weft_lir_with(WEFT_LIR_EQ, a, number);
}

static inline expr is_whole(expr a) {
    return equal(truncated(a), a);
}

static inline expr choose(expr condition, expr yes, expr no) {
    return weft_lir_select(condition, yes, no);
}

static inline expr number_if(expr condition, double yes, expr no) {
    return choose(condition, like(no, yes), no);
}

/* ---- Bits ---- */

static inline expr convert(expr a, weft_lir_type element) {
    return weft_lir_convert(a, element);
}

static inline expr bits_of(expr a) {
    return weft_lir_cast(WEFT_LIR_BITCAST, a,
                         weft_lir_element(a->type) == WEFT_LIR_F32 ? WEFT_LIR_I32 : WEFT_LIR_I64);
}

static inline expr from_bits(expr a) {
    return weft_lir_cast(WEFT_LIR_BITCAST, a,
                         weft_lir_element(a->type) == WEFT_LIR_I32 ? WEFT_LIR_F32 : WEFT_LIR_F64);
}

static inline expr and_by(expr a, double mask) {
    return weft_lir_with(WEFT_LIR_AND, a, mask);
}

static inline expr shift_left(expr a, int count) {
    return weft_lir_with(WEFT_LIR_SHL, a, count);
}

static inline expr shift_right(expr a, int count) {
    return weft_lir_with(WEFT_LIR_SHR, a, count);
}

static inline expr shift_right_unsigned(expr a, int count) {
    return weft_lir_with(WEFT_LIR_USHR, a, count);
}

static inline expr copy_sign(expr size, expr sign) {
    return weft_lir_binary(WEFT_LIR_COPYSIGN, size, sign);
}

/* ---- The parts of a float32, in notation.c ---- */

/* Negates `x` where the i32 `bits` is negative. */
expr weft_math_flip_sign(expr x, expr bits);

/* Returns the exponent as it is stored: 0 for zero, 127 for one, and 255 for an infinity or NaN. */
expr weft_math_stored_exponent(expr x);

/* Returns the least float32 that the target of `x` takes to be more than zero. */
static inline double least_positive(expr x) {
    return weft_lir_target_of(x)->keeps_subnormals ? FLT_TRUE_MIN : FLT_MIN;
}

/* Returns 2^exponent, for an i32 from -126 to 127. */
expr weft_math_power_of_two(expr exponent);

/* Returns x * 2^exponent, for an i32 from -252 to 254. */
expr weft_math_scale(expr x, expr exponent);

/* Tests for NaN by its bits, because a shader compiler may assume that no float is NaN. */
expr weft_math_is_either_nan(expr a, expr b);

/* The whole number nearest to `x * factor`, for a product below 2^22. */
typedef struct weft_math_rounded {
    expr real;
    expr low_bits; /* An i32 whose low 22 bits are those of the number. */
} weft_math_rounded;
weft_math_rounded weft_math_round_product(expr x, double factor);

/* ln 2 is also split in two. The head has 12 bits, so that its product with an exponent is exact. */
#define LN2 0.6931471805599453
#define LN2_HEAD 0.693115234375
#define LN2_TAIL 3.19461833e-5

#endif
