/* A kernel, compiled for the CPU. */
#ifndef WEFT_BACKEND_CPU_CODE_H
#define WEFT_BACKEND_CPU_CODE_H

#include "backend/backend.h"
#include "backend/llvm/tiers.h"
#include "backend/simd/vectorizer.h"

/* The code for the interior, or the general code; see design.h. */
typedef struct weft_partition {
    weft_entry *_Atomic entries[WEFT_STAGE_COUNT]; /* they change when final code takes over from a draft */
    int64_t tile_width, tile_height;
    int64_t strip_tiles;            /* as in weft_tile */
    double costs[WEFT_STAGE_COUNT]; /* likewise */
    bool has_precomputation;
    weft_axes precomputed_axes;
    size_t precomputed_start; /* in a thread's scratch memory */
} weft_partition;

/* A read in the source, and what became of it. */
typedef struct weft_remark {
    weft_span span;
    weft_load_kinds load_kinds[WEFT_PARTITION_COUNT];
} weft_remark;

typedef struct weft_cpu_code {
    weft_tiers tiers;
    weft_partition partitions[WEFT_PARTITION_COUNT];
    bool has_interior;
    weft_assumptions assumptions;
    WEFT_VECTOR(weft_remark) remarks; /* in the order of the source */
    weft_job storage;                 /* holds those two */
    int64_t vector_width;
    bool has_own_grid, has_joined_exits;
    int64_t row_length;   /* of that grid; 0 if it is all one row */
    size_t scratch_bytes; /* for each thread: its local arrays, and then its tapes */
    uint32_t thread_count;
    atomic_bool was_brief; /* the last launch whose cost called for several threads had no need of them */
    bool flushes, has_inline_math, has_math_calls;
} weft_cpu_code;

/* The zone that has most of the cells. The grid is shared out by its tiles. */
static inline const weft_partition *weft_main_partition(const weft_cpu_code *code) {
    return &code->partitions[code->has_interior ? WEFT_INTERIOR : WEFT_GENERAL];
}

/* launch.c */

/* Of a launch on a grid of these sizes, at the most. */
double weft_cpu_work(const weft_cpu_code *code, const double *sizes);
weft_status weft_cpu_launch(weft_cpu_code *code, const weft_launch *launch, weft_error *error);

/* sweep.c: a backend's `sweep`. */
weft_status weft_cpu_scan(const weft_device *device, const weft_array *values, const weft_array *keep,
                          const weft_array *result, weft_cancellation *cancellation, weft_error *error);

/* explain.c. `ways` are by zone, and then by read. */
void weft_keep_remarks(weft_cpu_code *code, const weft_reads *reads, weft_load_kinds *const *load_kinds);
void weft_cpu_explain(const weft_code *code, weft_text *text);

#endif
