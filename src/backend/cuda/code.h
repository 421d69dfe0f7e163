/* A kernel that has been loaded on a CUDA device, and the backend functions that cuda.c takes from other
 * files. */
#ifndef WEFT_BACKEND_CUDA_CODE_H
#define WEFT_BACKEND_CUDA_CODE_H

#include "backend/cuda/queue.h"
#include "backend/cuda/replay.h"
#include "backend/cuda/transfer.h"

typedef struct weft_cuda_code {
    weft_cuda *cuda;
    CUmodule module;
    CUfunction function;
    uint32_t rows, columns; /* the size of the tile of cells that one thread computes */
    bool is_float64;
    bool is_metered;        /* as in weft_ptx */
    uint32_t block_threads; /* the size of thread block that gives the best occupancy */
    bool has_run;           /* whether it has been launched; guarded by the device's lock */

    weft_job storage; /* the arena that holds what the next members point to */
    weft_interface interface;
    weft_work_formula work;
    const weft_slot *slots;
    uint32_t slot_count;
} weft_cuda_code;

/* These implement `open` (open.c) and `launch` (launch.c) of weft_backend. */
weft_status weft_cuda_open(weft_device *device, const weft_host *host, weft_error *error);
weft_status weft_cuda_launch(const weft_code *code, const weft_launch *launch, weft_error *error);

#endif
