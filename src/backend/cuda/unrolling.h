/* Chooses how far to unroll each loop of a CUDA kernel.
 *
 *   for (let i = -3; i <= 3; i++) sum += a[x + i];     wholly, so that neighbouring cells share their reads
 *   for (let i = 0; i < n; i++) sum += a[y][i];        in part, so that many reads are in flight at once
 *
 * A loop that has no counter, or in which cells may part, is left to LLVM. No sum is reordered. */
#ifndef WEFT_BACKEND_CUDA_UNROLLING_H
#define WEFT_BACKEND_CUDA_UNROLLING_H

#include "backend/cuda/shape.h"

/* Returns how many cells a thread could compute with every loop wholly unrolled, which may be less than one.
 * `ptx` must have its work formula, and its tile's lanes. */
double weft_most_unrolled_cells(const weft_func *fn, const weft_ptx *ptx);

/* Sets `unrolled_trips` and `reads_ahead`. `ptx` must have its tile. */
void weft_plan_unrolling(weft_job *job, const weft_func *fn, const weft_ptx_target *target, weft_ptx *ptx);

#endif
