/* Holds the transfer function of range analysis for each op. Rounding never reverses an order, so bounds that
 * are computed with the op's own rounding hold for all the numbers between them. */
#include "passes/analysis/intervals.h"

#include <float.h>
#include <math.h>

#include "ir/evaluate.h"

enum {
    NOT_A_NUMBER = WEFT_MAY_BE_NAN,
    MINUS_ZERO = WEFT_MAY_BE_NEGATIVE_ZERO,
    FRACTION = WEFT_MAY_BE_FRACTION,
    WIDE = WEFT_MAY_NEED_F64
};

weft_range weft_range_of_type(weft_type type) {
    switch (type) {
    case WEFT_BOOL: return weft_range_whole(0, 1);
    case WEFT_I32: return weft_range_whole(INT32_MIN, INT32_MAX);
    case WEFT_I64: return weft_range_whole(-0x1p63, 0x1p63);
    case WEFT_F32: return weft_element_range(WEFT_FLOAT32);
    case WEFT_F64:
    case WEFT_VOID: break;
    }
    return weft_range_full();
}

static bool may_be_negative(weft_range a) {
    return a.low < 0 || a.flags & MINUS_ZERO;
}

static bool may_be_infinite(weft_range a) {
    return a.low == -INFINITY || a.high == INFINITY;
}

static double magnitude(weft_range a) {
    return fmax(fabs(a.low), fabs(a.high));
}

weft_range weft_range_in_type(weft_range range, weft_type type) {
    if (!weft_range_has_numbers(range))
        return weft_is_float(type) || !range.flags ? range : weft_range_of_type(type);
    if (!weft_is_float(type)) {
        double limit = type == WEFT_I64 ? WEFT_EXACT_IN_F64 - 1 : INT32_MAX;
        weft_range whole = weft_range_whole(trunc(range.low), trunc(range.high));
        return range.flags & NOT_A_NUMBER || whole.low < -limit - (type != WEFT_I64) || whole.high > limit
                   ? weft_range_of_type(type)
                   : whole;
    }
    if (type == WEFT_F32)
        range = (weft_range){(float)range.low, (float)range.high, range.flags & ~(unsigned)WIDE};
    /* A fraction that is tiny may be flushed to a zero of its sign. */
    if (range.flags & FRACTION) {
        range.flags |= range.low < 0 || signbit(range.low) ? MINUS_ZERO : 0;
        range.low = range.low > 0 && range.low < FLT_MIN ? 0 : range.low;
        range.high = range.high < 0 && range.high > -FLT_MIN ? 0 : range.high;
    }
    return weft_range_make(range.low, range.high, range.flags);
}

static weft_range negate(weft_range a) {
    unsigned flags = (a.flags & ~(unsigned)MINUS_ZERO) | (weft_range_has(a, 0) ? MINUS_ZERO : 0U);
    return weft_range_make(-a.high, -a.low, flags);
}

static weft_range add(weft_range a, weft_range b) {
    bool may_cancel =
        (a.high == INFINITY && b.low == -INFINITY) || (a.low == -INFINITY && b.high == INFINITY);
    unsigned flags = ((a.flags | b.flags) & (NOT_A_NUMBER | FRACTION)) | (a.flags & b.flags & MINUS_ZERO) |
                     WIDE | (may_cancel ? NOT_A_NUMBER : 0U);
    double low = a.low + b.low;
    double high = a.high + b.high;
    return weft_range_make(isnan(low) ? -INFINITY : low, isnan(high) ? INFINITY : high, flags);
}

/* A corner that is NaN, such as 0 * Infinity, lies beside results of every size. */
static weft_range between_corners(const double *corners, unsigned flags) {
    weft_range range = weft_range_empty();
    for (int i = 0; i < 4; i++)
        range = weft_range_join(range, isnan(corners[i]) ? weft_range_full()
                                                         : (weft_range){corners[i], corners[i], 0});
    return weft_range_make(range.low, range.high, range.flags | flags);
}

static weft_range multiply(weft_range a, weft_range b, bool is_square) {
    unsigned flags = ((a.flags | b.flags) & (NOT_A_NUMBER | FRACTION)) | WIDE;
    if (is_square) {
        double least = weft_range_has(a, 0) ? 0 : fmin(fabs(a.low), fabs(a.high));
        return weft_range_make(least * least, magnitude(a) * magnitude(a), flags);
    }
    if ((weft_range_has(a, 0) && may_be_infinite(b)) || (weft_range_has(b, 0) && may_be_infinite(a)))
        flags |= NOT_A_NUMBER;
    bool a_may_be_zero = weft_range_has(a, 0);
    bool b_may_be_zero = weft_range_has(b, 0);
    if ((a.flags | b.flags) & MINUS_ZERO || (a_may_be_zero && b.low < 0) || (b_may_be_zero && a.low < 0) ||
        (flags & FRACTION && (a.low < 0 || b.low < 0)))
        flags |= MINUS_ZERO;
    weft_range range =
        between_corners((double[]){a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}, flags);
    return weft_range_make(range.low, range.high, flags);
}

static weft_range divide(weft_range a, weft_range b) {
    if (weft_range_has(b, 0))
        return weft_range_full();
    unsigned flags = ((a.flags | b.flags) & NOT_A_NUMBER) | FRACTION | WIDE |
                     (may_be_negative(a) || b.low < 0 ? MINUS_ZERO : 0U);
    return between_corners((double[]){a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high}, flags);
}

static weft_range take_remainder(weft_range a, weft_range b) {
    unsigned flags = ((a.flags | b.flags) & (NOT_A_NUMBER | FRACTION | WIDE)) |
                     (may_be_negative(a) ? MINUS_ZERO : 0U) |
                     (may_be_infinite(a) || weft_range_has(b, 0) ? NOT_A_NUMBER : 0U);
    double most = flags & FRACTION ? magnitude(b) : fmax(magnitude(b) - 1, 0);
    return weft_range_make(fmax(fmin(a.low, 0), -most), fmin(fmax(a.high, 0), most), flags);
}

static weft_range absolute(weft_range a) {
    return weft_range_make(fmax(fmax(a.low, -a.high), 0), magnitude(a), a.flags & ~(unsigned)MINUS_ZERO);
}

static weft_range round_by(weft_op op, weft_range a) {
    weft_scalar low = weft_evaluate(op, WEFT_F64, WEFT_F64, &(weft_scalar){.f64 = a.low});
    weft_scalar high = weft_evaluate(op, WEFT_F64, WEFT_F64, &(weft_scalar){.f64 = a.high});
    unsigned flags = (a.flags & ~(unsigned)FRACTION) | (a.flags & FRACTION && a.low < 0 ? MINUS_ZERO : 0U);
    return weft_range_make(low.f64, high.f64, flags);
}

static weft_range truth(bool may_be_false, bool may_be_true) {
    return weft_range_whole(may_be_false ? 0 : 1, may_be_true ? 1 : 0);
}

static weft_range compare(weft_op op, weft_range a, weft_range b) {
    bool may_be_nan = (a.flags | b.flags) & NOT_A_NUMBER;
    bool may_be_equal = a.low <= b.high && b.low <= a.high;
    bool may_differ = may_be_nan || a.low != b.high || a.high != b.low;
    switch (op) {
    case WEFT_OP_LT: return truth(may_be_nan || a.high >= b.low, a.low < b.high);
    case WEFT_OP_LE: return truth(may_be_nan || a.high > b.low, a.low <= b.high);
    case WEFT_OP_EQ: return truth(may_differ, may_be_equal);
    case WEFT_OP_NE: return truth(may_be_equal, may_differ);
    case WEFT_OP_TRUTHY: return truth(may_be_nan || weft_range_has(a, 0), a.low < 0 || a.high > 0);
    default:
        return truth(may_be_nan || a.low <= -1 || a.high >= b.low ||
                     b.low<1, a.high> - 1 && trunc(a.low) < b.high);
    }
}

static weft_range combine_bits(weft_op op, weft_range a, weft_range b) {
    if (op == WEFT_OP_AND && (a.low >= 0 || b.low >= 0))
        return weft_range_whole(0, fmin(a.low >= 0 ? a.high : INFINITY, b.low >= 0 ? b.high : INFINITY));
    int bits = 0;
    (void)frexp(fmax(magnitude(a), magnitude(b)), &bits);
    return weft_range_whole(a.low >= 0 && b.low >= 0 ? 0 : -ldexp(1, bits), ldexp(1, bits) - 1);
}

static weft_range shift(weft_op op, weft_range a, weft_range count) {
    if (count.low < 0 || count.high > 31)
        count = weft_range_whole(0, 31);
    if (op == WEFT_OP_USHR && a.low < 0)
        a = weft_range_whole(0, UINT32_MAX);
    int least = op == WEFT_OP_SHL ? (int)count.low : -(int)count.high;
    int most = op == WEFT_OP_SHL ? (int)count.high : -(int)count.low;
    return weft_range_whole(floor(ldexp(a.low, a.low < 0 ? most : least)),
                            floor(ldexp(a.high, a.high < 0 ? least : most)));
}

static weft_range of_booleans(weft_op op, weft_range a, weft_range b) {
    if (op == WEFT_OP_NOT)
        return weft_range_whole(1 - a.high, 1 - a.low);
    if (op == WEFT_OP_AND)
        return weft_range_whole(a.low * b.low, a.high * b.high);
    return op == WEFT_OP_OR ? weft_range_whole(fmax(a.low, b.low), fmax(a.high, b.high))
                            : weft_range_whole(0, 1);
}

static weft_range before_typing(const weft_inst *inst, weft_range a, weft_range b) {
    if (weft_is_integer(inst->type) && (inst->op == WEFT_OP_DIV || inst->op == WEFT_OP_REM))
        b = weft_range_whole(fmax(b.low, 1), fmax(b.high, 1));
    switch (inst->op) {
    case WEFT_OP_ADD: return add(a, b);
    case WEFT_OP_SUB: return add(a, negate(b));
    case WEFT_OP_MUL: return multiply(a, b, inst->operands[0] == inst->operands[1]);
    case WEFT_OP_DIV: return divide(a, b);
    case WEFT_OP_REM: return take_remainder(a, b);
    case WEFT_OP_NEG: return negate(a);
    case WEFT_OP_ABS: return absolute(a);
    case WEFT_OP_MIN: return weft_range_make(fmin(a.low, b.low), fmin(a.high, b.high), a.flags | b.flags);
    case WEFT_OP_MAX: return weft_range_make(fmax(a.low, b.low), fmax(a.high, b.high), a.flags | b.flags);
    case WEFT_OP_SQRT:
        return weft_range_make(sqrt(fmax(a.low, 0)), sqrt(fmax(a.high, 0)),
                               a.flags | FRACTION | WIDE | (a.low < 0 ? NOT_A_NUMBER : 0U));
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND: return round_by(inst->op, a);
    case WEFT_OP_FROUND: return weft_range_in_type(a, WEFT_F32);
    case WEFT_OP_AND:
    case WEFT_OP_OR:
    case WEFT_OP_XOR: return combine_bits(inst->op, a, b);
    case WEFT_OP_SHL:
    case WEFT_OP_SHR:
    case WEFT_OP_USHR: return shift(inst->op, a, b);
    case WEFT_OP_CLZ: return weft_range_whole(0, 32);
    case WEFT_OP_UNSIGNED: return a.low < 0 ? weft_range_whole(0, UINT32_MAX) : a;
    case WEFT_OP_CONVERT:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return a;
    default: return weft_range_full();
    }
}

/* Bounds an FMA. Its product is not rounded, so the bounds are widened by the rounding that they had here. */
static weft_range fused(const weft_range *operands) {
    weft_range product = multiply(operands[0], operands[1], false);
    weft_range sum = add(product, operands[2]);
    return weft_range_make(nextafter(sum.low, -INFINITY), nextafter(sum.high, INFINITY), sum.flags);
}

weft_range weft_range_of_op(const weft_inst *inst, const weft_range *operands) {
    weft_range a = operands[0];
    weft_range b = operands[inst->operand_count - 1];
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        if (weft_range_has_numbers(operands[i]))
            continue;
        bool gives_nan = weft_is_float(inst->type) && !weft_is(inst, WEFT_INEXACT);
        return gives_nan || !operands[i].flags ? operands[i] : weft_range_of_type(inst->type);
    }
    if (weft_is(inst, WEFT_COMPARES))
        return compare(inst->op, a, b);
    if (inst->type == WEFT_BOOL)
        return of_booleans(inst->op, a, b);
    return weft_range_in_type(inst->op == WEFT_OP_FMA ? fused(operands) : before_typing(inst, a, b),
                              inst->type);
}
