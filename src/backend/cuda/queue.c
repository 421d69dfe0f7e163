/* Holds back kernel launches, and submits them to the stream one by one or as a CUDA graph. */
#include "backend/cuda/queue.h"

#include <string.h>

#include "base/memory.h"

/* A graph of fewer launches gains nothing. */
enum { MIN_REPLAYED_CALLS = 3 };

weft_cuda_queue *weft_cuda_create_queue(void) {
    weft_cuda_queue *queue = weft_allocate(sizeof *queue);
    if (queue)
        queue->held = (weft_cuda_sequence){.calls = queue->calls, .arguments = queue->arguments};
    return queue;
}

CUDA_KERNEL_NODE_PARAMS weft_cuda_spell_out(const weft_cuda_call *call, weft_scalar *arguments,
                                            void **pointers) {
    for (uint32_t i = 0; i < call->argument_count; i++)
        pointers[i] = &arguments[call->first_argument + i];
    return (CUDA_KERNEL_NODE_PARAMS){call->function,   call->blocks[0],         call->blocks[1],
                                     call->blocks[2],  call->threads[0],        call->threads[1],
                                     call->threads[2], .kernelParams = pointers};
}

static CUresult launch(const weft_cuda *cuda, const weft_cuda_call *call, weft_scalar *arguments) {
    void *pointers[WEFT_PTX_MAX_SLOTS];
    CUDA_KERNEL_NODE_PARAMS p = weft_cuda_spell_out(call, arguments, pointers);
    return weft_cu.LaunchKernel(p.func, p.gridDimX, p.gridDimY, p.gridDimZ, p.blockDimX, p.blockDimY,
                                p.blockDimZ, 0, cuda->stream, pointers, NULL);
}

/* Submits the held launches. Their callers have already been told that they succeeded, so a failure loses the
 * device. */
static weft_status launch_held(weft_cuda *cuda, uint32_t next_ordinal, weft_error *error) {
    weft_cuda_sequence held = cuda->queue->held;
    cuda->queue->held = (weft_cuda_sequence){held.calls, held.arguments, .ordinal = next_ordinal};
    bool has_launched = false;
    if (held.call_count >= MIN_REPLAYED_CALLS)
        WEFT_TRY(weft_cuda_replay(cuda, &held, &has_launched, error));
    for (uint32_t i = 0; !has_launched && i < held.call_count; i++)
        WEFT_TRY(
            weft_cuda_require(cuda, launch(cuda, &held.calls[i], held.arguments), "launch a kernel", error));
    return WEFT_OK;
}

weft_status weft_cuda_flush(weft_cuda *cuda, weft_error *error) {
    return launch_held(cuda, 0, error);
}

weft_status weft_cuda_finish(weft_cuda *cuda, weft_error *error) {
    WEFT_TRY(weft_cuda_flush(cuda, error));
    return weft_cuda_require(cuda, weft_cu.StreamSynchronize(cuda->stream), "finish its work", error);
}

/* A first launch allocates the local arrays of all the threads that the card can hold. */
weft_status weft_cuda_issue(weft_cuda *cuda, weft_cuda_call call, weft_scalar *arguments, weft_error *error) {
    WEFT_TRY(weft_cuda_flush(cuda, error));
    CUresult result = launch(cuda, &call, arguments);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        WEFT_TRY(weft_cuda_free_spares(cuda, 0, error));
        result = launch(cuda, &call, arguments);
    }
    return result == CUDA_ERROR_OUT_OF_MEMORY ? weft_cuda_check(result, "launch a kernel", error)
                                              : weft_cuda_require(cuda, result, "launch a kernel", error);
}

weft_status weft_cuda_hold(weft_cuda *cuda, weft_cuda_call call, const weft_scalar *arguments,
                           weft_error *error) {
    weft_cuda_sequence *held = &cuda->queue->held;
    if (held->call_count == WEFT_CUDA_MAX_HELD ||
        held->argument_count + call.argument_count > WEFT_COUNT_OF(cuda->queue->arguments))
        WEFT_TRY(launch_held(cuda, held->ordinal + 1, error));
    call.first_argument = held->argument_count;
    memcpy(held->arguments + held->argument_count, arguments, call.argument_count * sizeof *arguments);
    held->argument_count += call.argument_count;
    held->calls[held->call_count++] = call;
    return WEFT_OK;
}
