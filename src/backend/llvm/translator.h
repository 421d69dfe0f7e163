/* The state of a translation from LIR to LLVM IR, and the small steps that its files share. */
#ifndef WEFT_BACKEND_LLVM_TRANSLATOR_H
#define WEFT_BACKEND_LLVM_TRANSLATOR_H

#include <llvm-c/Core.h>

#include "lir/lir.h"
#include "os/host.h"

typedef struct weft_translator weft_translator;

struct weft_translator {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    const weft_isa *isa;     /* It is NULL for a GPU. */
    unsigned address_space;  /* Where the memory of arguments and of constant data lies. */
    bool has_float_extremes; /* Whether one instruction is JavaScript's minimum or maximum of float32. */

    /* Calls the target's math library. `operands[1]` is NULL for a function of one operand. */
    LLVMValueRef (*call_library)(const weft_translator *t, weft_op function, LLVMValueRef *operands);
};

LLVMTypeRef weft_llvm_type(const weft_translator *t, weft_lir_type type);
LLVMValueRef weft_llvm_i32(const weft_translator *t, uint32_t number);

/* Returns how many lanes a value has, or 0 for a scalar. */
unsigned weft_llvm_lanes(LLVMValueRef value);

/* Returns the type `scalar`, or a vector of it with as many lanes as `model`. */
LLVMTypeRef weft_llvm_shaped(LLVMTypeRef scalar, LLVMValueRef model);

LLVMValueRef weft_llvm_splat(const weft_translator *t, LLVMValueRef scalar, unsigned lanes);

LLVMValueRef weft_llvm_intrinsic(const weft_translator *t, const char *name, LLVMTypeRef *overloads,
                                 size_t overload_count, LLVMValueRef *arguments, unsigned argument_count);

/* Calls a library's function of one or two arguments, which have the type of its result. */
LLVMValueRef weft_llvm_call_pure(const weft_translator *t, const char *name, LLVMValueRef *arguments);

/* These give an attribute to a function, or to one of its parameters. */
void weft_llvm_set_flag(LLVMValueRef function, LLVMAttributeIndex where, const char *name);
void weft_llvm_set_option(LLVMValueRef function, const char *name, const char *value);

LLVMMetadataRef weft_llvm_metadata_text(const weft_translator *t, const char *text);
void weft_llvm_attach(const weft_translator *t, LLVMValueRef instruction, const char *kind,
                      LLVMMetadataRef node);

#endif
