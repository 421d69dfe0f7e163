/* Holds back kernel launches, and submits them to the stream one by one or as a CUDA graph. */
#include "backend/cuda/queue.h"

#include <string.h>

#include "backend/cuda/replay.h"
#include "base/memory.h"

/* A graph of fewer launches gains nothing. */
enum { MIN_REPLAYED_CALLS = 3 };

weft_cuda_queue *weft_cuda_create_queue(void) {
    weft_cuda_queue *queue = weft_allocate(sizeof *queue);
    if (queue)
        queue->held = (weft_cuda_sequence){.calls = queue->calls, .arguments = queue->arguments};
    return queue;
}

/* Submits the held launches. Their callers have already been told that they succeeded, so a failure loses the
 * device. */
static weft_status launch_held(weft_cuda *cuda, uint32_t next_ordinal, weft_error *error) {
    weft_cuda_sequence held = cuda->queue->held;
    cuda->queue->held = (weft_cuda_sequence){held.calls, held.arguments, .ordinal = next_ordinal};
    bool has_launched = false;
    if (held.call_count >= MIN_REPLAYED_CALLS)
        WEFT_TRY(weft_cuda_try_replay(cuda, &held, &has_launched, error));
    for (uint32_t i = 0; !has_launched && i < held.call_count; i++)
        WEFT_TRY(weft_cuda_require(cuda, weft_cuda_launch_call(cuda, &held.calls[i], held.arguments),
                                   "launch a kernel", error));
    return WEFT_OK;
}

weft_status weft_cuda_flush(weft_cuda *cuda, weft_error *error) {
    return launch_held(cuda, 0, error);
}

weft_status weft_cuda_finish(weft_cuda *cuda, weft_error *error) {
    WEFT_TRY(weft_cuda_flush(cuda, error));
    return weft_cuda_await_stream(cuda, error);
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
