/* Builds LIR that computes each op exactly as ir/evaluate.c defines it.
 *
 *   round %x   becomes   %above = ceil %x;  select (%x < %above - 0.5), %above - 1, %above */
#include "math/operators.h"

#include "math/functions.h"
#include "math/notation.h"
#include "math/remainder.h"

/* Each takes LLVM about a millisecond to compile. The rest call one copy of the same code. */
enum { MAX_INLINED_FUNCTIONS = 16 };

enum { MAX_INVARIANT_DEPTH = 4 };

weft_lir_type weft_lower_type(weft_type type) {
    static const weft_lir_type types[] = {
        [WEFT_VOID] = WEFT_LIR_VOID, [WEFT_BOOL] = WEFT_LIR_BOOL, [WEFT_I32] = WEFT_LIR_I32,
        [WEFT_I64] = WEFT_LIR_I64,   [WEFT_F32] = WEFT_LIR_F32,   [WEFT_F64] = WEFT_LIR_F64};
    return types[type];
}

weft_lir_type weft_lower_element(weft_element element) {
    if (!weft_element_is_integer(element))
        return element == WEFT_FLOAT32 ? WEFT_LIR_F32 : WEFT_LIR_F64;
    size_t bytes = weft_element_bytes(element);
    return bytes == 1 ? WEFT_LIR_I8 : bytes == 2 ? WEFT_LIR_I16 : WEFT_LIR_I32;
}

expr weft_lower_constant(weft_lir_function *fn, const weft_inst *constant) {
    weft_lir_type type = weft_lower_type(constant->type);
    return weft_is_float(constant->type) ? weft_lir_constant(fn, type, weft_constant_number(constant))
                                         : weft_lir_integer(fn, type, constant->detail.constant.integer);
}

expr weft_lower_fold(weft_fold fold, expr so_far, expr value) {
    return weft_lir_binary(fold == WEFT_FOLD_SUM   ? WEFT_LIR_ADD
                           : fold == WEFT_FOLD_MIN ? WEFT_LIR_MIN
                                                   : WEFT_LIR_MAX,
                           so_far, value);
}

/* ---- Floats ---- */

/* Beside a constant, one comparison is enough to keep NaN and to order the zeros. */
static expr float_extreme(const weft_inst *inst, expr a, expr b) {
    bool is_min = inst->op == WEFT_OP_MIN;
    const weft_inst *right = inst->operands[1];
    if (right->op != WEFT_OP_CONST || isnan(weft_constant_number(right)))
        return weft_lir_binary(is_min ? WEFT_LIR_MIN : WEFT_LIR_MAX, a, b);
    weft_lir_op beats = weft_is_constant(right, is_min ? -0.0 : 0.0) ? WEFT_LIR_LE : WEFT_LIR_LT;
    return choose(weft_lir_binary(beats, is_min ? b : a, is_min ? a : b), b, a);
}

static expr float_quotient(expr a, expr b) {
    return weft_is_power_of_two(b) ? mul_by(a, 1 / b->detail.real) : divide(a, b);
}

static expr round_half_up(expr x) {
    expr above = weft_lir_unary(WEFT_LIR_CEIL, x);
    return choose(less(x, sub_by(above, 0.5)), sub_by(above, 1), above);
}

static expr to_index(expr x) {
    expr whole = convert(x, WEFT_LIR_I32);
    return choose(is_below(magnitude(x), 0x1p31), whole, like(whole, INT32_MIN));
}

/* Taking off the nearest multiple of 2^32 is exact, and leaves at most 2^31. */
static expr to_int32(expr x) {
    expr whole = truncated(x);
    expr rest = sub(whole, mul_by(weft_lir_unary(WEFT_LIR_NEAREST, mul_by(whole, 0x1p-32)), 0x1p32));
    expr bits = to_index(rest);
    return choose(equal(rest, rest), bits, like(bits, 0));
}

/* ---- Integers ---- */

/* Returns whether a scalar is made in a few steps from values that are the same throughout the call. */
static bool is_invariant(const weft_lir_value *value, int depth) {
    bool is_so = weft_lir_has(value, WEFT_LIR_IS_PURE) && value->op != WEFT_LIR_GPU_INDEX && depth > 0;
    for (uint32_t i = 0; is_so && i < value->operand_count; i++)
        is_so = is_invariant(value->operands[i], depth - 1);
    return is_so || weft_lir_loop_depth(value) == 0;
}

/* No vector unit divides integers, but a float64 quotient of two i32s truncates to the right one. So does a
 * product with the reciprocal of a divisor that all lanes share, if that is made a little too large: by more
 * than rounding can take from an exact quotient, and by too little to lift any other to the next integer. A
 * processor's scalars gain from that too, where the reciprocal can leave the loops. */
static expr quotient(expr a, expr b) {
    bool is_vector = weft_lir_is_vector(a->type);
    bool is_on_gpu =
        weft_lir_target_of(a)->library != WEFT_LIBM && weft_lir_target_of(a)->library != WEFT_FLOAT64_LIBM;
    if (b->op == WEFT_LIR_CONST || (!is_vector && (is_on_gpu || !is_invariant(b, MAX_INVARIANT_DEPTH))))
        return divide(a, b);
    expr dividend = convert(a, WEFT_LIR_F64);
    if (is_vector && b->op != WEFT_LIR_SPLAT)
        return convert(divide(dividend, convert(b, WEFT_LIR_F64)), a->type);
    expr divisor = convert(is_vector ? b->operands[0] : b, WEFT_LIR_F64);
    expr reciprocal = divide(like(divisor, 1 + 0x1p-40), divisor);
    return convert(mul(dividend, weft_lir_splat(reciprocal, weft_lir_lanes(a->type))), a->type);
}

static expr at_least_one(expr x) {
    return x->op == WEFT_LIR_SPLAT ? weft_lir_splat(at_least_one(x->operands[0]), weft_lir_lanes(x->type))
                                   : weft_lir_with(WEFT_LIR_MAX, x, 1);
}

static expr integer_remainder(expr a, expr b) {
    return sub(a, mul(quotient(a, b), b));
}

static expr shift(weft_lir_op op, expr a, expr count) {
    return weft_lir_binary(op, a, and_by(count, 31));
}

/* ---- Every op ---- */

static expr build_in_line(const expr *operands, const void *context) {
    const weft_inst *inst = context;
    expr a = operands[0], b = operands[inst->operand_count > 1];
    bool is_float = weft_lir_is_float(a->type);
    switch (inst->op) {
    case WEFT_OP_ADD: return add(a, b);
    case WEFT_OP_SUB: return sub(a, b);
    case WEFT_OP_MUL: return mul(a, b);
    case WEFT_OP_DIV: return is_float ? float_quotient(a, b) : quotient(a, at_least_one(b));
    case WEFT_OP_REM: return is_float ? weft_math_remainder(a, b) : integer_remainder(a, at_least_one(b));
    case WEFT_OP_FMA: return weft_lir_fma(a, b, operands[2]);
    case WEFT_OP_NEG: return negate(a);
    case WEFT_OP_ABS: return magnitude(a);
    case WEFT_OP_MIN: return is_float ? float_extreme(inst, a, b) : weft_lir_binary(WEFT_LIR_MIN, a, b);
    case WEFT_OP_MAX: return is_float ? float_extreme(inst, a, b) : weft_lir_binary(WEFT_LIR_MAX, a, b);
    case WEFT_OP_SQRT: return square_root(a);
    case WEFT_OP_FLOOR: return weft_lir_unary(WEFT_LIR_FLOOR, a);
    case WEFT_OP_CEIL: return weft_lir_unary(WEFT_LIR_CEIL, a);
    case WEFT_OP_TRUNC: return truncated(a);
    case WEFT_OP_ROUND: return round_half_up(a);
    case WEFT_OP_FROUND: return convert(convert(a, WEFT_LIR_F32), a->type);
    case WEFT_OP_AND: return weft_lir_and(a, b);
    case WEFT_OP_OR: return weft_lir_or(a, b);
    case WEFT_OP_XOR: return weft_lir_binary(WEFT_LIR_XOR, a, b);
    case WEFT_OP_NOT: return weft_lir_not(a);
    case WEFT_OP_SHL: return shift(WEFT_LIR_SHL, a, b);
    case WEFT_OP_SHR: return shift(WEFT_LIR_SHR, a, b);
    case WEFT_OP_USHR: return shift(WEFT_LIR_USHR, a, b);
    case WEFT_OP_CLZ: return weft_lir_unary(WEFT_LIR_CLZ, a);
    case WEFT_OP_LT: return less(a, b);
    case WEFT_OP_LE: return weft_lir_binary(WEFT_LIR_LE, a, b);
    case WEFT_OP_EQ: return equal(a, b);
    case WEFT_OP_NE: return weft_lir_binary(WEFT_LIR_NE, a, b);
    case WEFT_OP_IDENTICAL: return is_float ? equal(bits_of(a), bits_of(b)) : equal(a, b);
    case WEFT_OP_INSIDE:
        return weft_lir_binary(WEFT_LIR_ULT, is_float ? to_index(a) : a, is_float ? to_index(b) : b);
    case WEFT_OP_TRUTHY: return is_float ? is_above(magnitude(a), 0) : weft_lir_with(WEFT_LIR_NE, a, 0);
    case WEFT_OP_SELECT: return choose(a, b, operands[2]);
    case WEFT_OP_CONVERT:
    case WEFT_OP_UNSIGNED: {
        if (inst->operands[0]->type == WEFT_BOOL && weft_is_float(inst->type)) {
            weft_lir_type type = weft_lir_vector(weft_lower_type(inst->type), weft_lir_lanes(a->type));
            return choose(a, weft_lir_constant(a->function, type, 1),
                          weft_lir_constant(a->function, type, 0));
        }
        bool is_signed = inst->op == WEFT_OP_CONVERT && inst->operands[0]->type != WEFT_BOOL;
        return weft_lir_cast(is_signed || is_float ? WEFT_LIR_CONVERT : WEFT_LIR_UCONVERT, a,
                             weft_lower_type(inst->type));
    }
    case WEFT_OP_TO_INT32: return to_int32(a);
    case WEFT_OP_TO_INDEX: return to_index(a);
    default: return weft_math_function(inst->op, operands);
    }
}

static bool takes_many_instructions(const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_REM:
    case WEFT_OP_POW:
    case WEFT_OP_ROUND:
    case WEFT_OP_TO_INT32: return true;
    case WEFT_OP_DIV: return weft_is_integer(inst->type);
    default: return weft_is(inst, WEFT_INEXACT) && inst->type == WEFT_F64;
    }
}

expr weft_lower_to_int32(expr number) {
    return to_int32(number);
}

expr weft_lower_operation(const weft_inst *inst, const expr *operands) {
    weft_lir_function *fn = operands[0]->function;
    const weft_lir_target *target = &fn->module->target;
    bool is_own_math = weft_math_has_own_code(target, inst->op, weft_lower_type(inst->type));
    bool is_outlined = target->prefers_less_code
                           ? is_own_math || takes_many_instructions(inst)
                           : is_own_math && ++fn->inlined_math_count > MAX_INLINED_FUNCTIONS;
    return is_outlined ? weft_lir_outline(weft_ops[inst->op].text, WEFT_LIR_PURE, operands,
                                          inst->operand_count, build_in_line, inst)
                       : build_in_line(operands, inst);
}
