/* `%` on floats, exactly, and without a call in the usual case. */
#include <math.h>

#include "backend/llvm/emitter.h"

static LLVMValueRef call(const weft_emitter *e, const char *name, LLVMValueRef x) {
    return weft_llvm_call(e, name, x, NULL, NULL);
}

static LLVMValueRef start_loop(const weft_emitter *e, LLVMBasicBlockRef before, LLVMValueRef first) {
    LLVMValueRef carried = LLVMBuildPhi(e->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(carried, &first, &before, 1);
    return carried;
}

/* Long division in binary: the divisor is doubled up to the dividend, and halved back down. Every step is
 * exact. */
static LLVMValueRef long_remainder(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = e->builder;
    LLVMBasicBlockRef start = LLVMGetInsertBlock(builder), up = weft_llvm_new_block(e, "up");
    LLVMBasicBlockRef down = weft_llvm_new_block(e, "down"), done = weft_llvm_new_block(e, "done");
    LLVMValueRef divisor = call(e, "llvm.fabs", b), dividend = call(e, "llvm.fabs", a);
    LLVMValueRef has_answer =
        LLVMBuildAnd(builder, LLVMBuildFCmp(builder, LLVMRealOGT, divisor, weft_llvm_like(a, 0), ""),
                     LLVMBuildFCmp(builder, LLVMRealOLT, dividend, weft_llvm_like(a, INFINITY), ""), "");
    dividend = LLVMBuildSelect(builder, has_answer, dividend, weft_llvm_like(a, NAN), "");
    LLVMBuildBr(builder, up);

    LLVMPositionBuilderAtEnd(builder, up);
    LLVMValueRef highest = start_loop(e, start, divisor);
    LLVMValueRef doubled = LLVMBuildFAdd(builder, highest, highest, "");
    LLVMAddIncoming(highest, &doubled, &up, 1);
    LLVMBuildCondBr(builder, LLVMBuildFCmp(builder, LLVMRealOLE, doubled, dividend, ""), up, down);

    LLVMPositionBuilderAtEnd(builder, down);
    LLVMValueRef multiple = start_loop(e, up, highest), before = start_loop(e, up, dividend);
    LLVMValueRef rest = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGE, before, multiple, ""),
                                        LLVMBuildFSub(builder, before, multiple, ""), before, "");
    LLVMValueRef halved = LLVMBuildFMul(builder, multiple, weft_llvm_like(a, 0.5), "");
    LLVMAddIncoming(multiple, &halved, &down, 1);
    LLVMAddIncoming(before, &rest, &down, 1);
    LLVMBuildCondBr(builder, LLVMBuildFCmp(builder, LLVMRealOGE, rest, divisor, ""), down, done);

    LLVMPositionBuilderAtEnd(builder, done);
    return weft_llvm_call(e, "llvm.copysign", rest, a, NULL);
}

/* On a vector this becomes a call to fmod for each lane, so it is kept out of line. */
static LLVMValueRef any_remainder(weft_emitter *e, LLVMValueRef *operands, const void *context) {
    (void)context;
    return e->lacks_fmod ? long_remainder(e, operands[0], operands[1])
                         : LLVMBuildFRem(e->builder, operands[0], operands[1], "");
}

/* Whether `a - whole * b` is exact without an FMA: it is if all three are whole and small enough. */
static LLVMValueRef is_plain_product_exact(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b,
                                           double limit) {
    LLVMBuilderRef builder = e->builder;
    LLVMValueRef is_whole = LLVMBuildFCmp(builder, LLVMRealOEQ, call(e, "llvm.trunc", b), b, "");
    return LLVMBuildAnd(builder, is_whole,
                        LLVMBuildFCmp(builder, LLVMRealULT, a, weft_llvm_like(a, limit), ""), "");
}

/* `a - whole * b`. Without an FMA it is worked out in float64, which holds a product of float32s exactly. */
static LLVMValueRef take_away(const weft_emitter *e, LLVMValueRef a, LLVMValueRef whole, LLVMValueRef b) {
    if (e->has_fma)
        return weft_llvm_call(e, "llvm.fma", LLVMBuildFNeg(e->builder, whole, ""), b, a);
    LLVMTypeRef f64 = weft_llvm_type(e, WEFT_F64);
    whole = weft_llvm_convert(e, whole, f64, true);
    LLVMValueRef product = LLVMBuildFMul(e->builder, whole, weft_llvm_convert(e, b, f64, true), "");
    LLVMValueRef rest = LLVMBuildFSub(e->builder, weft_llvm_convert(e, a, f64, true), product, "");
    return weft_llvm_convert(e, rest, weft_llvm_lane_type(a), true);
}

/* While the quotient is a whole number that the type can hold, rounding makes it at most 1 too large, and
 * what is left after taking that many divisors away is exact. A NaN quotient gives NaN, as it should. */
LLVMValueRef weft_llvm_float_remainder(weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    LLVMBuilderRef builder = e->builder;
    bool is_double = LLVMGetTypeKind(weft_llvm_lane_type(a)) == LLVMDoubleTypeKind;
    double limit = is_double ? WEFT_EXACT_IN_F64 : WEFT_EXACT_IN_F32;
    LLVMValueRef dividend = call(e, "llvm.fabs", a);
    LLVMValueRef divisor = call(e, "llvm.fabs", b);
    LLVMValueRef whole = call(e, "llvm.trunc", LLVMBuildFDiv(builder, dividend, divisor, ""));
    LLVMValueRef is_easy =
        LLVMBuildAnd(builder, LLVMBuildFCmp(builder, LLVMRealULT, whole, weft_llvm_like(a, limit), ""),
                     LLVMBuildFCmp(builder, LLVMRealUNE, divisor, weft_llvm_like(a, INFINITY), ""), "");
    if (!e->has_fma && is_double)
        is_easy = LLVMBuildAnd(builder, is_easy, is_plain_product_exact(e, dividend, divisor, limit / 2), "");

    weft_fork fork = weft_llvm_fork(e, weft_llvm_all(e, is_easy));
    LLVMValueRef rest = take_away(e, dividend, whole, divisor);
    LLVMValueRef has_overshot = LLVMBuildFCmp(builder, LLVMRealOLT, rest, weft_llvm_like(a, 0), "");
    rest = LLVMBuildSelect(builder, has_overshot, LLVMBuildFAdd(builder, rest, divisor, ""), rest, "");
    weft_llvm_turn(e, &fork, weft_llvm_call(e, "llvm.copysign", rest, a, NULL));
    return weft_llvm_join(
        e, &fork,
        weft_llvm_outline(e, "fmod", LLVMTypeOf(a), (LLVMValueRef[]){a, b}, 2, any_remainder, NULL));
}
