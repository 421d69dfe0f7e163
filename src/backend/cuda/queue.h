/* The queue of launches that have not yet reached the stream. A plan's launches are held back until its last,
 * so that a sequence which has been seen before can go as one CUDA graph. Any other use of the stream must
 * flush the queue first. */
#ifndef WEFT_BACKEND_CUDA_QUEUE_H
#define WEFT_BACKEND_CUDA_QUEUE_H

#include "backend/cuda/context.h"

/* It has no padding, since it is compared as bytes. */
typedef struct weft_cuda_call {
    CUfunction function;
    uint32_t blocks[WEFT_AXIS_COUNT], threads[WEFT_AXIS_COUNT];
    uint32_t first_argument, argument_count; /* among those of its sequence */
} weft_cuda_call;

typedef struct weft_cuda_sequence {
    weft_cuda_call *calls;
    weft_scalar *arguments;
    uint32_t call_count, argument_count;
    uint32_t ordinal; /* among the sequences that a long plan is cut into */
} weft_cuda_sequence;

enum { WEFT_CUDA_MAX_HELD = 512, WEFT_CUDA_MAX_REPLAYS = 64 };

typedef struct weft_cuda_queue {
    weft_cuda_sequence held;
    weft_cuda_call calls[WEFT_CUDA_MAX_HELD];
    weft_scalar arguments[16 * WEFT_CUDA_MAX_HELD];
    struct weft_cuda_replay *replays[WEFT_CUDA_MAX_REPLAYS]; /* the latest used first, up to a NULL */
} weft_cuda_queue;

/* Returns an empty queue, which weft_free frees, or NULL if memory is short. */
weft_cuda_queue *weft_cuda_create_queue(void);

/* Launches at once, after those that are held. A lack of memory leaves the device usable. */
weft_status weft_cuda_issue(weft_cuda *cuda, weft_cuda_call call, weft_scalar *arguments, weft_error *error);

/* Adds a launch to the queue. Its function must have been launched before, so that it needs no more
 * memory. */
weft_status weft_cuda_hold(weft_cuda *cuda, weft_cuda_call call, const weft_scalar *arguments,
                           weft_error *error);
/* Submits the held launches to the stream. */
weft_status weft_cuda_flush(weft_cuda *cuda, weft_error *error);

/* Submits the held launches, and waits until the GPU has finished all its work. */
weft_status weft_cuda_finish(weft_cuda *cuda, weft_error *error);

/* The call as the driver takes it. `pointers` needs room for each argument. */
CUDA_KERNEL_NODE_PARAMS weft_cuda_spell_out(const weft_cuda_call *call, weft_scalar *arguments,
                                            void **pointers);

/* replay.c */

/* Launches the sequence as a graph, if it has been seen before and a graph can be had. */
weft_status weft_cuda_replay(weft_cuda *cuda, const weft_cuda_sequence *sequence, bool *has_launched,
                             weft_error *error);

/* Of those that call `function`, or all for NULL. */
void weft_cuda_drop_replays(weft_cuda *cuda, CUfunction function);

#endif
