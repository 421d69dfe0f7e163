/* The shape of a CUDA kernel: the card that it is for, the cells of each thread, and the parameters that it
 * takes.
 *
 * The columns of a thread's tile come in runs of neighbours, and the runs of a warp's threads interleave. It
 * writes results that have no gaps. */
#ifndef WEFT_BACKEND_CUDA_SHAPE_H
#define WEFT_BACKEND_CUDA_SHAPE_H

#include "passes/analysis/thread_tile.h"
#include "passes/analysis/work.h"

enum {
    WEFT_PTX_WARP = 32,
    WEFT_PTX_MAX_THREADS =
        256, /* A block of this many leaves each thread all the registers that one can have. */
    WEFT_PTX_MAX_SLOTS = 512 /* A launch may pass 4 KB, and a slot takes up to 8 bytes. */
};

typedef struct weft_ptx_target {
    char architecture[8], version[8]; /* As LLVM names them. */
    uint32_t multiprocessor_count;
    bool has_float_extremes; /* whether one instruction is JavaScript's minimum or maximum of float32 */
    bool has_tiles, has_watchdog;
} weft_ptx_target;

/* One parameter of the PTX kernel. */
typedef struct weft_slot {
    enum {
        WEFT_SLOT_ARRAY,
        WEFT_SLOT_RESULT,
        WEFT_SLOT_REPORT,      /* As in weft_launch. */
        WEFT_SLOT_PARAM,       /* A boolean is passed as an i32. */
        WEFT_SLOT_FIRST_BLOCK, /* Where this launch starts along an axis, since a grid may take several. */
    } kind;
    uint32_t index; /* Which array, result, param or axis it is. */
    weft_type type; /* It is VOID for an address. */
} weft_slot;

typedef struct weft_ptx {
    const char *text; /* Its entry is named `kernel`. */
    weft_thread_tile tile;
    uint32_t run_length;            /* how many of the tile's columns are neighbours */
    const uint16_t *unrolled_trips; /* for each loop, by id, as in weft_lir_value */
    bool reads_ahead;               /* whether a loop is unrolled so that many reads can be in flight */
    weft_work_formula work;
    const weft_ranges *ranges;
    bool is_metered; /* A thread then stops with WEFT_REPORT_LONG_CELL, before the card's watchdog would fire.
                      */
    WEFT_VECTOR(weft_slot) slots;
} weft_ptx;

/* Returns the size of each thread's local arrays. */
size_t weft_ptx_local_bytes(const weft_func *fn);

#endif
