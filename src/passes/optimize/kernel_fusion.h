/* Kernel fusion inlines the function that makes an array (the producer) at each read of that array in another
 * function (the consumer), so that the array need never be stored.
 *
 *   load %guard, %x, %y   becomes   if %guard { the producer, for the cell %x, %y } else { 0 }
 *
 * Both functions are optimised, so their roundings are decided and the result has the same bits. */
#ifndef WEFT_PASSES_OPTIMIZE_KERNEL_FUSION_H
#define WEFT_PASSES_OPTIMIZE_KERNEL_FUSION_H

#include "ir/ir.h"

/* Returns the fused function, or NULL if it cannot be made or would be no faster. The consumer's `array` is
 * the producer's one result. The new function has the consumer's params and then the producer's, and likewise
 * their arrays, without that one. */
const weft_func *weft_fuse_kernels(weft_job *job, const weft_func *producer, const weft_func *consumer,
                                   uint32_t array);

#endif
