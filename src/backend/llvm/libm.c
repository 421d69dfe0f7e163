/* Translates LIR's LIBRARY op for the CPU. The op is rare, so what matters is that it compiles quickly: a
 * whole vector goes through memory to one function, which loops over its lanes. */
#include "backend/llvm/libm.h"

#include <math.h>

static double apply(uint32_t function, double a, double b) {
#define OPERANDS_1 a
#define OPERANDS_2 a, b
#define AS_CASE(id, name, count) \
    case WEFT_OP_##id: return name(OPERANDS_##count);
    switch (function) {
        WEFT_LIBRARY_OPS(AS_CASE)
    default: return NAN;
    }
}

void weft_apply_libm(uint32_t function, uint32_t count, double *first, const double *second) {
    for (uint32_t i = 0; i < count; i++)
        first[i] = apply(function, first[i], second[i]);
}

/* Stores a value in new stack memory. That is allocated as the function starts, or it would grow with each
 * trip. */
static LLVMValueRef spill(const weft_translator *t, LLVMValueRef value) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(t->builder);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(current));
    LLVMPositionBuilder(t->builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef address = LLVMBuildAlloca(t->builder, LLVMTypeOf(value), "");
    LLVMPositionBuilderAtEnd(t->builder, current);
    LLVMBuildStore(t->builder, value, address);
    return address;
}

LLVMValueRef weft_call_libm(const weft_translator *t, weft_op function, LLVMValueRef *operands) {
    if (function == WEFT_OP_REM)
        return LLVMBuildFRem(t->builder, operands[0], operands[1], "");
    LLVMTypeRef wide = weft_llvm_shaped(LLVMDoubleTypeInContext(t->context), operands[0]);
    LLVMValueRef first = spill(t, LLVMBuildFPCast(t->builder, operands[0], wide, ""));
    LLVMValueRef second = operands[1] ? spill(t, LLVMBuildFPCast(t->builder, operands[1], wide, "")) : first;
    unsigned lanes = weft_llvm_lanes(operands[0]);
    LLVMValueRef arguments[] = {weft_llvm_i32(t, function), weft_llvm_i32(t, lanes ? lanes : 1), first,
                                second};
    LLVMTypeRef types[] = {LLVMTypeOf(arguments[0]), LLVMTypeOf(arguments[1]), LLVMTypeOf(first),
                           LLVMTypeOf(second)};
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(t->context), types, 4, false);
    LLVMValueRef callee = LLVMGetNamedFunction(t->module, WEFT_LIBM_SYMBOL);
    if (!callee) {
        callee = LLVMAddFunction(t->module, WEFT_LIBM_SYMBOL, type);
        weft_llvm_set_flag(callee, LLVMAttributeFunctionIndex, "nounwind");
    }
    LLVMBuildCall2(t->builder, type, callee, arguments, 4, "");
    return LLVMBuildFPCast(t->builder, LLVMBuildLoad2(t->builder, wide, first, ""), LLVMTypeOf(operands[0]),
                           "");
}
