/* The codegen plan of a kernel: which functions its code has, and the tile of each. There are up to five,
 * since each of two partitions of the grid may have two stages, and there may be scalar code too. */
#ifndef WEFT_BACKEND_SIMD_PLAN_H
#define WEFT_BACKEND_SIMD_PLAN_H

#include "backend/simd/bins.h"
#include "backend/simd/tile.h"
#include "passes/grid/box.h"

/* The general code is right for any cell. If there is also code for the interior, it runs only on the border.
 * The scalar code is a rival to both, for a kernel that may not gain from vectors.
 *
 * Where no cell may run twice, no tile may be moved back. The interior then takes only whole tiles, and the
 * general code takes the rest under a mask. */
enum { WEFT_GENERAL, WEFT_INTERIOR, WEFT_SCALAR, WEFT_PARTITION_COUNT };

/* The stages are those of passes/grid/precompute.h. If nothing is precomputed, the main stage does it all. */
enum { WEFT_MAIN_STAGE, WEFT_PRECOMPUTE_STAGE, WEFT_STAGE_COUNT };

typedef struct weft_tiled_func {
    const weft_func *fn; /* It is NULL if the plan has no such function. */
    weft_tile tile;
    weft_axes precomputed_axes;
} weft_tiled_func;

/* Which of the plan's passes from passes/optimize/ changed the code, for `explain()`. */
typedef struct weft_rewrites {
    bool has_sunk_exits, has_joined_exits, has_unrolled_loops, has_shared_quotients, has_shared_counters,
        has_packets, has_skewed_rows, has_uniform_branches;
} weft_rewrites;

typedef struct weft_codegen_plan {
    weft_tiled_func functions[WEFT_PARTITION_COUNT][WEFT_STAGE_COUNT];
    const weft_func *on_grid;     /* The function for any cell of the grid that is run, before it is split. */
    weft_assumptions assumptions; /* What holds for every cell of the interior. */
    bool favours_scalars;         /* Whether the scalar code is expected to be the faster. */
    bool races;                   /* Whether the clock may overrule that. */
    bool has_own_grid;            /* See passes/grid/reshape.h. */
    bool is_serial;               /* Whether one thread has to run all the cells. */
    weft_bin_format bin_format;
    bool updates_atomically; /* Whether several threads may update one element. */
    weft_rewrites rewrites;
} weft_codegen_plan;

weft_codegen_plan weft_plan_codegen(weft_job *job, const weft_func *fn, const weft_host *host);

#endif
