/* The design of a kernel's code: which functions it has, and the tile of each. */
#ifndef WEFT_BACKEND_SIMD_PLAN_H
#define WEFT_BACKEND_SIMD_PLAN_H

#include "backend/simd/tile.h"
#include "passes/grid/box.h"

/* The general code is right for any cell. Where there is an interior it has just the border. */
enum { WEFT_GENERAL, WEFT_INTERIOR, WEFT_PARTITION_COUNT };

/* See passes/grid/precompute.h. With no tape, the player does it all. */
enum { WEFT_MAIN_STAGE, WEFT_PRECOMPUTE_STAGE, WEFT_STAGE_COUNT };

typedef struct weft_tiled_func {
    const weft_func *fn; /* NULL if there is none */
    weft_tile tile;
    weft_axes precomputed_axes;
} weft_tiled_func;

typedef struct weft_codegen_plan {
    weft_tiled_func functions[WEFT_PARTITION_COUNT][WEFT_STAGE_COUNT];
    weft_assumptions assumptions; /* of the interior */
    bool has_own_grid;            /* see passes/grid/reshape.h */
    bool has_joined_exits;        /* see passes/optimize/join_exits.c */
} weft_codegen_plan;

weft_codegen_plan weft_plan_codegen(weft_job *job, const weft_func *fn, const weft_host *host);

#endif
