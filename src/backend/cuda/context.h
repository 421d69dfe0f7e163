/* The state of an open CUDA device: its primary context, and the one stream on which all of Weft's work for
 * it runs in order. */
#ifndef WEFT_BACKEND_CUDA_CONTEXT_H
#define WEFT_BACKEND_CUDA_CONTEXT_H

#include <pthread.h>

#include "backend/backend.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/ptx.h"
#include "base/size_class.h"

/* The staging buffer is pinned host memory in two halves, so that the host can fill or empty one while the
 * GPU copies the other. */
enum { WEFT_CUDA_HALF_BYTES = 2 << 20 };
typedef struct weft_cuda_staging {
    char *memory;
    CUevent is_free[2];
    uint32_t half;     /* the half that uploads are filling */
    size_t used_bytes; /* the bytes of that half that are in use */
} weft_cuda_staging;

enum { WEFT_CUDA_MAX_REPLAYS = 64 };

typedef struct weft_cuda {
    weft_device *device;
    weft_ptx_target target;
    CUcontext context;
    CUstream stream;
    CUevent is_idle; /* It is recorded at the end of the stream, in order to wait for that. */
    size_t memory_bytes;
    uint32_t host_thread_count;
    struct weft_cuda *opened_before;

    pthread_mutex_t lock; /* guards the stream and the rest of this group */
    weft_cuda_staging staging;
    struct weft_cuda_queue *queue;
    struct weft_cuda_replay *replays[WEFT_CUDA_MAX_REPLAYS]; /* the most recently used first, up to a NULL */

    /* This lock guards the pool's free lists, and is never held while waiting for the GPU */
    pthread_mutex_t spares_lock;
    weft_resident *spares[WEFT_SIZE_CLASS_COUNT];
    size_t spare_bytes;
} weft_cuda;

/* weft_cuda_enter takes the device's lock and makes its context current. If it succeeds, weft_cuda_leave must
 * follow, which returns `status` unless leaving fails. Every other function that takes a weft_cuda must be
 * called between the two. */
weft_status weft_cuda_enter(weft_cuda *cuda, weft_error *error);
weft_status weft_cuda_leave(weft_cuda *cuda, weft_status status, weft_error *error);

/* Checks the result of a driver call whose failure leaves device memory untrustworthy. A failure marks the
 * device as lost. */
weft_status weft_cuda_require(weft_cuda *cuda, CUresult result, const char *doing, weft_error *error);

/* These wait for an event, and for all that is on the stream. A long wait leaves the core to other threads.
 */
weft_status weft_cuda_await(weft_cuda *cuda, CUevent event, weft_error *error);
weft_status weft_cuda_await_stream(weft_cuda *cuda, weft_error *error);

#endif
