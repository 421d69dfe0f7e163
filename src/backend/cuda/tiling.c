/* Starts from the tile that suits any GPU, and fits it to CUDA's registers, unrolling and vector loads. */
#include "backend/cuda/tiling.h"

#include <math.h>

#include "backend/cuda/unrolling.h"
#include "ir/array.h"

/* A multiprocessor is busy with this many threads if each has many independent sums, and if each is brief. */
enum { SUMMING_THREADS = 384, BRIEF_THREADS = 768 };

/* A tall tile has twice the most rows. A multiprocessor holds only one block of those, so fewer fill it. */
enum { TALL_THREADS = 240 };

enum {
    MAX_SIDE = 8,
    MAX_TALL_SIZE = 32, /* A larger function would not leave 128 registers for its sums. */
    VECTOR_BYTES = 16,
    MAX_RUN = 4,
    BRIEF_ROWS = 4,
    MAX_BRIEF_CELLS = 16,
    MAX_STREAMING_CELLS = 8,
    MAX_STREAMING_COST = 640, /* This is for all of a thread's cells. */
    MAX_BRIEF_FUNCTIONS = 8
};

static bool is_known_multiple(weft_param param, uint32_t unit) {
    return weft_range_is_single(param.range) && fmod(param.range.low, unit) == 0;
}

/* Returns whether a run of neighbouring cells of an array, from a column that is a multiple of its length, is
 * one aligned vector in every row. */
static bool reads_as_vector(const weft_interface *interface, const weft_array_info *array, uint32_t length) {
    uint32_t elements = length * array->components;
    for (uint32_t axis = 1; axis < array->rank; axis++)
        if (!is_known_multiple(interface->params[array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1],
                               elements))
            return false;
    return elements * weft_element_bytes(array->element) <= VECTOR_BYTES;
}

/* Returns whether a thread should have `length` neighbouring columns. Unless they become vectors, a warp's
 * accesses to them would each touch several times as many cache lines. */
static bool suits_run(const weft_func *fn, const weft_thread_tile *tile, uint32_t length) {
    const weft_interface *interface = fn->interface;
    weft_param width = weft_grid_of(interface)[0];
    if (!is_known_multiple(width, length) || width.value < fmax(tile->columns, length) * WEFT_PTX_WARP)
        return false;
    for (uint32_t i = 0; i < interface->result_count; i++)
        if (length * interface->result_components[i] * weft_element_bytes(interface->result_element) >
            VECTOR_BYTES)
            return false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_LOAD && tile->lanes[id].variation != WEFT_UNIFORM &&
            !reads_as_vector(interface, &interface->arrays[inst->detail.index], length))
            return false;
    }
    return true;
}

/* Sizes the tile of a function that has no loops once they are unrolled, to at most `most` cells. Rows come
 * first, since they share reads whatever the alignment. */
static void size_brief_tile(const weft_func *fn, weft_thread_tile *tile, double most) {
    const weft_param *grid = weft_grid_of(fn->interface);
    tile->rows = tile->columns = 1;
    for (uint32_t rows = 2; rows <= fmin(most, BRIEF_ROWS) && weft_tile_fits(grid[1].value, 1, rows);
         rows *= 2)
        tile->rows = rows;
    for (uint32_t columns = 2; columns <= fmin(most / tile->rows, MAX_RUN); columns *= 2)
        if (weft_tile_fits(grid[0].value, WEFT_PTX_WARP, columns) &&
            (tile->rows == 1 || suits_run(fn, tile, columns)))
            tile->columns = columns;
}

/* Returns the most cells for a thread whose loops are all unrolled, or less than 2 if it should not be so. */
static double most_brief_cells(const weft_func *fn, const weft_ptx *ptx, weft_loop_statistics statistics) {
    if (!weft_may_tile(fn, statistics) || statistics.has_divergence || statistics.has_shared_column)
        return 0;
    double most = ptx->work.loops.count ? fmin(weft_most_unrolled_cells(fn, ptx), MAX_BRIEF_CELLS)
                                        : fmin(MAX_STREAMING_COST / ptx->work.cost, MAX_STREAMING_CELLS);
    return statistics.function_count ? fmin(most, (double)MAX_BRIEF_FUNCTIONS / statistics.function_count)
                                     : most;
}

void weft_plan_tile(weft_job *job, const weft_func *fn, const weft_ptx_target *target, weft_ptx *ptx) {
    const weft_param *grid = weft_grid_of(fn->interface);
    double count = target->multiprocessor_count;
    double share = grid[0].value * grid[1].value * grid[2].value / count;
    weft_tile_limits limits = {WEFT_PTX_WARP, target->has_tiles ? MAX_SIDE : 1, SUMMING_THREADS * count,
                               INFINITY};
    weft_thread_tile *tile = &ptx->tile;
    *tile = weft_choose_thread_tile(job, fn, ptx->ranges, limits);
    double brief_cells = most_brief_cells(fn, ptx, weft_find_loop_statistics(fn, tile->lanes));
    if (target->has_tiles && brief_cells >= 2)
        size_brief_tile(fn, tile, fmin(brief_cells, share / BRIEF_THREADS));
    else if (tile->rows * tile->columns == MAX_SIDE * MAX_SIDE && fn->insts.count <= MAX_TALL_SIZE &&
             share >= 2 * MAX_SIDE * MAX_SIDE * TALL_THREADS &&
             weft_tile_fits(grid[1].value, 1, 2 * MAX_SIDE))
        tile->rows *= 2;
    ptx->run_length = 1;
    for (uint32_t length = 2; length <= fmin(tile->columns, MAX_RUN) && suits_run(fn, tile, length);
         length *= 2)
        ptx->run_length = length;
}
