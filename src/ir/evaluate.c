/* Computes one IR op on known operands, with JavaScript's meaning. */
#include "ir/evaluate.h"

#include <math.h>

bool weft_can_evaluate(weft_op op) {
    return (weft_ops[op].flags & (WEFT_PURE | WEFT_LEAF)) == WEFT_PURE && op != WEFT_OP_LOAD;
}

static double minimum(double a, double b) {
    if (isnan(a) || isnan(b))
        return NAN;
    return a < b || (a == b && signbit(a)) ? a : b;
}

static double round_half_up(double x) {
    double above = ceil(x);
    return above - 0.5 > x ? above - 1 : above;
}

/* C gives 1 for pow(1, NaN) and pow(-1, Infinity); JavaScript gives NaN. */
static double power(double base, double exponent) {
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

static double call_library(weft_op op, double a, double b) {
#define ARGUMENTS_1 (a)
#define ARGUMENTS_2 (a, b)
#define AS_CALL(id, name, operands) \
    case WEFT_OP_##id: return name ARGUMENTS_##operands;
    switch (op) {
        WEFT_LIBRARY_OPS(AS_CALL)
    default: return NAN;
    }
}

/* Float32 ops are computed here too: float64 has enough bits that rounding twice gives the same as once. */
static double evaluate_float(weft_op op, double a, double b) {
    switch (op) {
    case WEFT_OP_ADD: return a + b;
    case WEFT_OP_SUB: return a - b;
    case WEFT_OP_MUL: return a * b;
    case WEFT_OP_DIV: return a / b;
    case WEFT_OP_REM: return fmod(a, b);
    case WEFT_OP_NEG: return -a;
    case WEFT_OP_ABS: return fabs(a);
    case WEFT_OP_MIN: return minimum(a, b);
    case WEFT_OP_MAX: return -minimum(-a, -b);
    case WEFT_OP_SQRT: return sqrt(a);
    case WEFT_OP_FLOOR: return floor(a);
    case WEFT_OP_CEIL: return ceil(a);
    case WEFT_OP_TRUNC: return trunc(a);
    case WEFT_OP_ROUND: return round_half_up(a);
    case WEFT_OP_FROUND: return (float)a;
    case WEFT_OP_POW: return power(a, b);
    case WEFT_OP_LT: return a < b;
    case WEFT_OP_LE: return a <= b;
    case WEFT_OP_EQ: return a == b;
    case WEFT_OP_NE: return a != b;
    case WEFT_OP_INSIDE: return trunc(a) >= 0 && trunc(a) < b;
    case WEFT_OP_TRUTHY: return fabs(a) > 0;
    case WEFT_OP_CONVERT: return a;
    case WEFT_OP_TO_INT32: return isfinite(a) ? fmod(a, 0x1p32) : 0;
    case WEFT_OP_TO_INDEX: return fabs(a) < 0x1p31 ? a : INT32_MIN;
    default: return call_library(op, a, b);
    }
}

static int64_t evaluate_integer(weft_op op, int64_t a, int64_t b) {
    switch (op) {
    case WEFT_OP_ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case WEFT_OP_SUB: return (int64_t)((uint64_t)a - (uint64_t)b);
    case WEFT_OP_MUL: return (int64_t)((uint64_t)a * (uint64_t)b);
    case WEFT_OP_DIV: return b < 1 ? a : a / b;
    case WEFT_OP_REM: return b < 1 ? 0 : a % b;
    case WEFT_OP_NEG: return (int64_t)-(uint64_t)a;
    case WEFT_OP_ABS: return a < 0 ? (int64_t)-(uint64_t)a : a;
    case WEFT_OP_MIN: return a < b ? a : b;
    case WEFT_OP_MAX: return a > b ? a : b;
    case WEFT_OP_AND: return a & b;
    case WEFT_OP_OR: return a | b;
    case WEFT_OP_XOR: return a ^ b;
    case WEFT_OP_NOT: return !a;
    case WEFT_OP_SHL: return (uint32_t)a << (b & 31);
    case WEFT_OP_SHR: return a >> (b & 31);
    case WEFT_OP_USHR: return (uint32_t)a >> (b & 31);
    case WEFT_OP_CLZ: return a ? __builtin_clz((uint32_t)a) : 32;
    case WEFT_OP_LT: return a < b;
    case WEFT_OP_LE: return a <= b;
    case WEFT_OP_EQ: return a == b;
    case WEFT_OP_NE: return a != b;
    case WEFT_OP_INSIDE: return (uint64_t)a < (uint64_t)b;
    case WEFT_OP_TRUTHY: return a != 0;
    case WEFT_OP_UNSIGNED: return (uint32_t)a;
    default: return a; /* The op is CONVERT. */
    }
}

static weft_scalar from_integer(int64_t integer, weft_type type) {
    weft_scalar scalar = {0};
    if (type == WEFT_F32)
        scalar.f32 = (float)integer;
    else if (type == WEFT_F64)
        scalar.f64 = (double)integer;
    else
        scalar.integer = type == WEFT_I64 ? integer : (int32_t)integer;
    return scalar;
}

weft_scalar weft_evaluate(weft_op op, weft_type type, weft_type operand_type, const weft_scalar *operands) {
    if (op == WEFT_OP_SELECT)
        return operands[operands[0].integer ? 1 : 2];
    if (op == WEFT_OP_FMA) {
        weft_scalar fused = {0};
        fused.f32 = fmaf(operands[0].f32, operands[1].f32, operands[2].f32);
        return fused;
    }
    weft_scalar a = operands[0];
    weft_scalar b = operands[weft_ops[op].operand_count - 1];
    if (!weft_is_float(operand_type))
        return from_integer(evaluate_integer(op, a.integer, b.integer), type);
    double number =
        evaluate_float(op, weft_scalar_number(a, operand_type), weft_scalar_number(b, operand_type));
    return weft_scalar_from(number, type);
}
