/* A launch's grid as tiles, with its interior and its threads' scratch memory. */
#ifndef WEFT_BACKEND_CPU_TILING_H
#define WEFT_BACKEND_CPU_TILING_H

#include "backend/cpu/partition.h"

typedef struct weft_tiling {
    const weft_cpu_code *code;
    const weft_partition *partition; /* the partition whose tile size is used */
    const weft_launch *launch;
    char *scratch;
    int64_t width, height, depth;
    int64_t across, down; /* the numbers of tiles across and down a plane */
    int64_t strip;        /* the number of tiles across a strip */
    int64_t tile_count;
    int64_t done_count,
        end_count; /* The tiles between these two are the ones to be shared among the threads. */
    double tile_cost;
    _Atomic int64_t *finished_count; /* the tiles that all threads have run, or NULL if nobody listens */
    weft_heat heat;
    weft_rectangle interior;
    weft_interval interior_planes;
    bool keeps_to_rows; /* Whether no row outside a rectangle may be written, even with the right values. */
} weft_tiling;

static inline int64_t weft_round_up(int64_t count, int64_t unit) {
    return (count + unit - 1) / unit * unit;
}

static inline int64_t weft_least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t weft_most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* Divides a grid of these sizes into tiles. A tile's cost includes its share of the precompute stage. */
weft_tiling weft_lay_tiles(const weft_cpu_code *code, const double *sizes);

/* Does the same for a launch, and finds its interior. */
weft_tiling weft_tile_launch(const weft_cpu_code *code, const weft_launch *launch);

/* Sets `scratch`, which the caller frees, if the code needs any. Only then are there worker slots. */
weft_status weft_allocate_worker_slots(weft_tiling *t, uint32_t thread_count, weft_error *error);
weft_worker_slot *weft_worker_slot_at(const weft_tiling *t, uint32_t index);

void weft_run_rectangle(const weft_tiling *t, weft_worker_slot *worker, weft_rectangle r);

#endif
