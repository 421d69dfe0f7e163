/* The settings of a fold, and the shape of its first launch. That follows from the grid's sizes alone, so a
 * sum is taken in one order at any thread count and on any device. */
#include "runtime/folding.h"

#include <string.h>

#include "ir/array.h"

enum {
    MIN_PARTIALS = 4096,    /* that the user's cells go to, since each of those may take long */
    MAX_PARTIALS = 1 << 19, /* so that they are nowhere near the size of a large grid */
    USUAL_STEPS = 256,
    USUAL_ROWS = 16, /* read at once, in a fold along y or z: few enough streams to be fetched ahead */
    MOST_BIN_COPIES = 64,
    BINS_IN_CACHE = 1 << 18,
    LANE_COPIES = 4, /* so that a run of equal indices does not wait for each addition */
    BINS_IN_NEAREST_CACHE = 4096
};

static weft_status set_folding(weft_kernel *kernel, weft_collective collective, weft_grid grid,
                               weft_error *error) {
    if (!kernel || kernel->settings.collective.kind >= WEFT_PRIMITIVE)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel is NULL, or is a primitive");
    /* They are never stored, so only their count has a limit. */
    weft_array cells = {
        .element = WEFT_UINT8, .rank = grid.rank, .size = {grid.size[0], grid.size[1], grid.size[2]}};
    if (collective.fold == WEFT_FOLD_NONE)
        collective = (weft_collective){0};
    else
        WEFT_TRY(weft_complete_grid(&cells, error));
    if (collective.kind == WEFT_REDUCING && !collective.is_of_all && collective.axis >= grid.rank)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The grid has %d dimension%s, so it has no axis %c to reduce", grid.rank,
                         grid.rank == 1 ? "" : "s", "xyz"[collective.axis]);
    kernel->settings.collective = collective;
    memcpy(kernel->fold_grid, cells.size, sizeof cells.size);
    kernel->version++;
    return WEFT_OK;
}

weft_status weft_kernel_set_reduce(weft_kernel *kernel, weft_fold fold, weft_axis axis, weft_grid grid,
                                   weft_error *error) {
    if ((unsigned)fold > WEFT_FOLD_ARGMAX || (unsigned)axis > WEFT_AXIS_ALL)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The fold %d is no weft_fold, or the axis %d no weft_axis", fold, axis);
    weft_collective collective = {WEFT_REDUCING, (uint8_t)fold, (uint8_t)grid.rank, (uint8_t)axis,
                                  .is_of_all = axis == WEFT_AXIS_ALL};
    return set_folding(kernel, collective, grid, error);
}

weft_status weft_kernel_set_scatter(weft_kernel *kernel, weft_fold fold, weft_grid grid, weft_error *error) {
    if ((unsigned)fold > WEFT_FOLD_MAX)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "A scatter's fold must be a sum, a min or a max");
    return set_folding(kernel, (weft_collective){WEFT_SCATTERING, (uint8_t)fold, .rank = (uint8_t)grid.rank},
                       grid, error);
}

static size_t divide_up(size_t count, size_t unit) {
    return (count + unit - 1) / unit;
}

static size_t cells_of(const size_t *size) {
    return size[0] * size[1] * size[2];
}

/* Whether each row is best folded by one cell of the launch: there are enough of them to fill the lanes. */
static bool folds_whole_rows(const size_t *grid, bool is_of_partials) {
    size_t length = grid[0], rows = grid[1] * grid[2];
    return length <= (is_of_partials ? USUAL_STEPS : 1) || (rows >= 256 && length <= 64) ||
           (rows >= 1024 && length <= 512) || rows * WEFT_REDUCTION_LANES > 4 * (size_t)MAX_PARTIALS;
}

static size_t choose_steps(const size_t *grid, weft_collective collective) {
    size_t usual = collective.axis == WEFT_AXIS_X || collective.is_of_partials ? USUAL_STEPS : USUAL_ROWS;
    size_t steps = collective.is_of_partials ? usual : cells_of(grid) / MIN_PARTIALS;
    size_t least = divide_up(cells_of(grid), MAX_PARTIALS);
    steps = steps < usual ? steps : usual;
    return steps > least ? steps : least;
}

/* A launch that has a sequel leaves some chunks of the axis. Interleaved, its grid is the lanes by the chunks
 * of each row by the planes; in memory, that is the user's grid with shorter rows. */
static void lay_out_reduction(weft_call *call, const size_t *grid) {
    weft_collective *collective = &call->settings.collective;
    bool has_whole_rows = folds_whole_rows(grid, collective->is_of_partials);
    if (collective->is_of_all)
        collective->axis = !has_whole_rows || cells_of(grid) == grid[0] ? WEFT_AXIS_X
                           : grid[1] >= grid[2]                         ? WEFT_AXIS_Y
                                                                        : WEFT_AXIS_Z;
    collective->is_interleaved = collective->axis == WEFT_AXIS_X && !has_whole_rows;
    size_t runs = divide_up(grid[collective->axis], collective->is_interleaved ? WEFT_REDUCTION_LANES : 1);
    size_t chunks = collective->axis == WEFT_AXIS_X && has_whole_rows
                        ? 1
                        : divide_up(runs, choose_steps(grid, *collective));
    call->inputs.fold_params[WEFT_COLLECTIVE_PARAM_STEPS] = divide_up(runs, chunks);
    call->inputs.fold_params[WEFT_COLLECTIVE_PARAM_CHUNKS] = chunks;
    collective->has_combine_stage =
        collective->is_interleaved || chunks > 1 || (collective->is_of_all && cells_of(grid) > runs);
    if (!collective->has_combine_stage)
        return;
    weft_array *partials = &call->inputs.grid;
    *partials =
        (weft_array){.element = WEFT_FLOAT64, .rank = collective->rank, .size = {grid[0], grid[1], grid[2]}};
    partials->size[collective->axis] = collective->is_interleaved ? WEFT_REDUCTION_LANES : chunks;
    partials->size[1] *= collective->is_interleaved ? chunks : 1;
    partials->rank += collective->is_interleaved && collective->rank == 1;
    weft_fill_in_array(partials);
}

static weft_status check_reduced_shape(const weft_array *result, weft_collective collective,
                                       const size_t *grid, weft_error *error) {
    weft_axis axis = collective.is_of_all ? WEFT_AXIS_ALL : (weft_axis)collective.axis;
    weft_grid cells = {WEFT_AXIS_COUNT, {grid[0], grid[1], grid[2]}};
    weft_array left = weft_reduction_layout((weft_fold)collective.fold, axis, cells, WEFT_PRECISION_DOUBLE);
    if (memcmp(result->size, left.size, sizeof left.size) != 0)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The reduction leaves %zu by %zu cells, but the output has %zu by %zu by %zu",
                         left.size[0], left.size[1], result->size[0], result->size[1], result->size[2]);
    return WEFT_OK;
}

static weft_status lay_out_scatter(weft_call *call, const size_t *grid, weft_error *error) {
    size_t bins = call->result.size[0], copies = MOST_BIN_COPIES;
    if (call->result.rank != 1)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The output of a scatter must have 1 dimension");
    if (bins > WEFT_MAX_ELEMENTS - WEFT_SPARE_BINS)
        return weft_fail(error, WEFT_ERROR_LIMIT, "The size of a scatter may be at most %d",
                         WEFT_MAX_ELEMENTS - WEFT_SPARE_BINS);
    while (copies > 1 && copies * bins > BINS_IN_CACHE)
        copies /= 2;
    call->inputs.fold_params[WEFT_COLLECTIVE_PARAM_BINS] = bins;
    call->inputs.fold_params[WEFT_COLLECTIVE_PARAM_COPIES] = copies;
    call->inputs.fold_params[WEFT_COLLECTIVE_PARAM_LANE_COPIES] =
        bins * LANE_COPIES <= BINS_IN_NEAREST_CACHE ? LANE_COPIES : 1;
    call->settings.collective.has_combine_stage = true;
    call->inputs.grid = (weft_array){
        .element = WEFT_FLOAT64, .rank = call->settings.collective.rank, .size = {grid[0], grid[1], grid[2]}};
    weft_fill_in_array(&call->inputs.grid);
    return WEFT_OK;
}

weft_status weft_lay_out_fold(weft_kernel *kernel, weft_error *error) {
    weft_call *call = &kernel->call;
    weft_collective *collective = &call->settings.collective;
    if (call->result.flags & WEFT_ARRAY_IMAGE || !weft_is_dense(&call->result))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The output of a fold must have no gaps, and cannot be an image");
    collective->final_element = (uint8_t)call->result.element;
    collective->final_form = weft_form_of(&call->result);
    memcpy(call->inputs.fold_params + WEFT_COLLECTIVE_PARAM_GRID, kernel->fold_grid,
           sizeof kernel->fold_grid);
    if (collective->kind == WEFT_SCATTERING)
        return lay_out_scatter(call, kernel->fold_grid, error);
    if (collective->kind == WEFT_REDUCING) {
        WEFT_TRY(check_reduced_shape(&call->result, *collective, kernel->fold_grid, error));
        lay_out_reduction(call, kernel->fold_grid);
    }
    return WEFT_OK;
}
