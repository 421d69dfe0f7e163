/* NVIDIA's libdevice, the math library of the CUDA backend. */
#ifndef WEFT_BACKEND_LLVM_LIBDEVICE_H
#define WEFT_BACKEND_LLVM_LIBDEVICE_H

#include "backend/llvm/translator.h"

/* Looks for its file, and returns whether `path` has been set to one that can be read. */
bool weft_find_libdevice(char *path, size_t capacity);

/* This is a translator's `call_library`. */
LLVMValueRef weft_call_libdevice(const weft_translator *t, weft_op function, LLVMValueRef *operands);

/* Links in the functions that weft_call_libdevice has called, if there are any. */
weft_status weft_link_libdevice(LLVMModuleRef module, weft_error *error);

#endif
