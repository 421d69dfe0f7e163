/* From the IR to PTX. None of this needs the driver.
 *
 * A thread computes a tile of cells: `rows` neighbours down the grid, by `columns` across it that are a warp
 * apart, so that a warp's threads always touch neighbouring cells together. It writes results that have no
 * gaps. */
#ifndef WEFT_BACKEND_CUDA_PTX_H
#define WEFT_BACKEND_CUDA_PTX_H

#include "passes/analysis/uniformity.h"

enum {
    WEFT_PTX_WARP = 32,
    WEFT_PTX_MAX_THREADS = 256, /* in a block, which leaves each all the registers that one can have */
    WEFT_PTX_MAX_SLOTS = 512    /* of up to 8 bytes, as a launch may pass 4 KB */
};

typedef struct weft_ptx_target {
    char architecture[8], version[8]; /* as LLVM names them */
    uint32_t multiprocessor_count;
    bool has_tiles;
} weft_ptx_target;

/* `capability` is 90 for 9.0. It is called before the rest, by one thread at a time. */
weft_status weft_choose_ptx_target(int capability, int driver_version, uint32_t multiprocessor_count,
                                   weft_ptx_target *target, weft_error *error);

typedef struct weft_ptx_tile {
    uint32_t rows, columns;
    const weft_lanes *lanes;
    double cell_cost; /* at the most */
} weft_ptx_tile;

weft_ptx_tile weft_choose_ptx_tile(weft_job *job, const weft_func *fn, const weft_ptx_target *target);

/* One parameter of the PTX kernel. */
typedef struct weft_slot {
    enum {
        WEFT_SLOT_ARRAY,
        WEFT_SLOT_RESULT,
        WEFT_SLOT_REPORT,      /* as in weft_launch */
        WEFT_SLOT_PARAM,       /* a boolean is an i32 */
        WEFT_SLOT_FIRST_BLOCK, /* along an axis, since a grid may take several launches */
    } kind;
    uint32_t index; /* of the array, the result, the param or the axis */
    weft_type type; /* VOID for an address */
} weft_slot;

typedef struct weft_ptx {
    const char *text; /* its entry is `kernel` */
    weft_ptx_tile tile;
    WEFT_VECTOR(weft_slot) slots;
} weft_ptx;

/* All of it is in the job's arena. With `as_llvm`, the text is LLVM's own, once optimised. */
weft_status weft_write_ptx(weft_job *job, const weft_func *fn, const weft_ptx_target *target, bool as_llvm,
                           weft_ptx *ptx);

/* Of each thread's local arrays. */
size_t weft_ptx_local_bytes(const weft_func *fn);

#endif
