/* One launch of a PTX kernel, and a sequence of such launches, for the queue and the graph cache. */
#ifndef WEFT_BACKEND_CUDA_CALL_H
#define WEFT_BACKEND_CUDA_CALL_H

#include "backend/cuda/context.h"

/* This struct must have no padding, since calls are compared as bytes. */
typedef struct weft_cuda_call {
    CUfunction function;
    uint32_t blocks[WEFT_AXIS_COUNT], threads[WEFT_AXIS_COUNT];
    uint32_t first_argument, argument_count; /* its range within the arguments of its sequence */
} weft_cuda_call;

typedef struct weft_cuda_sequence {
    weft_cuda_call *calls;
    weft_scalar *arguments;
    uint32_t call_count, argument_count;
    uint32_t ordinal; /* its position among the sequences that a long plan is cut into */
} weft_cuda_sequence;

/* Returns the call in the form that the driver takes. `pointers` needs room for each argument. */
static inline CUDA_KERNEL_NODE_PARAMS weft_cuda_node_params(const weft_cuda_call *call,
                                                            weft_scalar *arguments, void **pointers) {
    for (uint32_t i = 0; i < call->argument_count; i++)
        pointers[i] = &arguments[call->first_argument + i];
    return (CUDA_KERNEL_NODE_PARAMS){call->function,   call->blocks[0],         call->blocks[1],
                                     call->blocks[2],  call->threads[0],        call->threads[1],
                                     call->threads[2], .kernelParams = pointers};
}

/* Puts the call on the stream at once. */
static inline CUresult weft_cuda_launch_call(const weft_cuda *cuda, const weft_cuda_call *call,
                                             weft_scalar *arguments) {
    void *pointers[WEFT_PTX_MAX_SLOTS];
    CUDA_KERNEL_NODE_PARAMS p = weft_cuda_node_params(call, arguments, pointers);
    return weft_cu.LaunchKernel(p.func, p.gridDimX, p.gridDimY, p.gridDimZ, p.blockDimX, p.blockDimY,
                                p.blockDimZ, 0, cuda->stream, pointers, NULL);
}

#endif
