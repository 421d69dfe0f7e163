/* Translates each LIR instruction that computes a value or touches memory to LLVM IR. */
#ifndef WEFT_BACKEND_LLVM_INSTRUCTIONS_H
#define WEFT_BACKEND_LLVM_INSTRUCTIONS_H

#include "backend/llvm/translator.h"

/* `operands` are already translated, and are followed by NULLs up to a length of 4. Returns NULL for the ops
 * that translate.c handles itself: leaves, variables, calls and control flow. */
LLVMValueRef weft_llvm_translate_instruction(const weft_translator *t, const weft_lir_value *value,
                                             LLVMValueRef *operands);

#endif
