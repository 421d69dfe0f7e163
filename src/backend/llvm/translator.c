/* Shorthand for the parts of LLVM's C API that take several calls. */
#include "backend/llvm/translator.h"

#include <string.h>

#include "base/memory.h"

static LLVMTypeRef scalar_type(const weft_translator *t, weft_lir_type element) {
    switch (element) {
    case WEFT_LIR_VOID: return LLVMVoidTypeInContext(t->context);
    case WEFT_LIR_BOOL: return LLVMInt1TypeInContext(t->context);
    case WEFT_LIR_F32: return LLVMFloatTypeInContext(t->context);
    case WEFT_LIR_F64: return LLVMDoubleTypeInContext(t->context);
    case WEFT_LIR_PTR: return LLVMPointerTypeInContext(t->context, t->address_space);
    default: return LLVMIntTypeInContext(t->context, 8 * weft_lir_bytes(element));
    }
}

LLVMTypeRef weft_llvm_type(const weft_translator *t, weft_lir_type type) {
    LLVMTypeRef scalar = scalar_type(t, weft_lir_element(type));
    return weft_lir_is_vector(type) ? LLVMVectorType(scalar, weft_lir_lanes(type)) : scalar;
}

LLVMValueRef weft_llvm_i32(const weft_translator *t, uint32_t number) {
    return LLVMConstInt(LLVMInt32TypeInContext(t->context), number, false);
}

unsigned weft_llvm_lanes(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

LLVMTypeRef weft_llvm_shaped(LLVMTypeRef scalar, LLVMValueRef model) {
    return weft_llvm_lanes(model) ? LLVMVectorType(scalar, weft_llvm_lanes(model)) : scalar;
}

LLVMValueRef weft_llvm_splat(const weft_translator *t, LLVMValueRef scalar, unsigned lanes) {
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    LLVMValueRef first = LLVMBuildInsertElement(t->builder, empty, scalar, weft_llvm_i32(t, 0), "");
    LLVMValueRef zeros = LLVMConstNull(LLVMVectorType(LLVMInt32TypeInContext(t->context), lanes));
    return LLVMBuildShuffleVector(t->builder, first, empty, zeros, "");
}

LLVMValueRef weft_llvm_intrinsic(const weft_translator *t, const char *name, LLVMTypeRef *overloads,
                                 size_t overload_count, LLVMValueRef *arguments, unsigned argument_count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(t->module, id, overloads, overload_count);
    return LLVMBuildCall2(t->builder, LLVMGlobalGetValueType(function), function, arguments, argument_count,
                          "");
}

LLVMValueRef weft_llvm_call_pure(const weft_translator *t, const char *name, LLVMValueRef *arguments) {
    /* The attribute "memory" with the value 0 says that the function touches none. */
    static const char *const flags[] = {"memory", "nounwind", "willreturn", "speculatable"};
    unsigned count = arguments[1] ? 2 : 1;
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMTypeRef signature = LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(t->module, name);
    if (!function) {
        function = LLVMAddFunction(t->module, name, signature);
        for (size_t i = 0; i < WEFT_COUNT_OF(flags); i++)
            weft_llvm_set_flag(function, LLVMAttributeFunctionIndex, flags[i]);
    }
    return LLVMBuildCall2(t->builder, signature, function, arguments, count, "");
}

void weft_llvm_set_flag(LLVMValueRef function, LLVMAttributeIndex where, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, where,
                            LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(function)), kind, 0));
}

void weft_llvm_set_option(LLVMValueRef function, const char *name, const char *value) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(function)), name,
                                                      (unsigned)strlen(name), value,
                                                      (unsigned)strlen(value)));
}

LLVMMetadataRef weft_llvm_metadata_text(const weft_translator *t, const char *text) {
    return LLVMMDStringInContext2(t->context, text, strlen(text));
}

void weft_llvm_attach(const weft_translator *t, LLVMValueRef instruction, const char *kind,
                      LLVMMetadataRef node) {
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(t->context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(t->context, node));
}
