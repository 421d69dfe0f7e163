/* Chooses how many cells a GPU thread computes. Cells that share a loop's reads make each load serve several
 * of them. A kernel that only streams gets several so that enough loads are in flight to keep the memory
 * busy. */
#include "passes/analysis/thread_tile.h"

#include <math.h>

#include "passes/analysis/cost.h"

enum {
    MAX_CARRIED_REGISTERS = 64,
    MAX_TILED_SIZE = 3000, /* This bounds the instructions times the cells. */
    MAX_TILED_FUNCTIONS = 8,
    STREAMING_COLUMNS = 4,
    MAX_STREAMING_COST = 120
};

bool weft_tile_fits(double size, uint32_t unit, uint32_t side) {
    return ceil(size / (unit * side)) * side <= 1.13 * ceil(size / unit);
}

/* Tiles may overhang the grid, and each cell of a scatter or a write in place must run just once. */
bool weft_may_tile(const weft_func *fn, weft_loop_statistics statistics) {
    return !statistics.has_local_memory && fn->interface->collective.kind != WEFT_SCATTERING &&
           !weft_runs_cells_once(fn->interface);
}

static double affordable_cells(const weft_func *fn, weft_loop_statistics statistics) {
    if (statistics.has_divergence || !statistics.carried_registers)
        return 1;
    double cells = fmin((double)MAX_CARRIED_REGISTERS / statistics.carried_registers,
                        (double)MAX_TILED_SIZE / fn->insts.count);
    return fmin(cells, MAX_TILED_FUNCTIONS / fmax(statistics.function_count, 1.0 / MAX_CARRIED_REGISTERS));
}

weft_thread_tile weft_choose_thread_tile(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                         weft_tile_limits limits) {
    const weft_param *grid = weft_grid_of(fn->interface);
    weft_thread_tile tile = {1, 1, weft_classify_lanes(job, fn, ranges, true)};
    weft_loop_statistics statistics = weft_find_loop_statistics(fn, tile.lanes);
    if (limits.most_side == 1 || !weft_may_tile(fn, statistics))
        return tile;
    double cells = grid[0].value * grid[1].value * grid[2].value;
    bool only_streams = !weft_has_loop(fn) && weft_cell_cost(fn, ranges) <= MAX_STREAMING_COST;
    if (cells >= STREAMING_COLUMNS * limits.streaming_threads && only_streams &&
        weft_tile_fits(grid[0].value, limits.spacing, STREAMING_COLUMNS))
        tile.columns = STREAMING_COLUMNS;

    double most = fmin(affordable_cells(fn, statistics), cells / limits.summing_threads);
    for (uint32_t side = 2; side <= limits.most_side; side *= 2) {
        if (statistics.has_shared_column && side * tile.columns <= most &&
            weft_tile_fits(grid[1].value, 1, side))
            tile.rows = side;
        if (statistics.has_shared_row && side * tile.rows <= most &&
            weft_tile_fits(grid[0].value, limits.spacing, side))
            tile.columns = side;
    }
    return tile;
}
