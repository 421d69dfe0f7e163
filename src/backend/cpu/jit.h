/* From an LLVM module to machine code in this process. */
#ifndef WEFT_BACKEND_CPU_JIT_H
#define WEFT_BACKEND_CPU_JIT_H

#include <llvm-c/Orc.h>

#include "base/host.h"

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
    LLVMTargetMachineRef machine;
    weft_effort effort;
} weft_compilation;

weft_compilation weft_compilation_begin(weft_effort effort);
void weft_compilation_end(weft_compilation *compilation);
weft_status weft_jit_optimize(const weft_compilation *compilation, weft_error *error);

/* The caller disposes of `output`, or hands it to weft_jit_load. */
weft_status weft_jit_emit(const weft_compilation *compilation, LLVMCodeGenFileType type,
                          LLVMMemoryBufferRef *output, weft_error *error);

/* Takes over `object`. `symbol` must be new to the process, and its code lasts until weft_jit_unload. */
weft_status weft_jit_load(LLVMMemoryBufferRef object, const char *const *symbols, uint32_t count,
                          LLVMOrcResourceTrackerRef *tracker, uintptr_t *addresses, weft_error *error);
void weft_jit_unload(LLVMOrcResourceTrackerRef tracker);

#endif
