/* Calls to SLEEF, the vector math library of the CPU backend. */
#ifndef WEFT_BACKEND_LLVM_SLEEF_H
#define WEFT_BACKEND_LLVM_SLEEF_H

#include "backend/llvm/translator.h"

#define WEFT_SLEEF_LIBRARY "libsleef.so.3"

/* This is a translator's `call_library`. */
LLVMValueRef weft_call_sleef(const weft_translator *t, weft_op function, LLVMValueRef *operands);

#endif
