/* Puts the function that makes an array in the place of each read of that array, so that the array need never
 * be stored.
 *
 *   load %guard, %x, %y   becomes   if %guard { the producer, for the cell %x, %y } else { 0 }
 *
 * Both functions are optimised, so their roundings are settled and the result has the same bits. */
#ifndef WEFT_PASSES_OPTIMIZE_KERNEL_FUSION_H
#define WEFT_PASSES_OPTIMIZE_KERNEL_FUSION_H

#include "ir/ir.h"

/* The consumer's `array` is the producer's one result. The new function has the consumer's params and then
 * the producer's, and likewise their arrays, but for that one. NULL if it cannot be made, or would be no
 * faster. */
const weft_func *weft_fuse_kernels(weft_job *job, const weft_func *producer, const weft_func *consumer,
                                   uint32_t array);

#endif
