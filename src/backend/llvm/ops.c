/* Each op of ir/evaluate.c, bit for bit. A lane that is masked off may hold anything, so none may trap or be
 * poison. */
#include <math.h>

#include "backend/llvm/emitter.h"

/* Each takes LLVM about a millisecond to compile. The rest call one copy of the same code. */
enum { MAX_INLINED_FUNCTIONS = 16 };

static bool is_real(LLVMTypeRef scalar) {
    return LLVMGetTypeKind(scalar) != LLVMIntegerTypeKind;
}

LLVMValueRef weft_llvm_convert(const weft_emitter *e, LLVMValueRef value, LLVMTypeRef to, bool is_signed) {
    LLVMBuilderRef b = e->builder;
    LLVMTypeRef type = weft_llvm_shaped(to, value);
    if (is_real(weft_llvm_lane_type(value)))
        return is_real(to) ? LLVMBuildFPCast(b, value, type, "")
                           : LLVMBuildFreeze(b, LLVMBuildFPToSI(b, value, type, ""), "");
    if (is_real(to))
        return (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(b, value, type, "");
    return LLVMBuildIntCast2(b, value, type, is_signed, "");
}

static LLVMValueRef choose(const weft_emitter *e, LLVMRealPredicate predicate, LLVMValueRef left,
                           LLVMValueRef right, LLVMValueRef yes, LLVMValueRef no) {
    return LLVMBuildSelect(e->builder, LLVMBuildFCmp(e->builder, predicate, left, right, ""), yes, no, "");
}

static LLVMValueRef magnitude(const weft_emitter *e, LLVMValueRef x) {
    return weft_llvm_call(e, "llvm.fabs", x, NULL, NULL);
}

/* `a < b ? a : b` is one instruction, but gives b for NaN and for equal zeros. Taken both ways round and
 * ORed, a NaN stays a NaN and -0 wins. */
static LLVMValueRef minimum(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    bool is_double = LLVMGetTypeKind(weft_llvm_lane_type(a)) == LLVMDoubleTypeKind;
    LLVMTypeRef bits = weft_llvm_shaped(weft_llvm_type(e, is_double ? WEFT_I64 : WEFT_I32), a);
    LLVMValueRef one_way = LLVMBuildBitCast(e->builder, choose(e, LLVMRealOLT, a, b, a, b), bits, "");
    LLVMValueRef other_way = LLVMBuildBitCast(e->builder, choose(e, LLVMRealOLT, b, a, b, a), bits, "");
    return LLVMBuildBitCast(e->builder, LLVMBuildOr(e->builder, one_way, other_way, ""), LLVMTypeOf(a), "");
}

static LLVMValueRef maximum(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef negated = LLVMBuildFNeg(e->builder, a, "");
    return LLVMBuildFNeg(e->builder, minimum(e, negated, LLVMBuildFNeg(e->builder, b, "")), "");
}

static LLVMValueRef float_extreme(const weft_emitter *e, const weft_inst *inst, LLVMValueRef a,
                                  LLVMValueRef b) {
    bool is_min = inst->op == WEFT_OP_MIN;
    const weft_inst *right = inst->operands[1];
    if (right->op == WEFT_OP_CONST && !isnan(weft_constant_number(right))) {
        bool wins_ties = weft_is_constant(right, is_min ? -0.0 : 0.0);
        return choose(e, wins_ties ? LLVMRealOLE : LLVMRealOLT, is_min ? b : a, is_min ? a : b, b, a);
    }
    return (is_min ? minimum : maximum)(e, a, b);
}

LLVMValueRef weft_llvm_fold(const weft_emitter *e, weft_fold fold, LLVMValueRef folded, LLVMValueRef value) {
    if (fold == WEFT_FOLD_SUM)
        return LLVMBuildFAdd(e->builder, folded, value, "");
    return (fold == WEFT_FOLD_MIN ? minimum : maximum)(e, folded, value);
}

static LLVMValueRef round_half_up(const weft_emitter *e, LLVMValueRef x) {
    LLVMValueRef above = weft_llvm_call(e, "llvm.ceil", x, NULL, NULL);
    LLVMValueRef halfway = LLVMBuildFSub(e->builder, above, weft_llvm_like(x, 0.5), "");
    return choose(e, LLVMRealOGT, halfway, x, LLVMBuildFSub(e->builder, above, weft_llvm_like(x, 1), ""),
                  above);
}

static LLVMValueRef to_index(const weft_emitter *e, LLVMValueRef x) {
    LLVMValueRef whole = weft_llvm_convert(e, x, weft_llvm_type(e, WEFT_I32), true);
    return choose(e, LLVMRealOLT, magnitude(e, x), weft_llvm_like(x, 0x1p31), whole,
                  weft_llvm_like(whole, INT32_MIN));
}

/* Takes off the nearest multiple of 2^32, which is exact and leaves at most 2^31. */
static LLVMValueRef to_int32(const weft_emitter *e, LLVMValueRef x) {
    LLVMBuilderRef b = e->builder;
    LLVMValueRef whole = weft_llvm_call(e, "llvm.trunc", x, NULL, NULL);
    LLVMValueRef turns =
        weft_llvm_call(e, "llvm.rint", LLVMBuildFMul(b, whole, weft_llvm_like(x, 0x1p-32), ""), NULL, NULL);
    LLVMValueRef rest = LLVMBuildFSub(b, whole, LLVMBuildFMul(b, turns, weft_llvm_like(x, 0x1p32), ""), "");
    LLVMValueRef bits = to_index(e, rest);
    return choose(e, LLVMRealORD, rest, rest, bits, weft_llvm_like(bits, 0));
}

static LLVMValueRef power(weft_emitter *e, LLVMValueRef *operands) {
    LLVMValueRef base = operands[0];
    LLVMValueRef result = e->call_library(e, WEFT_OP_POW, operands);
    LLVMValueRef of_unit = choose(e, LLVMRealOLT, magnitude(e, operands[1]), weft_llvm_like(base, INFINITY),
                                  result, weft_llvm_like(base, NAN));
    return choose(e, LLVMRealOEQ, magnitude(e, base), weft_llvm_like(base, 1), of_unit, result);
}

static LLVMValueRef float_op(weft_emitter *e, const weft_inst *inst, LLVMValueRef *operands) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef a = operands[0];
    LLVMValueRef b = operands[inst->operand_count > 1];
    switch (inst->op) {
    case WEFT_OP_ADD: return LLVMBuildFAdd(builder, a, b, "");
    case WEFT_OP_SUB: return LLVMBuildFSub(builder, a, b, "");
    case WEFT_OP_MUL: return LLVMBuildFMul(builder, a, b, "");
    case WEFT_OP_DIV: return LLVMBuildFDiv(builder, a, b, "");
    case WEFT_OP_REM: return weft_llvm_float_remainder(e, a, b);
    case WEFT_OP_FMA: return weft_llvm_call(e, "llvm.fma", a, b, operands[2]);
    case WEFT_OP_NEG: return LLVMBuildFNeg(builder, a, "");
    case WEFT_OP_ABS: return magnitude(e, a);
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return float_extreme(e, inst, a, b);
    case WEFT_OP_SQRT: return weft_llvm_call(e, "llvm.sqrt", a, NULL, NULL);
    case WEFT_OP_FLOOR: return weft_llvm_call(e, "llvm.floor", a, NULL, NULL);
    case WEFT_OP_CEIL: return weft_llvm_call(e, "llvm.ceil", a, NULL, NULL);
    case WEFT_OP_TRUNC: return weft_llvm_call(e, "llvm.trunc", a, NULL, NULL);
    case WEFT_OP_ROUND: return round_half_up(e, a);
    case WEFT_OP_FROUND:
        return weft_llvm_convert(e, weft_llvm_convert(e, a, weft_llvm_type(e, WEFT_F32), true),
                                 weft_llvm_lane_type(a), true);
    case WEFT_OP_LT: return LLVMBuildFCmp(builder, LLVMRealOLT, a, b, "");
    case WEFT_OP_LE: return LLVMBuildFCmp(builder, LLVMRealOLE, a, b, "");
    case WEFT_OP_EQ: return LLVMBuildFCmp(builder, LLVMRealOEQ, a, b, "");
    case WEFT_OP_NE: return LLVMBuildFCmp(builder, LLVMRealUNE, a, b, "");
    case WEFT_OP_TRUTHY: return LLVMBuildFCmp(builder, LLVMRealONE, a, weft_llvm_like(a, 0), "");
    case WEFT_OP_INSIDE: return LLVMBuildICmp(builder, LLVMIntULT, to_index(e, a), to_index(e, b), "");
    case WEFT_OP_TO_INT32: return to_int32(e, a);
    case WEFT_OP_TO_INDEX: return to_index(e, a);
    case WEFT_OP_POW: return power(e, operands);
    default: return e->call_library(e, inst->op, operands);
    }
}

/* No vector unit divides integers. A float64 quotient of two i32s truncates to the right one. So does a
 * product with the reciprocal of a divisor that all lanes share, if that is made a little too large: by more
 * than rounding can take from an exact quotient, and by too little to lift any other to the next integer. */
static LLVMValueRef quotient(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    if (!weft_llvm_lanes(a) || LLVMIsConstant(b))
        return LLVMBuildSDiv(e->builder, a, b, "");
    LLVMTypeRef f64 = weft_llvm_type(e, WEFT_F64);
    LLVMValueRef dividend = weft_llvm_convert(e, a, f64, true);
    LLVMValueRef shared = weft_llvm_splatted(b);
    LLVMValueRef divisor = weft_llvm_convert(e, shared ? shared : b, f64, true);
    LLVMValueRef real =
        LLVMBuildFDiv(e->builder, shared ? weft_llvm_like(divisor, 1 + 0x1p-40) : dividend, divisor, "");
    if (shared)
        real = LLVMBuildFMul(e->builder, dividend, weft_llvm_splat(e, real, weft_llvm_lanes(a)), "");
    return weft_llvm_convert(e, real, weft_llvm_lane_type(a), true);
}

static LLVMValueRef at_least_one(const weft_emitter *e, LLVMValueRef x) {
    LLVMValueRef shared = weft_llvm_splatted(x);
    if (shared)
        return weft_llvm_splat(e, at_least_one(e, shared), weft_llvm_lanes(x));
    LLVMValueRef one = weft_llvm_like(x, 1);
    return LLVMBuildSelect(e->builder, LLVMBuildICmp(e->builder, LLVMIntSLT, x, one, ""), one, x, "");
}

static LLVMValueRef divide(const weft_emitter *e, weft_op op, LLVMValueRef a, LLVMValueRef b) {
    b = at_least_one(e, b);
    LLVMValueRef whole = quotient(e, a, b);
    return op == WEFT_OP_DIV ? whole
                             : LLVMBuildSub(e->builder, a, LLVMBuildMul(e->builder, whole, b, ""), "");
}

static LLVMValueRef shift_count(const weft_emitter *e, LLVMValueRef count) {
    return LLVMBuildAnd(e->builder, count, weft_llvm_like(count, 31), "");
}

static LLVMValueRef integer_op(const weft_emitter *e, weft_op op, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef never_poison = LLVMConstNull(weft_llvm_type(e, WEFT_BOOL));
    switch (op) {
    case WEFT_OP_ADD: return LLVMBuildAdd(builder, a, b, "");
    case WEFT_OP_SUB: return LLVMBuildSub(builder, a, b, "");
    case WEFT_OP_MUL: return LLVMBuildMul(builder, a, b, "");
    case WEFT_OP_DIV:
    case WEFT_OP_REM: return divide(e, op, a, b);
    case WEFT_OP_NEG: return LLVMBuildNeg(builder, a, "");
    case WEFT_OP_ABS: return weft_llvm_call(e, "llvm.abs", a, never_poison, NULL);
    case WEFT_OP_MIN: return weft_llvm_call(e, "llvm.smin", a, b, NULL);
    case WEFT_OP_MAX: return weft_llvm_call(e, "llvm.smax", a, b, NULL);
    case WEFT_OP_AND: return LLVMBuildAnd(builder, a, b, "");
    case WEFT_OP_OR: return LLVMBuildOr(builder, a, b, "");
    case WEFT_OP_XOR: return LLVMBuildXor(builder, a, b, "");
    case WEFT_OP_NOT: return LLVMBuildNot(builder, a, "");
    case WEFT_OP_SHL: return LLVMBuildShl(builder, a, shift_count(e, b), "");
    case WEFT_OP_SHR: return LLVMBuildAShr(builder, a, shift_count(e, b), "");
    case WEFT_OP_USHR: return LLVMBuildLShr(builder, a, shift_count(e, b), "");
    case WEFT_OP_CLZ: return weft_llvm_call(e, "llvm.ctlz", a, never_poison, NULL);
    case WEFT_OP_LT: return LLVMBuildICmp(builder, LLVMIntSLT, a, b, "");
    case WEFT_OP_LE: return LLVMBuildICmp(builder, LLVMIntSLE, a, b, "");
    case WEFT_OP_EQ: return LLVMBuildICmp(builder, LLVMIntEQ, a, b, "");
    case WEFT_OP_NE: return LLVMBuildICmp(builder, LLVMIntNE, a, b, "");
    case WEFT_OP_INSIDE: return LLVMBuildICmp(builder, LLVMIntULT, a, b, "");
    default: return LLVMBuildICmp(builder, LLVMIntNE, a, weft_llvm_like(a, 0), ""); /* TRUTHY */
    }
}

static LLVMValueRef spell_out(weft_emitter *e, LLVMValueRef *operands, const void *context) {
    const weft_inst *inst = context;
    weft_type from = inst->operands[0]->type;
    if (inst->op == WEFT_OP_SELECT)
        return LLVMBuildSelect(e->builder, operands[0], operands[1], operands[2], "");
    if (inst->op == WEFT_OP_CONVERT || inst->op == WEFT_OP_UNSIGNED)
        return weft_llvm_convert(e, operands[0], weft_llvm_type(e, inst->type),
                                 inst->op == WEFT_OP_CONVERT && from != WEFT_BOOL);
    if (weft_llvm_is_elementary(inst) && !e->calls_for_all_math)
        return weft_llvm_elementary(e, inst->op, operands);
    if (weft_is_float(from))
        return float_op(e, inst, operands);
    return integer_op(e, inst->op, operands[0], operands[inst->operand_count > 1]);
}

static bool is_long(const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_REM:
    case WEFT_OP_POW:
    case WEFT_OP_ROUND:
    case WEFT_OP_TO_INT32: return true;
    case WEFT_OP_DIV: return weft_is_integer(inst->type);
    default: return weft_llvm_is_elementary(inst) || (weft_is(inst, WEFT_INEXACT) && inst->type == WEFT_F64);
    }
}

LLVMValueRef weft_llvm_op(weft_emitter *e, const weft_inst *inst, LLVMValueRef *operands) {
    bool is_one_too_many = weft_llvm_is_elementary(inst) && ++e->elementary_count > MAX_INLINED_FUNCTIONS;
    if (!is_one_too_many && !(e->saves_code && is_long(inst)))
        return spell_out(e, operands, inst);
    LLVMTypeRef type = weft_llvm_shaped(weft_llvm_type(e, inst->type), operands[0]);
    return weft_llvm_outline(e, weft_ops[inst->op].text, type, operands, inst->operand_count, spell_out,
                             inst);
}
