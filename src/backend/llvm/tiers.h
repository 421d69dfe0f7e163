/* Most kernels with tiny launches never win back the time that good code takes to compile. Such a kernel
 * starts with a draft, which is the same module compiled with the least effort, so it gives the same bits.
 * The final code takes over once the draft has lost about as much time as compiling that takes, or for a
 * launch that is not tiny. Work is in the units of passes/analysis/cost.h. */
#ifndef WEFT_BACKEND_LLVM_TIERS_H
#define WEFT_BACKEND_LLVM_TIERS_H

#include <stdatomic.h>

#include "backend/llvm/object.h"

typedef struct weft_tiers {
    weft_object *baseline, *final; /* threads may still be in the draft when the final code comes */
    atomic_int_fast64_t work_left; /* for the draft */

    /* To compile the final code from. */
    LLVMMemoryBufferRef bitcode;
    const char *const *names;
    weft_effort effort;
} weft_tiers;

/* `names` are as for weft_object_obtain, and last for ever. `work` is that of one launch. */
weft_status weft_tiers_compile(weft_tiers *tiers, const weft_compilation *compilation,
                               const char *const *names, double work, weft_error *error);

static inline bool weft_tiers_are_counting(const weft_tiers *tiers) {
    return atomic_load_explicit(&tiers->work_left, memory_order_relaxed) > 0;
}

/* Before a launch, on any thread. Gives the final code to the one caller that compiled it, and else NULL. If
 * compiling fails, the draft stays. */
const weft_object *weft_tiers_count(weft_tiers *tiers, double work);

void weft_tiers_release(weft_tiers *tiers);

#endif
