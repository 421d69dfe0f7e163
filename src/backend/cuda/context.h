/* The state of an open CUDA device: its primary context, and the one stream on which all of Weft's work for
 * it runs in order. */
#ifndef WEFT_BACKEND_CUDA_CONTEXT_H
#define WEFT_BACKEND_CUDA_CONTEXT_H

#include <pthread.h>

#include "backend/backend.h"
#include "backend/cuda/driver.h"
#include "backend/cuda/ptx.h"
#include "base/size_class.h"

/* This is an allocation of device memory. The stream keeps order, so a block may be released as soon as its
 * last use is queued. */
typedef struct weft_cuda_block {
    weft_resident resident; /* its `next` also links the pool's free lists */
    CUdeviceptr address;
    weft_size_class size;
} weft_cuda_block;

/* The staging buffer is pinned host memory in two halves, so that the host can fill or empty one while the
 * GPU copies the other. */
enum { WEFT_CUDA_HALF_BYTES = 4 << 20 };
typedef struct weft_cuda_staging {
    char *memory;
    CUevent is_free[2];
    uint32_t half;     /* the half that uploads are filling */
    size_t used_bytes; /* the bytes of that half that are in use */
} weft_cuda_staging;

typedef struct weft_cuda {
    weft_device *device;
    weft_ptx_target target;
    CUcontext context;
    CUstream stream;
    size_t memory_bytes;
    struct weft_cuda *opened_before;

    pthread_mutex_t lock; /* guards the stream and the rest of this group */
    weft_cuda_staging staging;
    struct weft_cuda_queue *queue;

    /* guards the pool's free lists, and is never held while waiting for the GPU */
    pthread_mutex_t spares_lock;
    weft_resident *spares[WEFT_SIZE_CLASS_COUNT];
    size_t spare_bytes;
} weft_cuda;

/* context.c */
weft_status weft_cuda_open(weft_device *device, const weft_host *host, weft_error *error);

/* weft_cuda_enter takes the device's lock and makes its context current. If it succeeds, weft_cuda_leave must
 * follow, which returns `status` unless leaving fails. Every other function that takes a weft_cuda must be
 * called between the two. */
weft_status weft_cuda_enter(weft_cuda *cuda, weft_error *error);
weft_status weft_cuda_leave(weft_cuda *cuda, weft_status status, weft_error *error);

/* Checks the result of a driver call whose failure leaves device memory untrustworthy. A failure marks the
 * device as lost. */
weft_status weft_cuda_require(weft_cuda *cuda, CUresult result, const char *doing, weft_error *error);

/* pool.c. Any thread may release a block at any time, and NULL too. */
weft_status weft_cuda_take(weft_cuda *cuda, size_t bytes, weft_cuda_block **block, weft_error *error);
void weft_cuda_release_block(weft_cuda_block *block);
weft_status weft_cuda_free_spares(weft_cuda *cuda, size_t kept_bytes, weft_error *error);

/* transfer.c. An upload keeps the array's gaps, and the caller's memory may change once it returns. A
 * download is of a block that has none. */
weft_status weft_cuda_upload(weft_cuda *cuda, const weft_array *from, weft_cuda_block **block,
                             weft_error *error);
weft_status weft_cuda_download(weft_cuda *cuda, const weft_cuda_block *block, const weft_array *to,
                               weft_error *error);

#endif
