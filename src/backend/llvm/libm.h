/* Calls from native code to the C library's math functions. */
#ifndef WEFT_BACKEND_LLVM_LIBM_H
#define WEFT_BACKEND_LLVM_LIBM_H

#include "backend/llvm/translator.h"

/* This is a translator's `call_library`. */
LLVMValueRef weft_call_libm(const weft_translator *t, weft_op function, LLVMValueRef *operands);

/* The code that it makes calls this function by this name. It replaces each of `first` with its result. */
#define WEFT_LIBM_SYMBOL "weft_apply_libm"
void weft_apply_libm(uint32_t function, uint32_t count, double *first, const double *second);

#endif
