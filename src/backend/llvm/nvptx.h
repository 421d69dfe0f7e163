/* Compiles an LIR module to PTX, the assembly that NVIDIA's driver takes. It shows none of LLVM's types. */
#ifndef WEFT_BACKEND_LLVM_NVPTX_H
#define WEFT_BACKEND_LLVM_NVPTX_H

#include "lir/lir.h"

/* Sets up LLVM's code generator for PTX. It is called before the rest, by one thread at a time. */
void weft_nvptx_open(void);

/* Returns the math library that a module may call: libdevice if it is installed. */
weft_math_library weft_nvptx_math_library(void);

typedef struct weft_nvptx_options {
    const char *architecture, *version; /* As LLVM names them, such as "sm_90" and "+ptx80". */
    uint32_t most_block_threads;
    bool takes_all_registers; /* Otherwise the driver saves registers, so that more threads run at once. */
    bool has_float_extremes;  /* As in weft_translator. */
    bool flushes_subnormals;  /* Only those of float32. */
    bool stops_at_llvm;       /* The text is to be the optimised LLVM IR. */
} weft_nvptx_options;

/* The module's first function is its entry. The text is in the module's arena. */
weft_status weft_nvptx_compile(const weft_lir_module *module, const weft_nvptx_options *options,
                               const char **text);

#endif
