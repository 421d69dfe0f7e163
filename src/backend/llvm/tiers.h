/* Tiered compilation for the CPU. It shows none of LLVM's types.
 *
 * Most kernels with tiny launches never win back the time that good code takes to compile. Such a kernel
 * starts in a baseline tier, which is the same module compiled with the least effort, so it gives the same
 * bits. The final code takes over once the baseline has lost about as much time as compiling that takes, or
 * for a launch that is not tiny. Work is counted in the units of passes/analysis/cost.h. */
#ifndef WEFT_BACKEND_LLVM_TIERS_H
#define WEFT_BACKEND_LLVM_TIERS_H

#include <stdatomic.h>

#include "backend/llvm/native.h"

typedef struct weft_tiers {
    struct weft_object *baseline,
        *final;                    /* Threads may still be in the baseline when the final code comes. */
    atomic_int_fast64_t work_left; /* How much more the baseline should do. */

    /* The final code is compiled from these. */
    struct LLVMOpaqueMemoryBuffer *bitcode;
    const char *const *names;
    weft_effort effort;
} weft_tiers;

/* Starts the JIT and finds the disk cache. It is called once, before anything is compiled for the CPU. */
weft_status weft_tiers_open(const weft_host *host, weft_error *error);

/* Compiles the first tier, for launches of about this much work. `names` lists the entries up to a NULL, and
 * must last for ever; the module need not have them all. The caller releases `tiers` after a failure too. */
weft_status weft_tiers_compile(weft_tiers *tiers, const weft_lir_module *module, weft_effort effort,
                               const char *const *names, double work);

/* Returns the address of the entry with that place among the names, or 0. Only the thread that compiled the
 * newest tier may ask. */
uintptr_t weft_tiers_address(const weft_tiers *tiers, uint32_t entry);

static inline bool weft_tiers_are_counting(const weft_tiers *tiers) {
    return atomic_load_explicit(&tiers->work_left, memory_order_relaxed) > 0;
}

/* Counts the work of a launch that is about to run, on any thread. Returns true to the one caller that has
 * compiled the final code. If compiling fails, the baseline stays. */
bool weft_tiers_count(weft_tiers *tiers, double work);

void weft_tiers_release(weft_tiers *tiers);

#endif
