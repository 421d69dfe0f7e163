/* A kernel, compiled for the CPU. */
#ifndef WEFT_BACKEND_CPU_CODE_H
#define WEFT_BACKEND_CPU_CODE_H

#include "backend/backend.h"
#include "backend/cpu/generator.h"
#include "backend/cpu/tiers.h"
#include "passes/box.h"

typedef struct weft_cpu_code {
    weft_tiers tiers;
    /* These change when the final code takes over from a draft. */
    weft_entry *_Atomic general;
    weft_entry *_Atomic interior; /* NULL, or for the box in which the assumptions hold; `general`'s tile is
                                     then one vector */
    weft_assumptions assumptions;
    weft_job storage; /* holds those */
    int64_t vector_width, tile_width, tile_height;
    int64_t strip_tiles; /* the grid is walked down strips this many tiles wide; 0 for its whole width */
    bool has_own_grid;   /* see passes/regrid.h */
    double grid[WEFT_AXIS_COUNT];
    double tile_cost;
    size_t scratch_bytes; /* for each thread */
    uint32_t thread_count;
    bool flushes;
} weft_cpu_code;

/* A backend's `launch`. */
weft_status weft_cpu_launch(const weft_code *code, const weft_launch *launch, weft_error *error);

#endif
