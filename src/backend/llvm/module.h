/* Wraps LLVM's calls on a whole module, so that their failures become Weft's statuses. */
#ifndef WEFT_BACKEND_LLVM_MODULE_H
#define WEFT_BACKEND_LLVM_MODULE_H

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include "base/job.h"

/* These turn what LLVM reported into a status, and free it. The second is for a failure that can only be our
 * fault. */
weft_status weft_llvm_check(LLVMErrorRef failure, weft_status status, const char *doing, weft_error *error);
weft_status weft_llvm_check_message(bool has_failed, char *message, const char *doing, weft_error *error);

/* Runs a list of passes. Builds without NDEBUG verify the module first. */
weft_status weft_llvm_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes,
                                 weft_error *error);

/* Runs the code generator. The caller disposes of `output`. */
weft_status weft_llvm_generate_code(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                    LLVMCodeGenFileType type, LLVMMemoryBufferRef *output, weft_error *error);

/* Gives the module's LLVM IR, or the assembly that the code generator makes of it, as text in the job's
 * arena. */
weft_status weft_llvm_list(weft_job *job, LLVMTargetMachineRef machine, LLVMModuleRef module,
                           bool is_assembly, const char **text);

#endif
