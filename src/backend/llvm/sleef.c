/* Calls to SLEEF. Its `finz` and `cinz` functions give each lane a result that does not depend on the others,
 * and a scalar goes through the same function, so a result is the same whatever the tile. */
#include <stdio.h>

#include "backend/simd/vectorizer.h"

/* SLEEF overflows in these long before the result does. */
static bool has_short_range(weft_op op) {
    return op == WEFT_OP_SINH || op == WEFT_OP_COSH || op == WEFT_OP_ASINH || op == WEFT_OP_ACOSH ||
           op == WEFT_OP_LOG1P;
}

/* SLEEF takes the reciprocal of the larger operand, which above 2^126 is a subnormal float32 and would be
 * flushed. */
static bool needs_subnormals(weft_op op) {
    return op == WEFT_OP_ATAN2 || op == WEFT_OP_HYPOT;
}

static LLVMValueRef call_libm(weft_vectorizer *g, weft_op op, LLVMValueRef x) {
    weft_emitter *e = &g->emit;
    if (!weft_llvm_lanes(x))
        return weft_llvm_call_pure(e, weft_ops[op].text, &x, 1);
    for (unsigned i = 0; i < weft_llvm_lanes(x); i++) {
        LLVMValueRef lane = weft_constant(g, WEFT_I32, i);
        LLVMValueRef result = call_libm(g, op, LLVMBuildExtractElement(e->builder, x, lane, ""));
        x = LLVMBuildInsertElement(e->builder, x, result, lane, "");
    }
    return x;
}

static LLVMValueRef call_on_registers(weft_vectorizer *g, weft_op op, LLVMValueRef *operands) {
    weft_emitter *e = &g->emit;
    unsigned count = (unsigned)weft_ops[op].operand_count;
    bool is_double = LLVMGetTypeKind(weft_llvm_lane_type(operands[0])) == LLVMDoubleTypeKind;
    unsigned native = g->isa->vector_bytes / (is_double ? sizeof(double) : sizeof(float));
    unsigned lanes = weft_llvm_lanes(operands[0]);
    char name[64];
    (void)snprintf(name, sizeof name, "Sleef_%s_%s%c%u_%s%s", g->isa->has_fma ? "finz" : "cinz",
                   weft_ops[op].text, is_double ? 'd' : 'f', native, op == WEFT_OP_HYPOT ? "u05" : "u10",
                   g->isa->sleef_name);
    if (lanes == native)
        return weft_llvm_call_pure(e, name, operands, count);

    LLVMValueRef halves[2] = {0};
    for (unsigned half = 0; half < (lanes ? 2 : 1); half++) {
        LLVMValueRef arguments[2] = {0};
        for (unsigned i = 0; i < count; i++)
            arguments[i] = lanes ? weft_llvm_pick(e, operands[i], NULL, (int)(half * native), 1, native)
                                 : weft_llvm_splat(e, operands[i], native);
        halves[half] = weft_llvm_call_pure(e, name, arguments, count);
    }
    return lanes ? weft_llvm_pick(e, halves[0], halves[1], 0, 1, lanes)
                 : LLVMBuildExtractElement(e->builder, halves[0], weft_constant(g, WEFT_I32, 0), "");
}

LLVMValueRef weft_call_sleef(weft_emitter *e, weft_op op, LLVMValueRef *operands) {
    weft_vectorizer *g = (weft_vectorizer *)e;
    LLVMTypeRef type = weft_llvm_lane_type(operands[0]);
    LLVMTypeRef f64 = weft_llvm_type(e, WEFT_F64);
    if (type == f64)
        return has_short_range(op) ? call_libm(g, op, operands[0]) : call_on_registers(g, op, operands);
    if (!has_short_range(op) && !needs_subnormals(op))
        return call_on_registers(g, op, operands);
    LLVMValueRef wide[2] = {0};
    for (int i = 0; i < weft_ops[op].operand_count; i++)
        wide[i] = weft_llvm_convert(e, operands[i], f64, true);
    return weft_llvm_convert(e, call_on_registers(g, op, wide), type, true);
}
