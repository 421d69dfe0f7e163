/* What the CPU backend needs of LLVM besides compiled code, which tiers.h gives. It shows none of LLVM's
 * types. */
#ifndef WEFT_BACKEND_LLVM_NATIVE_H
#define WEFT_BACKEND_LLVM_NATIVE_H

#include "lir/lir.h"
#include "os/host.h"

/* How much of LLVM's time a kernel gets. Its loop passes and its better code generator take seconds on a huge
 * one. */
typedef enum weft_effort { WEFT_EFFORT_FULL, WEFT_EFFORT_NO_UNROLLING, WEFT_EFFORT_LEAST } weft_effort;

/* Returns LLVM's name for the processor that code is tuned for. */
const char *weft_jit_cpu_name(void);

/* Gives a module's optimised LLVM IR, or its assembly, as text in the module's arena. */
weft_status weft_jit_list(const weft_lir_module *module, weft_effort effort, bool is_assembly,
                          const char **text);

#endif
