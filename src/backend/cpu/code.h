/* A kernel that has been compiled for the CPU, and what the files of the CPU backend offer each other. */
#ifndef WEFT_BACKEND_CPU_CODE_H
#define WEFT_BACKEND_CPU_CODE_H

#include "backend/backend.h"
#include "backend/cpu/race.h"
#include "backend/machine_code.h"
#include "backend/simd/vectorize.h"

/* The code for the interior of the grid, the general code or the scalar code; see backend/simd/plan.h. */
typedef struct weft_partition {
    weft_entry *_Atomic entries[WEFT_STAGE_COUNT]; /* They change when the final code takes over from the
                                                      baseline. */
    int64_t tile_width, tile_height;
    int64_t strip_tiles;            /* As in weft_tile. */
    double costs[WEFT_STAGE_COUNT]; /* The most that one tile costs in each stage. */
    bool has_precomputation;
    weft_axes precomputed_axes;
    size_t precomputed_start; /* Where the precomputed values lie in a thread's scratch memory. */
} weft_partition;

/* An optimisation remark: a read in the source, and the kinds of code that it became. */
typedef struct weft_remark {
    weft_span span;
    weft_load_kinds load_kinds[WEFT_PARTITION_COUNT];
} weft_remark;

typedef struct weft_cpu_code {
    weft_machine_code *machine;
    weft_partition partitions[WEFT_PARTITION_COUNT];
    bool has_interior, has_scalars;
    bool runs_cells_once, logs; /* As the interface says. */
    weft_fold fold;             /* This and the next are for a scatter. */
    weft_bin_format bin_format;
    double first_sizes[WEFT_AXIS_COUNT], first_work; /* Those of the launch that it was compiled for. */
    weft_race race;
    weft_assumptions assumptions;
    WEFT_VECTOR(weft_remark) remarks; /* They are in the order of the source. */
    weft_job storage;                 /* It holds the assumptions and the remarks. */
    int64_t vector_width;
    bool has_own_grid, has_separate_rows;
    weft_rewrites rewrites;
    int64_t row_length;   /* The row of the reshaped grid, or 0 if that is all one row. */
    size_t scratch_bytes; /* Each thread needs this much, for its local arrays and then its precomputed
                             values. */
    uint32_t thread_count;
    atomic_bool was_brief; /* The last launch whose cost called for several threads had no need of them. */
    bool is_webassembly;   /* See launch.c. */
    uint32_t
        *reaches; /* The reach in each array, as in passes/analysis/reach.h; or NULL if it joins no chain. */
    uint32_t array_count;
    bool has_speculation, has_coalesced_runs, flushes, has_inline_math, has_math_calls;
} weft_cpu_code;

/* Returns the partition that has most of the cells. The grid is shared among the threads by its tiles. */
static inline const weft_partition *weft_main_partition(const weft_cpu_code *code) {
    return &code->partitions[code->has_interior ? WEFT_INTERIOR : WEFT_GENERAL];
}

/* ---- launch.c ---- */

/* Returns the most work that a launch on a grid of these sizes may take. */
double weft_cpu_work(const weft_cpu_code *code, const double *sizes);
weft_status weft_cpu_launch(weft_cpu_code *code, const weft_launch *launch, weft_error *error);

/* ---- chain.c ---- */

/* Returns a code's `reaches`, or NULL. A spare entry keeps those of a kernel with no arrays from being NULL.
 */
uint32_t *weft_reaches_in_chain(weft_job *job, const weft_codegen_plan *plan);

/* These are the backend's `may_chain` and `launch_chain`. */
bool weft_cpu_may_chain(const weft_code *code);
weft_status weft_cpu_launch_chain(const weft_code *const *codes, const weft_launch *launches, uint32_t *count,
                                  weft_error *error);

/* ---- scan.c ---- */

/* Does what the backend's `scan` does, on this many threads. */
weft_status weft_cpu_scan(uint32_t thread_count, const weft_array *values, const weft_array *keep,
                          const weft_array *result, weft_cancellation *cancellation, weft_error *error);

/* ---- sort.c ---- */

/* This is the backend's `sort`. */
weft_status weft_cpu_sort(const weft_device *device, const weft_array *values, bool gives_indices,
                          void *result, weft_cancellation *cancellation, weft_error *error);

/* ---- scatter.c ---- */

/* Does what weft_cpu_launch does, for a scatter. */
weft_status weft_cpu_scatter(weft_cpu_code *code, const weft_launch *launch, weft_error *error);

/* ---- explain.c ---- */

/* Makes the code's remarks. `load_kinds` is indexed by partition, and then by read. */
void weft_keep_remarks(weft_cpu_code *code, const weft_reads *reads, weft_load_kinds *const *load_kinds);
void weft_cpu_explain(const weft_code *code, weft_text *text);

#endif
