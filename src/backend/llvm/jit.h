/* From an LLVM module to machine code in this process. */
#ifndef WEFT_BACKEND_LLVM_JIT_H
#define WEFT_BACKEND_LLVM_JIT_H

#include <llvm-c/Core.h>
#include <llvm-c/Orc.h>

#include "backend/llvm/disk_cache.h"
#include "os/host.h"

/* Once, before the rest. */
weft_status weft_jit_open(const weft_host *host, weft_error *error);

/* LLVM's name for the processor that code is tuned for. */
const char *weft_jit_cpu_name(void);

/* How much of LLVM's time a kernel gets. Its loop passes and its better code generator take seconds on a huge
 * one. */
typedef enum weft_effort { WEFT_EFFORT_FULL, WEFT_EFFORT_NO_UNROLLING, WEFT_EFFORT_LEAST } weft_effort;

/* What one thread needs to compile one module. */
typedef struct weft_compilation {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    weft_effort effort;
} weft_compilation;

weft_compilation weft_compilation_begin(weft_effort effort);
/* Begins with the module that `bitcode` was written from. On failure there is nothing to end. */
bool weft_compilation_resume(weft_compilation *compilation, weft_effort effort, LLVMMemoryBufferRef bitcode);
void weft_compilation_end(weft_compilation *compilation);

/* Stands for all that decides the machine code of a module: itself, the processor, and our and LLVM's
 * versions. */
weft_digest weft_jit_digest(weft_effort effort, LLVMMemoryBufferRef bitcode);

weft_status weft_jit_optimize(const weft_compilation *compilation, weft_error *error);

/* The caller disposes of `output`. */
weft_status weft_jit_emit(const weft_compilation *compilation, LLVMCodeGenFileType type,
                          LLVMMemoryBufferRef *output, weft_error *error);

/* Loads an object file whose symbols are new to the process. Its code lasts until weft_jit_unload, which the
 * caller calls after a failure too. */
weft_status weft_jit_load(const char *bytes, size_t count, LLVMOrcResourceTrackerRef *tracker,
                          weft_error *error);
weft_status weft_jit_find(const char *symbol, uintptr_t *address, weft_error *error);
void weft_jit_unload(LLVMOrcResourceTrackerRef tracker);

#endif
