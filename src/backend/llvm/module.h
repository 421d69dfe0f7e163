/* LLVM's calls on a whole module, with their failures as ours. */
#ifndef WEFT_BACKEND_LLVM_MODULE_H
#define WEFT_BACKEND_LLVM_MODULE_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include "base/error.h"

/* Both take over what LLVM gave. The second is for a failure that can only be our fault. */
weft_status weft_llvm_check(LLVMErrorRef failure, weft_status status, const char *doing, weft_error *error);
weft_status weft_llvm_check_message(bool has_failed, char *message, const char *doing, weft_error *error);

/* Builds without NDEBUG verify the module first. */
weft_status weft_llvm_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes,
                                 weft_error *error);

/* The caller disposes of `output`. */
weft_status weft_llvm_generate_code(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                    LLVMCodeGenFileType type, LLVMMemoryBufferRef *output, weft_error *error);

#endif
