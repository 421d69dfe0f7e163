/* Turns a module into machine code for this processor, and loads that into the process with LLVM's ORC JIT.
 */
#ifndef WEFT_BACKEND_LLVM_JIT_H
#define WEFT_BACKEND_LLVM_JIT_H

#include <llvm-c/Core.h>
#include <llvm-c/Orc.h>

#include "backend/llvm/disk_cache.h"
#include "backend/machine_code.h"

/* This is called once, before the rest. */
weft_status weft_jit_open(const weft_host *host, const char **cpu_name, weft_error *error);

/* An LLVM module that one thread is compiling. */
typedef struct weft_compilation {
    LLVMContextRef context;
    LLVMModuleRef module;
    weft_effort effort;
} weft_compilation;

/* These begin with the translation of an LIR module, or with the module that `bitcode` was written from.
 * After a failure there is nothing to end. */
weft_status weft_compilation_begin(weft_compilation *compilation, weft_effort effort,
                                   const weft_lir_module *module);
bool weft_compilation_resume(weft_compilation *compilation, weft_effort effort, LLVMMemoryBufferRef bitcode);
void weft_compilation_end(weft_compilation *compilation);

/* Returns a digest of all that decides the machine code: the module, the processor, and our and LLVM's
 * versions. */
weft_digest weft_jit_digest(weft_effort effort, LLVMMemoryBufferRef bitcode);

weft_status weft_jit_optimize(const weft_compilation *compilation, weft_error *error);

/* Runs LLVM's code generator. The caller disposes of `output`. */
weft_status weft_jit_emit(const weft_compilation *compilation, LLVMCodeGenFileType type,
                          LLVMMemoryBufferRef *output, weft_error *error);

/* Loads an object file whose symbols are new to the process. Its code lasts until weft_jit_unload, which the
 * caller calls after a failure too. */
weft_status weft_jit_load(const char *bytes, size_t count, LLVMOrcResourceTrackerRef *tracker,
                          weft_error *error);
weft_status weft_jit_find(const char *symbol, uintptr_t *address, weft_error *error);
void weft_jit_unload(LLVMOrcResourceTrackerRef tracker);

#endif
