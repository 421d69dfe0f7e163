/* Implements PTX's instructions on floats and its conversions, as the ISA defines them.
 *
 * A float32 operation is done in float64 and rounded again, which changes no result but that of fma. */
#include <fenv.h>
#include <math.h>

#include "ptx.h"

static const uint32_t SINGLE_NAN = 0x7fffffff;

static float flushed(const ptx_instruction *i, float value) {
    return i->modifiers & FLUSH && fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static double read_real(const ptx_instruction *i, ptx_type type, uint64_t bits) {
    union {
        uint64_t bits;
        double real;
    } wide = {bits};
    union {
        uint32_t bits;
        float real;
    } narrow = {(uint32_t)bits};
    return type.bits == 64 ? wide.real : flushed(i, narrow.real);
}

/* Returns the bits of a result. An approximate one is rounded towards zero, so that it is wrong half the time
 * and cannot pass for the exact operation. */
static uint64_t write_real(const ptx_instruction *i, double value) {
    if (i->modifiers & SATURATE)
        value = value > 0 ? fmin(value, 1) : 0;
    uint64_t wide;
    memcpy(&wide, &value, sizeof wide);
    if (i->type.bits == 64)
        return wide;
    float single = (float)value;
    if (i->modifiers & APPROXIMATE && isfinite(single) && fabsf(single) > fabs(value))
        single = nextafterf(single, 0);
    single = flushed(i, single);
    uint32_t narrow;
    memcpy(&narrow, &single, sizeof narrow);
    return isnan(value) ? SINGLE_NAN : narrow;
}

static uint64_t with_rounding(ptx_operation *volatile operation, const ptx_instruction *i,
                              const ptx_operands *in) {
    if (!(i->modifiers & (TO_ZERO | DOWN | UP)))
        return operation(i, in);
    fesetround(i->modifiers & TO_ZERO ? FE_TOWARDZERO : i->modifiers & DOWN ? FE_DOWNWARD : FE_UPWARD);
    uint64_t result = operation(i, in);
    fesetround(FE_TONEAREST);
    return result;
}

static uint64_t apply(const ptx_instruction *i, const ptx_operands *in) {
    return write_real(i, i->form->real_operation(i, read_real(i, i->type, in->a),
                                                 read_real(i, i->type, in->b), read_real(i, i->type, in->c)));
}

static uint64_t on_reals(const ptx_instruction *i, const ptx_operands *in) {
    return with_rounding(apply, i, in);
}

/* In float64 the approximations see and give only the upper 32 bits. */
static uint64_t roughly(const ptx_instruction *i, const ptx_operands *in) {
    uint64_t kept = i->type.bits == 64 && i->modifiers & APPROXIMATE ? ~mask_of(32) : UINT64_MAX;
    return on_reals(i, &(ptx_operands){.a = in->a & kept}) & kept;
}

static double extreme(const ptx_instruction *i, double a, double b, bool prefers_a) {
    if (isnan(a) || isnan(b))
        return i->modifiers & KEEP_NAN ? NAN : isnan(a) ? b : a;
    return prefers_a ? a : b;
}

static bool is_below(double a, double b) {
    return a < b || (a == b && signbit(a));
}

/* The approximation multiplies by a reciprocal, which is flushed. */
static double divisor(const ptx_instruction *i, double b) {
    return i->modifiers & APPROXIMATE && fabs(b) > 0x1p126 ? copysign(INFINITY, b) : b;
}

#define OPERATION(name, result)                                                  \
    static double name(const ptx_instruction *i, double a, double b, double c) { \
        (void)i, (void)b, (void)c;                                               \
        return result;                                                           \
    }

OPERATION(add, a + b)
OPERATION(subtract, a - b)
OPERATION(multiply, (a * b))
OPERATION(multiply_add, i->type.bits == 64 ? fma(a, b, c) : fmaf((float)a, (float)b, (float)c))
OPERATION(divide, a / divisor(i, b))
OPERATION(reciprocal, 1 / a)
OPERATION(root, sqrt(a))
OPERATION(reciprocal_root, 1 / sqrt(a))
OPERATION(power_of_two, exp2(a))
OPERATION(logarithm, log2(a))
OPERATION(negate, -a)
OPERATION(magnitude, fabs(a))
OPERATION(least, extreme(i, a, b, is_below(a, b)))
OPERATION(greatest, extreme(i, a, b, is_below(b, a)))

static uint64_t compare(const ptx_instruction *i, const ptx_operands *in) {
    double a = read_real(i, i->type, in->a), b = read_real(i, i->type, in->b);
    return (i->modifiers & (a < b ? IF_LESS : a == b ? IF_EQUAL : a > b ? IF_GREATER : IF_UNORDERED)) != 0;
}

/* The sign is the first operand's. */
static uint64_t copy_sign(const ptx_instruction *i, const ptx_operands *in) {
    uint64_t rest = mask_of(i->type.bits - 1);
    return (in->a & ~rest) | (in->b & rest);
}

/* Converts with saturation. NaN gives 0, or just the top bit where either type has 64 bits. */
static uint64_t to_integer(const ptx_instruction *i, double whole) {
    ptx_type type = i->type;
    if (isnan(whole))
        return type.bits == 64 || i->source_type.bits == 64 ? extend(~mask_of(type.bits - 1), type) : 0;
    int magnitude_bits = type.bits - (type.class == SIGNED);
    double limit = ldexp(1, magnitude_bits);
    if (whole >= limit)
        return mask_of(magnitude_bits);
    if (type.class == UNSIGNED)
        return (uint64_t)fmax(whole, 0);
    return (uint64_t)(int64_t)fmax(whole, -limit);
}

static uint64_t from_integer(const ptx_instruction *i, uint64_t value) {
    bool is_signed = i->source_type.class == SIGNED;
    if (i->type.class != REAL)
        return extend(value, i->type);
    if (i->type.bits == 32)
        return write_real(i, is_signed ? (float)(int64_t)value : (float)value);
    return write_real(i, is_signed ? (double)(int64_t)value : (double)value);
}

static uint64_t convert_as_rounded(const ptx_instruction *i, const ptx_operands *in) {
    if (i->source_type.class != REAL)
        return from_integer(i, extend(in->a, i->source_type));
    double value = read_real(i, i->source_type, in->a);
    if (i->modifiers & TO_WHOLE)
        value = nearbyint(value);
    return i->type.class == REAL ? write_real(i, value) : to_integer(i, value);
}

static uint64_t convert(const ptx_instruction *i, const ptx_operands *in) {
    return with_rounding(convert_as_rounded, i, in);
}

enum { EITHER = ROUNDING | APPROXIMATE };

/* ptxas may contract an add or mul that has no rounding modifier, so here each needs one. */
const ptx_form real_forms[] = {
    {"add", "ttt", REAL, ROUNDING, FLUSH | SATURATE, COMPUTE, on_reals, add},
    {"sub", "ttt", REAL, ROUNDING, FLUSH | SATURATE, COMPUTE, on_reals, subtract},
    {"mul", "ttt", REAL, ROUNDING, FLUSH | SATURATE, COMPUTE, on_reals, multiply},
    {"fma", "tttt", REAL, ROUNDING, FLUSH | SATURATE, COMPUTE, on_reals, multiply_add},
    {"div", "ttt", REAL, EITHER, FLUSH, COMPUTE, on_reals, divide},
    {"rcp", "tt", REAL, EITHER, FLUSH, COMPUTE, roughly, reciprocal},
    {"sqrt", "tt", REAL, EITHER, FLUSH, COMPUTE, on_reals, root},
    {"rsqrt", "tt", REAL, APPROXIMATE, FLUSH, COMPUTE, roughly, reciprocal_root},
    {"ex2", "tt", REAL, APPROXIMATE, FLUSH, COMPUTE, on_reals, power_of_two},
    {"lg2", "tt", REAL, APPROXIMATE, FLUSH, COMPUTE, on_reals, logarithm},
    {"neg", "tt", REAL, 0, FLUSH, COMPUTE, on_reals, negate},
    {"abs", "tt", REAL, 0, FLUSH, COMPUTE, on_reals, magnitude},
    {"min", "ttt", REAL, 0, FLUSH | KEEP_NAN, COMPUTE, on_reals, least},
    {"max", "ttt", REAL, 0, FLUSH | KEEP_NAN, COMPUTE, on_reals, greatest},
    {"setp", "ptt", REAL, COMPARISON, FLUSH, COMPUTE, compare, NULL},
    {"copysign", "ttt", REAL, 0, 0, COMPUTE, copy_sign, NULL},
    {"cvt", "ts", REAL | SIGNED | UNSIGNED, 0, ROUNDING | TO_WHOLE | FLUSH | SATURATE, COMPUTE, convert,
     NULL},
    {0},
};
