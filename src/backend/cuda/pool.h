/* Blocks of memory on a CUDA device, and the pool that they come from. */
#ifndef WEFT_BACKEND_CUDA_POOL_H
#define WEFT_BACKEND_CUDA_POOL_H

#include "backend/cuda/context.h"

/* This is an allocation of device memory. The stream keeps order, so a block may be released as soon as its
 * last use is queued. */
typedef struct weft_cuda_block {
    weft_resident resident; /* its `next` also links the pool's free lists */
    CUdeviceptr address;
    weft_size_class size;
} weft_cuda_block;

/* Takes a block of at least `bytes` from the pool, or allocates one. */
weft_status weft_cuda_take(weft_cuda *cuda, size_t bytes, weft_cuda_block **block, weft_error *error);

/* Returns a block, which may be NULL, to the pool. Any thread may call this at any time. */
void weft_cuda_release_block(weft_cuda_block *block);

/* Frees the largest spare blocks until the pool holds no more than `kept_bytes`. */
weft_status weft_cuda_free_spares(weft_cuda *cuda, size_t kept_bytes, weft_error *error);

#endif
