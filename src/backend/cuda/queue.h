/* The queue of launches that have not yet reached the stream. A plan's launches are held back until its last,
 * so that a sequence which has been seen before can go as one CUDA graph. Any other use of the stream must
 * flush the queue first. */
#ifndef WEFT_BACKEND_CUDA_QUEUE_H
#define WEFT_BACKEND_CUDA_QUEUE_H

#include "backend/cuda/call.h"

enum { WEFT_CUDA_MAX_HELD = 512 };

typedef struct weft_cuda_queue {
    weft_cuda_sequence held;
    weft_cuda_call calls[WEFT_CUDA_MAX_HELD];
    weft_scalar arguments[16 * WEFT_CUDA_MAX_HELD];
} weft_cuda_queue;

/* Returns an empty queue, which weft_free frees, or NULL if memory is short. */
weft_cuda_queue *weft_cuda_create_queue(void);

/* Adds a launch to the queue. Its function must have been launched before, so that it needs no more
 * memory. */
weft_status weft_cuda_hold(weft_cuda *cuda, weft_cuda_call call, const weft_scalar *arguments,
                           weft_error *error);
/* Submits the held launches to the stream. */
weft_status weft_cuda_flush(weft_cuda *cuda, weft_error *error);

/* Submits the held launches, and waits until the GPU has finished all its work. */
weft_status weft_cuda_finish(weft_cuda *cuda, weft_error *error);

#endif
