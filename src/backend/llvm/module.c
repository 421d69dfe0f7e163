/* Verifies, optimises, compiles and prints an LLVM module, for the CPU and CUDA alike. */
#include "backend/llvm/module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

weft_status weft_llvm_check(LLVMErrorRef failure, weft_status status, const char *doing, weft_error *error) {
    if (!failure)
        return WEFT_OK;
    char *message = LLVMGetErrorMessage(failure);
    weft_fail(error, status, "LLVM failed to %s: %s", doing, message);
    LLVMDisposeErrorMessage(message);
    return status;
}

weft_status weft_llvm_check_message(bool has_failed, char *message, const char *doing, weft_error *error) {
    weft_status status =
        has_failed ? weft_fail(error, WEFT_ERROR_INTERNAL,
                               "A fault in Weft, please report it: LLVM failed to %s: %s", doing, message)
                   : WEFT_OK;
    LLVMDisposeMessage(message);
    return status;
}

weft_status weft_llvm_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes,
                                 weft_error *error) {
#ifndef NDEBUG
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    WEFT_TRY(weft_llvm_check_message(is_broken, message, "verify the code", error));
#endif
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    return weft_llvm_check(failure, WEFT_ERROR_INTERNAL, "optimise", error);
}

weft_status weft_llvm_generate_code(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                    LLVMCodeGenFileType type, LLVMMemoryBufferRef *output,
                                    weft_error *error) {
    char *message = NULL;
    bool has_failed = LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, output);
    return weft_llvm_check_message(has_failed, message, "generate code", error);
}

typedef struct listing {
    const char *text;
    size_t length;
} listing;

static void keep_listing(weft_job *job, void *context) {
    listing *l = context;
    l->text = weft_job_copy_text(job, l->text, l->length);
}

weft_status weft_llvm_list(weft_job *job, LLVMTargetMachineRef machine, LLVMModuleRef module,
                           bool is_assembly, const char **text) {
    LLVMMemoryBufferRef assembly = NULL;
    if (is_assembly)
        WEFT_TRY(weft_llvm_generate_code(machine, module, LLVMAssemblyFile, &assembly, job->error));
    char *printed = is_assembly ? NULL : LLVMPrintModuleToString(module);
    listing l = printed ? (listing){printed, strlen(printed)}
                        : (listing){LLVMGetBufferStart(assembly), LLVMGetBufferSize(assembly)};
    weft_status status = weft_job_run(job, keep_listing, &l);
    *text = status == WEFT_OK ? l.text : NULL;
    LLVMDisposeMemoryBuffer(assembly);
    LLVMDisposeMessage(printed);
    return status;
}
