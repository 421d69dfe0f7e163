/* Copying arrays between the host and a CUDA device. */
#ifndef WEFT_BACKEND_CUDA_TRANSFER_H
#define WEFT_BACKEND_CUDA_TRANSFER_H

#include "backend/cuda/pool.h"

/* Copies an array, with any gaps that it has, to a new block. The caller's memory may change once this
 * returns. */
weft_status weft_cuda_upload(weft_cuda *cuda, const weft_array *from, weft_cuda_block **block,
                             weft_error *error);

/* Copies a block that holds a dense array to `to`, which may have gaps, and waits for the copy. */
weft_status weft_cuda_download(weft_cuda *cuda, const weft_cuda_block *block, const weft_array *to,
                               weft_error *error);

#endif
