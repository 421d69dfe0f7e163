/* Chooses the size of a tile, and the order in which the tiles cover the grid.
 *
 * More vectors hide the latency of a loop's dependent steps and share its scalar work. More rows share what a
 * loop loads for a whole column. Both cost registers and compile time, so only loops earn them, except in
 * WebAssembly, whose engines do not interleave the trips of the loop over tiles as LLVM does. */
#include "backend/simd/tile.h"

#include <math.h>

#include "backend/simd/target.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/induction_stride.h"
#include "passes/analysis/loop_statistics.h"

/* The first three bound a count in the function times the parts of the tile. */
enum {
    MAX_TILED_SIZE = 1600,   /* Instructions. */
    MAX_TILED_FUNCTIONS = 8, /* `Math` functions, which each take a millisecond to compile. */
    MAX_TILED_GATHERS = 12,  /* Gathers and transposed loads. */
    MIN_TILES_A_THREAD = 2,  /* It is twice that if tiles may take unequal times. */
    MIN_TRANSPOSED_ROWS = 8
};

static bool calls_in_loop(const weft_func *fn, const weft_host *host) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (weft_calls_math_library(host, inst) && weft_loop_around(inst))
            return true;
    }
    return false;
}

static uint32_t affordable_parts(const weft_func *fn, const weft_host *host, weft_loop_statistics statistics,
                                 uint32_t width) {
    if (host->disabled & WEFT_WITHOUT_TILES || !statistics.carried_registers || calls_in_loop(fn, host) ||
        statistics.has_local_memory || fn->interface->collective.is_of_partials)
        return 1;
    const weft_param *grid = weft_grid_of(fn->interface);
    double vectors = grid[0].range.high * grid[1].range.high * grid[2].range.high / width;
    /* A divergent loop waits for its own tests, which hides the cost of some spills. */
    double parts = fmin(host->isa->register_count / (statistics.has_divergence ? 1.0 : 2.0) /
                            statistics.carried_registers,
                        (double)MAX_TILED_SIZE / fn->insts.count);
    if (statistics.function_count)
        parts = fmin(parts, (double)MAX_TILED_FUNCTIONS / statistics.function_count);
    if (statistics.gather_count)
        parts = fmin(parts, (double)MAX_TILED_GATHERS / statistics.gather_count);
    uint32_t least_tiles = MIN_TILES_A_THREAD * (statistics.has_divergence ? 2 : 1) * host->thread_count;
    return (uint32_t)fmax(fmin(parts, vectors / least_tiles), 1);
}

/* Returns the longest side up to `most` that fits the grid, and does not compute much twice at its edge. */
static uint32_t fit_side(weft_range size, uint32_t unit, uint32_t most) {
    for (uint32_t side = WEFT_MAX_TILE_SIDE; side > 1; side /= 2) {
        double cells = side * unit;
        bool is_wasteful = ceil(size.high / cells) * cells > 1.13 * ceil(size.high / unit) * unit;
        if (side <= most && cells <= size.low && !is_wasteful)
            return side;
    }
    return 1;
}

/* Returns whether lanes read down a column of an array, each using a sliver of its cache line. */
static bool reads_columns(const weft_func *fn, const weft_lanes *lanes) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *load = fn->insts.items[id];
        if (load->op == WEFT_OP_LOAD && lanes[load->operands[2]->id].variation == WEFT_LINEAR &&
            lanes[load->operands[1]->id].variation == WEFT_UNIFORM)
            return true;
    }
    return false;
}

/* Counts the reads that go along an array's rows as the tiles go down the grid's. */
static uint32_t count_transposes_down(const weft_func *fn, const weft_lanes *lanes, const weft_host *host) {
    if (host->disabled & (WEFT_WITHOUT_TRANSPOSES | WEFT_WITHOUT_STRIPS) ||
        weft_grid_of(fn->interface)[1].value < MIN_TRANSPOSED_ROWS)
        return 0;
    uint32_t count = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *load = fn->insts.items[id];
        count +=
            load->op == WEFT_OP_LOAD && !weft_loop_around(load) && weft_suits_transposition(fn, lanes, load);
    }
    return count;
}

/* Where rows of tiles read the same memory, it should still be in the cache when the next row comes to it. */
static uint32_t choose_strip(const weft_func *fn, const weft_tile *tile, weft_axes precomputed_axes,
                             bool shares_column) {
    enum { COLUMN_STRIP_CELLS = 64 };
    if (precomputed_axes & WEFT_ALONG_Y)
        return 0;
    if (precomputed_axes & WEFT_ALONG_X || shares_column || tile->transposes_down)
        return 1;
    return reads_columns(fn, tile->lanes) ? (COLUMN_STRIP_CELLS - 1) / (tile->vectors * tile->width) + 1 : 0;
}

static weft_tile make_tile(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                           const weft_host *host, uint32_t rows, uint32_t vectors) {
    weft_tile tile = {.rows = rows, .vectors = vectors, .width = host->isa->vector_bytes / sizeof(float)};
    tile.is_masked = weft_grid_of(fn->interface)[0].range.low < tile.width;
    tile.lanes = weft_classify_lanes(job, fn, ranges, rows > 1);
    tile.cost = weft_cell_cost(fn, ranges) * rows * vectors;
    return tile;
}

weft_tile weft_tile_of(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t rows,
                       uint32_t vectors) {
    return make_tile(job, fn, weft_find_ranges(job, fn), host, rows, vectors);
}

weft_tile weft_scalar_tile(weft_job *job, const weft_func *fn) {
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    return (weft_tile){.rows = 1,
                       .vectors = 1,
                       .width = 1,
                       .lanes = weft_single_lane(job, fn, ranges),
                       .cost = weft_cell_cost(fn, ranges)};
}

/* A divergent loop runs until the slowest lane of the whole tile is done, which costs less than waiting for
 * gathers. Lanes that read far apart are a stream each. Two vectors of them hide the latency of a sum, but a
 * processor follows only so many. */
static uint32_t most_vectors(weft_loop_statistics statistics, uint32_t parts, uint32_t width) {
    enum { MOST_DIVERGENT_CELLS = 32, MOST_STREAMS = 32, MOST_ALIASED_STREAMS = 16 };
    if (statistics.has_distant_streams)
        return parts > 1 && !statistics.has_divergence &&
                       2 * width <= (statistics.may_alias_in_cache ? MOST_ALIASED_STREAMS : MOST_STREAMS)
                   ? 2
                   : 1;
    return statistics.has_divergence && !statistics.gather_count && parts * width > MOST_DIVERGENT_CELLS
               ? MOST_DIVERGENT_CELLS / width
               : parts;
}

/* Returns how many vectors a function gets that carries none round a loop, if no optimiser will unroll it. */
static uint32_t unrolled_vectors(const weft_func *fn, const weft_host *host,
                                 weft_loop_statistics statistics) {
    enum { MAX_UNROLLED_SIZE = 200, MAX_UNROLLED_FUNCTIONS = 16 };
    if (host->disabled & WEFT_WITHOUT_TILES || statistics.has_local_memory ||
        fn->interface->collective.is_of_partials)
        return 1;
    return (uint32_t)fmin((double)MAX_UNROLLED_SIZE / fn->insts.count,
                          MAX_UNROLLED_FUNCTIONS / fmax(statistics.function_count, 1));
}

/* Rows either share a column's loads, or make up for the vectors that a narrow grid has no room for. The
 * chunks of a reduction do not: one after another, they read memory as one stream. */
static uint32_t most_rows(const weft_func *fn, weft_loop_statistics by_row, uint32_t parts,
                          uint32_t vectors) {
    if (by_row.has_divergence)
        return 1;
    if (by_row.has_shared_column)
        return parts > 2 ? parts / 2 : parts;
    if (fn->interface->collective.is_interleaved)
        return 1;
    return (parts < WEFT_MAX_TILE_SIDE ? parts : WEFT_MAX_TILE_SIDE) / vectors;
}

weft_tile weft_choose_tile(weft_job *job, const weft_func *fn, const weft_host *host,
                           weft_axes precomputed_axes) {
    const weft_param *grid = weft_grid_of(fn->interface);
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    weft_tile tile = make_tile(job, fn, ranges, host, 1, 1);
    weft_loop_statistics statistics = weft_find_loop_statistics(fn, tile.lanes);
    uint32_t parts = affordable_parts(fn, host, statistics, tile.width);
    bool shares_column = false;
    if (parts > 1 && grid[1].range.low > 1) {
        const weft_lanes *by_row = weft_classify_lanes(job, fn, ranges, true);
        weft_loop_statistics across = weft_find_loop_statistics(fn, by_row);
        tile.rows = fit_side(grid[1].range, 1,
                             most_rows(fn, across, parts, fit_side(grid[0].range, tile.width, parts)));
        tile.lanes = tile.rows > 1 ? by_row : tile.lanes;
        shares_column = tile.rows > 1 && across.has_shared_column;
    }
    uint32_t most = most_vectors(statistics, parts / tile.rows, tile.width);
    uint32_t transposes =
        tile.rows > 1 || precomputed_axes & WEFT_ALONG_Y ? 0 : count_transposes_down(fn, tile.lanes, host);
    tile.transposes_down = transposes > 0;
    if (transposes && !statistics.carried_registers &&
        fn->insts.count * WEFT_MAX_TILE_SIDE <= MAX_TILED_SIZE && !(host->disabled & WEFT_WITHOUT_TILES))
        most = MAX_TILED_GATHERS / transposes; /* More of each row of the result is then written at once. */
    if (host->isa->is_webassembly && !statistics.carried_registers)
        most = unrolled_vectors(fn, host, statistics);
    tile.vectors = fit_side(grid[0].range, tile.width, most);
    tile.cost *= tile.rows * tile.vectors;
    if (!(host->disabled & WEFT_WITHOUT_STRIPS) && grid[1].range.high > 1)
        tile.strip_tiles = choose_strip(fn, &tile, precomputed_axes, shares_column);
    return tile;
}

uint32_t weft_most_tile_rows(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t *parts) {
    weft_tile tile = weft_tile_of(job, fn, host, 1, 1);
    *parts = affordable_parts(fn, host, weft_find_loop_statistics(fn, tile.lanes), tile.width);
    return fit_side(weft_grid_of(fn->interface)[1].range, 1, *parts > 2 ? *parts / 2 : *parts);
}

weft_tile weft_skewed_tile(weft_job *job, const weft_func *fn, const weft_host *host, uint32_t rows,
                           uint32_t parts) {
    uint32_t vectors =
        fit_side(weft_grid_of(fn->interface)[0].range, host->isa->vector_bytes / sizeof(float), parts / rows);
    weft_tile tile = weft_tile_of(job, fn, host, rows, vectors);
    tile.is_skewed = true;
    return tile;
}
