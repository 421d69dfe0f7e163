/* Translates an LIR module to LLVM IR. */
#ifndef WEFT_BACKEND_LLVM_TRANSLATE_H
#define WEFT_BACKEND_LLVM_TRANSLATE_H

#include "backend/llvm/translator.h"

/* Adds the LIR module's functions and data to the translator's module, under the same names. A failure is
 * described in the error of the LIR module's job. Builds without NDEBUG verify the LIR first. */
weft_status weft_llvm_translate(const weft_translator *t, const weft_lir_module *module);

#endif
