/* A GPU thread computes a tile of cells: `rows` neighbours down the grid, by `columns` across it that lie
 * some way apart, so that neighbouring threads always touch neighbouring cells together. */
#ifndef WEFT_PASSES_ANALYSIS_THREAD_TILE_H
#define WEFT_PASSES_ANALYSIS_THREAD_TILE_H

#include "passes/analysis/loop_statistics.h"

typedef struct weft_thread_tile {
    uint32_t rows, columns;
    const weft_lanes *lanes;
} weft_thread_tile;

typedef struct weft_tile_limits {
    uint32_t spacing;   /* the distance between a tile's columns */
    uint32_t most_side; /* the most rows or columns in a tile, which is 1 for no tiles */
    /* The fewest threads that keep the GPU busy if each has many independent sums, and if each only streams.
     */
    double summing_threads, streaming_threads;
} weft_tile_limits;

weft_thread_tile weft_choose_thread_tile(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                         weft_tile_limits limits);

/* Returns whether a thread may compute more than one cell of the function. */
bool weft_may_tile(const weft_func *fn, weft_loop_statistics statistics);

/* Returns whether `side` cells that are `unit` apart fit along an axis of `size`, and leave little to be
 * computed twice at its end. */
bool weft_tile_fits(double size, uint32_t unit, uint32_t side);

/* Returns the first cell that is sure to have the same value as `cell`. Cells are numbered along the rows. */
static inline uint32_t weft_owner_in_tile(const weft_thread_tile *tile, const weft_inst *value,
                                          uint32_t cell) {
    weft_lanes lanes = tile->lanes[value->id];
    uint32_t column = cell % tile->columns;
    return (lanes.differs_by_row ? cell - column : 0) + (lanes.variation == WEFT_UNIFORM ? 0 : column);
}

#endif
