/* Locks a CUDA device and makes its context current for a run of driver calls, waits for it, and marks it as
 * lost. */
#include "backend/cuda/context.h"

weft_status weft_cuda_enter(weft_cuda *cuda, weft_error *error) {
    /* The flag is also tested before taking the lock, which a forked child may never get. */
    if (!atomic_load(&cuda->device->is_lost)) {
        pthread_mutex_lock(&cuda->lock);
        if (!atomic_load(&cuda->device->is_lost)) {
            weft_status status =
                weft_cuda_check(weft_cu.CtxPushCurrent(cuda->context), "enter its context", error);
            if (status != WEFT_OK)
                pthread_mutex_unlock(&cuda->lock);
            return status;
        }
        pthread_mutex_unlock(&cuda->lock);
    }
    return weft_fail(
        error, WEFT_ERROR_DEVICE,
        "The device `%s` has been lost, with the textures that only it held, through an earlier failure "
        "or a fork",
        cuda->device->name);
}

weft_status weft_cuda_leave(weft_cuda *cuda, weft_status status, weft_error *error) {
    CUcontext left = NULL;
    weft_status popped = weft_cuda_require(cuda, weft_cu.CtxPopCurrent(&left), "leave its context",
                                           status == WEFT_OK ? error : NULL);
    pthread_mutex_unlock(&cuda->lock);
    return status == WEFT_OK ? popped : status;
}

weft_status weft_cuda_require(weft_cuda *cuda, CUresult result, const char *doing, weft_error *error) {
    if (result != CUDA_SUCCESS)
        atomic_store(&cuda->device->is_lost, true);
    return weft_cuda_check(result, doing, error);
}

/* Being woken takes longer than many a kernel, so a thread polls for this long before it sleeps. */
enum { POLLING_NANOSECONDS = 500000 };

weft_status weft_cuda_await(weft_cuda *cuda, CUevent event, weft_error *error) {
    int64_t end = weft_nanoseconds() + POLLING_NANOSECONDS;
    CUresult result = weft_cu.EventQuery(event);
    while (result == CUDA_ERROR_NOT_READY)
        result = weft_nanoseconds() < end ? weft_cu.EventQuery(event) : weft_cu.EventSynchronize(event);
    return weft_cuda_require(cuda, result, "finish its work", error);
}

/* An event that can wake a thread costs microseconds, so it is recorded only once polling has failed. */
weft_status weft_cuda_await_stream(weft_cuda *cuda, weft_error *error) {
    int64_t end = weft_nanoseconds() + POLLING_NANOSECONDS;
    CUresult result = weft_cu.StreamQuery(cuda->stream);
    while (result == CUDA_ERROR_NOT_READY && weft_nanoseconds() < end)
        result = weft_cu.StreamQuery(cuda->stream);
    if (result == CUDA_ERROR_NOT_READY) {
        result = weft_cu.EventRecord(cuda->is_idle, cuda->stream);
        result = result == CUDA_SUCCESS ? weft_cu.EventSynchronize(cuda->is_idle) : result;
    }
    return weft_cuda_require(cuda, result, "finish its work", error);
}
