/* A kernel, loaded on a card. */
#ifndef WEFT_BACKEND_CUDA_CODE_H
#define WEFT_BACKEND_CUDA_CODE_H

#include "backend/cuda/queue.h"

typedef struct weft_cuda_code {
    weft_cuda *cuda;
    CUmodule module;
    CUfunction function;
    uint32_t rows, columns; /* of a thread's tile */
    double cell_cost;       /* likewise */
    uint32_t block_threads; /* that fill a multiprocessor best */
    bool has_run;           /* under the device's lock */

    weft_job storage; /* holds what the rest point to */
    weft_interface interface;
    const weft_slot *slots;
    uint32_t slot_count;
} weft_cuda_code;

/* A backend's `launch`. */
weft_status weft_cuda_launch(const weft_code *code, const weft_launch *launch, weft_error *error);

#endif
