/* The tile: the block of cells that one pass through the generated code computes. */
#ifndef WEFT_BACKEND_SIMD_TILE_H
#define WEFT_BACKEND_SIMD_TILE_H

#include "os/host.h"
#include "passes/analysis/uniformity.h"

enum {
    WEFT_MAX_LANES = 16,
    WEFT_MAX_TILE_SIDE = 4,
    WEFT_MAX_PARTS = WEFT_MAX_TILE_SIDE * WEFT_MAX_TILE_SIDE
};

/* A tile has `rows` by `vectors` parts, each of `width` lanes along x.
 *
 * A grid that is no multiple of the tile has its last tile moved back to end at the edge, so a few cells are
 * computed twice and no second copy of the code is needed. Only a grid that may be narrower than a vector
 * needs a mask. */
typedef struct weft_tile {
    uint32_t rows, vectors, width;
    uint32_t strip_tiles; /* The grid is covered in strips this many tiles wide, or row by row if it is 0. */
    bool transposes_down; /* Each tile is just below the last, and a transposed load makes use of that. */
    bool is_masked;
    bool is_skewed; /* See passes/optimize/skew_rows.c. */
    const weft_lanes *lanes;
    double cost; /* The most that one tile costs; see passes/analysis/cost.h. */
} weft_tile;

/* Chooses the best tile. `precomputed_axes` are those that the function's precomputed values depend on. */
weft_tile weft_choose_tile(weft_job *job, const weft_func *fn, const weft_host *host,
                           weft_axes precomputed_axes);

/* Returns how many rows a tile can have if they share their loads, and gives how many parts it can. */
uint32_t weft_most_tile_rows(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t *parts);

/* Returns the widest tile of at most `parts` for a function that has been skewed for so many rows. */
weft_tile weft_skewed_tile(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t rows,
                           uint32_t parts);

/* Returns the tile of scalar code, which is one cell. */
weft_tile weft_scalar_tile(weft_job *job, const weft_func *fn);

/* Returns a tile of a given size. */
weft_tile weft_tile_of(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t rows,
                       uint32_t vectors);

#endif
