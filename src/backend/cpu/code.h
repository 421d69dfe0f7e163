/* A kernel, compiled for the CPU. */
#ifndef WEFT_BACKEND_CPU_CODE_H
#define WEFT_BACKEND_CPU_CODE_H

#include "backend/backend.h"
#include "backend/cpu/generator.h"
#include "backend/cpu/tiers.h"

/* The code for the interior, or the general code; see design.h. */
typedef struct weft_zone {
    weft_entry *_Atomic entries[WEFT_ROLES_IN_ZONE]; /* they change when final code takes over from a draft */
    int64_t tile_width, tile_height;
    int64_t strip_tiles;              /* as in weft_tile */
    double costs[WEFT_ROLES_IN_ZONE]; /* likewise */
    bool has_tape;
    weft_axes tape_axes;
    size_t tape_start; /* in a thread's scratch memory */
} weft_zone;

/* A read in the source, and what became of it. */
typedef struct weft_fate {
    weft_span span;
    weft_ways ways[WEFT_ZONE_COUNT];
} weft_fate;

typedef struct weft_cpu_code {
    weft_tiers tiers;
    weft_zone zones[WEFT_ZONE_COUNT];
    bool has_interior;
    weft_assumptions assumptions;
    WEFT_VECTOR(weft_fate) fates; /* in the order of the source */
    weft_job storage;             /* holds those two */
    int64_t vector_width;
    bool has_own_grid, has_joined_exits;
    int64_t row_length;   /* of that grid; 0 if it is all one row */
    size_t scratch_bytes; /* for each thread: its local arrays, and then its tapes */
    uint32_t thread_count;
    atomic_bool was_brief; /* the last launch whose cost called for several threads had no need of them */
    bool flushes, has_inline_math, has_math_calls;
} weft_cpu_code;

/* The zone that has most of the cells. The grid is shared out by its tiles. */
static inline const weft_zone *weft_main_zone(const weft_cpu_code *code) {
    return &code->zones[code->has_interior ? WEFT_INTERIOR : WEFT_GENERAL];
}

/* launch.c */

/* Of a launch on a grid of these sizes, at the most. */
double weft_cpu_work(const weft_cpu_code *code, const double *sizes);
weft_status weft_cpu_launch(weft_cpu_code *code, const weft_launch *launch, weft_error *error);

/* sweep.c: a backend's `sweep`. */
weft_status weft_cpu_sweep(const weft_device *device, const weft_array *values, const weft_array *keep,
                           const weft_array *result, weft_watch *watch, weft_error *error);

/* explain.c. `ways` are by zone, and then by read. */
void weft_keep_fates(weft_cpu_code *code, const weft_reads *reads, weft_ways *const *ways);
void weft_cpu_explain(const weft_code *code, weft_text *text);

#endif
