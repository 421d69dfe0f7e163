/* Chooses how many cells a GPU thread computes. Cells that share a loop's reads make each load serve several
 * of them. A kernel that only streams gets several so that enough loads are in flight to keep the memory
 * busy. */
#include <math.h>

#include "backend/cuda/shape.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/loop_statistics.h"

enum {
    MAX_SIDE = 8,
    MAX_CARRIED_REGISTERS = 64,
    MAX_TILED_SIZE = 3000, /* This bounds the instructions times the cells. */
    MAX_TILED_FUNCTIONS = 8,
    STREAMING_COLUMNS = 4,
    MAX_STREAMING_COST = 120,
    /* This many are enough if each has many independent sums. Streaming needs all that fit. */
    MIN_THREADS_A_MULTIPROCESSOR = 384,
    FULL_MULTIPROCESSOR = 2048
};

/* Returns whether `side` cells fit along an axis of `size`, and leave little to be computed twice at its end.
 */
static bool fits(double size, uint32_t unit, uint32_t side) {
    return ceil(size / (unit * side)) * side <= 1.13 * ceil(size / unit);
}

static double affordable_cells(const weft_func *fn, weft_loop_statistics statistics,
                               double cells_a_multiprocessor) {
    if (statistics.has_divergence || !statistics.carried_registers)
        return 1;
    double cells = fmin((double)MAX_CARRIED_REGISTERS / statistics.carried_registers,
                        (double)MAX_TILED_SIZE / fn->insts.count);
    cells = fmin(cells, MAX_TILED_FUNCTIONS / fmax(statistics.function_count, 1.0 / MAX_CARRIED_REGISTERS));
    return fmin(cells, cells_a_multiprocessor / MIN_THREADS_A_MULTIPROCESSOR);
}

weft_ptx_tile weft_choose_ptx_tile(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                   const weft_ptx_target *target) {
    const weft_param *grid = weft_grid_of(fn->interface);
    weft_ptx_tile tile = {1, 1, weft_classify_lanes(job, fn, ranges, true)};
    weft_loop_statistics statistics = weft_find_loop_statistics(fn, tile.lanes);
    /* Tiles may overhang the grid, and each cell of a scatter must run just once. */
    if (!target->has_tiles || statistics.has_local_memory ||
        fn->interface->collective.kind == WEFT_SCATTERING)
        return tile;
    double share = grid[0].value * grid[1].value * grid[2].value / target->multiprocessor_count;
    bool only_streams = !weft_has_loop(fn) && weft_cell_cost(fn, ranges) <= MAX_STREAMING_COST;
    if (share >= STREAMING_COLUMNS * FULL_MULTIPROCESSOR && only_streams &&
        fits(grid[0].value, WEFT_PTX_WARP, STREAMING_COLUMNS))
        tile.columns = STREAMING_COLUMNS;

    double most = affordable_cells(fn, statistics, share);
    for (uint32_t side = 2; side <= MAX_SIDE; side *= 2) {
        if (statistics.has_shared_column && side * tile.columns <= most && fits(grid[1].value, 1, side))
            tile.rows = side;
        if (statistics.has_shared_row && side * tile.rows <= most && fits(grid[0].value, WEFT_PTX_WARP, side))
            tile.columns = side;
    }
    return tile;
}
