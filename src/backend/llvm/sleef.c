/* Translates LIR's LIBRARY op for the CPU. SLEEF's `finz` and `cinz` functions give each lane a result that
 * does not depend on the others, and a scalar goes through the same function, so a result is the same
 * whatever the tile. */
#include "backend/llvm/sleef.h"

#include <stdio.h>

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

static bool is_double(const weft_translator *t, LLVMValueRef value) {
    return LLVMTypeOf(value) == weft_llvm_shaped(LLVMDoubleTypeInContext(t->context), value);
}

/* Calls the C library's function of one operand, once for each lane. */
static LLVMValueRef call_libm(const weft_translator *t, weft_op op, LLVMValueRef x) {
    if (!weft_llvm_lanes(x))
        return weft_llvm_call_pure(t, weft_ops[op].text, (LLVMValueRef[]){x, NULL});
    for (unsigned i = 0; i < weft_llvm_lanes(x); i++) {
        LLVMValueRef result =
            call_libm(t, op, LLVMBuildExtractElement(t->builder, x, weft_llvm_i32(t, i), ""));
        x = LLVMBuildInsertElement(t->builder, x, result, weft_llvm_i32(t, i), "");
    }
    return x;
}

/* Returns `count` lanes, from lane `first` on, of `a` followed by `b`. */
static LLVMValueRef slice(const weft_translator *t, LLVMValueRef a, LLVMValueRef b, unsigned first,
                          unsigned count) {
    LLVMValueRef lanes[WEFT_LIR_MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = weft_llvm_i32(t, first + i);
    return LLVMBuildShuffleVector(t->builder, a, b, LLVMConstVector(lanes, count), "");
}

/* The operands are scalars, or fill one register, or fill two. */
static LLVMValueRef call_on_registers(const weft_translator *t, weft_op op, LLVMValueRef *operands) {
    bool is_wide = is_double(t, operands[0]);
    unsigned native = t->isa->vector_bytes / (is_wide ? sizeof(double) : sizeof(float));
    unsigned lanes = weft_llvm_lanes(operands[0]);
    char name[64];
    (void)snprintf(name, sizeof name, "Sleef_%s_%s%c%u_%s%s", t->isa->has_fma ? "finz" : "cinz",
                   weft_ops[op].text, is_wide ? 'd' : 'f', native, op == WEFT_OP_HYPOT ? "u05" : "u10",
                   t->isa->sleef_name);
    if (lanes == native)
        return weft_llvm_call_pure(t, name, operands);

    LLVMValueRef halves[2] = {0};
    for (unsigned half = 0; half < (lanes ? 2 : 1); half++) {
        LLVMValueRef arguments[2] = {0};
        for (unsigned i = 0; i < 2 && operands[i]; i++)
            arguments[i] = lanes ? slice(t, operands[i], operands[i], half * native, native)
                                 : weft_llvm_splat(t, operands[i], native);
        halves[half] = weft_llvm_call_pure(t, name, arguments);
    }
    return lanes ? slice(t, halves[0], halves[1], 0, lanes)
                 : LLVMBuildExtractElement(t->builder, halves[0], weft_llvm_i32(t, 0), "");
}

LLVMValueRef weft_call_sleef(const weft_translator *t, weft_op function, LLVMValueRef *operands) {
    if (function == WEFT_OP_REM)
        return LLVMBuildFRem(t->builder, operands[0], operands[1], "");
    if (is_double(t, operands[0]))
        return has_short_range(function) ? call_libm(t, function, operands[0])
                                         : call_on_registers(t, function, operands);
    if (!has_short_range(function) && !needs_subnormals(function))
        return call_on_registers(t, function, operands);
    LLVMValueRef wide[2] = {0};
    for (int i = 0; i < 2 && operands[i]; i++)
        wide[i] = LLVMBuildFPExt(t->builder, operands[i],
                                 weft_llvm_shaped(LLVMDoubleTypeInContext(t->context), operands[i]), "");
    return LLVMBuildFPTrunc(t->builder, call_on_registers(t, function, wide), LLVMTypeOf(operands[0]), "");
}
