/* Chooses the grid of a collective's first launch. It follows from the sizes of the user's grid alone, so a
 * sum is taken in the same order at any thread count and on any device. */
#include "runtime/call/collective_grid.h"

#include <string.h>

#include "ir/array.h"

enum {
    MIN_PARTIALS = 4096,    /* The user's cells may be slow, so there are enough for all threads. */
    MAX_PARTIALS = 1 << 19, /* The partial results must be far smaller than a large grid. */
    USUAL_STEPS = 256,
    USUAL_ROWS = 16, /* Along y or z, this many rows are few enough streams to be prefetched. */
    MOST_BIN_COPIES = 64,
    BINS_IN_CACHE = 1 << 18,
    LANE_COPIES = 4, /* With these, a run of equal indices need not wait for each addition. */
    BINS_IN_NEAREST_CACHE = 4096,
    LEAST_SPARSE_BINS = 1 << 16,
    MOST_SPARSE_BINS = 1 << 30, /* The marks must fit beside the bins. */
    LEAST_BINS_A_SPARSE_CELL = 32
};

static size_t divide_up(size_t count, size_t unit) {
    return (count + unit - 1) / unit;
}

static size_t cells_of(const size_t *size) {
    return size[0] * size[1] * size[2];
}

/* Returns whether it is best for one cell of the launch to reduce each whole row, as it is when the rows are
 * short or are enough to fill the lanes. */
static bool reduces_whole_rows(const size_t *grid, bool is_of_partials) {
    size_t length = grid[0], rows = grid[1] * grid[2];
    return length <= (is_of_partials ? USUAL_STEPS : 1) || (rows >= 256 && length <= 64) ||
           (rows >= 1024 && length <= 512) || rows * WEFT_REDUCTION_LANES > 4 * (size_t)MAX_PARTIALS;
}

/* Returns how many of the user's cells one cell of the launch should accumulate. */
static size_t choose_steps(const size_t *grid, weft_collective collective) {
    size_t usual = collective.axis == WEFT_AXIS_X || collective.is_of_partials ? USUAL_STEPS : USUAL_ROWS;
    size_t steps = collective.is_of_partials ? usual : cells_of(grid) / MIN_PARTIALS;
    size_t least = divide_up(cells_of(grid), MAX_PARTIALS);
    steps = steps < usual ? steps : usual;
    return steps > least ? steps : least;
}

/* Lays out a reduction. A launch that has a combine stage leaves one partial result for each chunk of the
 * axis. If it is interleaved, its grid is the lanes, by the chunks of all rows, by the planes, which in
 * memory is the user's grid with shorter rows. The partial results get their element type once the device is
 * chosen. */
static void lay_out_reduction(weft_call *call, const size_t *grid) {
    weft_collective *collective = &call->settings.collective;
    bool has_whole_rows = reduces_whole_rows(grid, collective->is_of_partials);
    if (collective->is_of_all)
        collective->axis = !has_whole_rows || cells_of(grid) == grid[0] ? WEFT_AXIS_X
                           : grid[1] >= grid[2]                         ? WEFT_AXIS_Y
                                                                        : WEFT_AXIS_Z;
    collective->is_interleaved = collective->axis == WEFT_AXIS_X && !has_whole_rows;
    size_t runs = divide_up(grid[collective->axis], collective->is_interleaved ? WEFT_REDUCTION_LANES : 1);
    size_t chunks = collective->axis == WEFT_AXIS_X && has_whole_rows
                        ? 1
                        : divide_up(runs, choose_steps(grid, *collective));
    call->inputs.collective_params[WEFT_COLLECTIVE_PARAM_STEPS] = divide_up(runs, chunks);
    call->inputs.collective_params[WEFT_COLLECTIVE_PARAM_CHUNKS] = chunks;
    collective->has_combine_stage =
        collective->is_interleaved || chunks > 1 || (collective->is_of_all && cells_of(grid) > runs);
    if (!collective->has_combine_stage)
        return;
    weft_array *partials = &call->inputs.grid;
    *partials = (weft_array){.rank = collective->rank, .size = {grid[0], grid[1], grid[2]}};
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
    call->inputs.collective_params[WEFT_COLLECTIVE_PARAM_BINS] = bins;
    call->inputs.collective_params[WEFT_COLLECTIVE_PARAM_COPIES] = copies;
    call->inputs.collective_params[WEFT_COLLECTIVE_PARAM_LANE_COPIES] =
        bins * LANE_COPIES <= BINS_IN_NEAREST_CACHE ? LANE_COPIES : 1;
    call->settings.collective.has_combine_stage = true;
    call->settings.collective.is_sparse = bins >= LEAST_SPARSE_BINS && bins <= MOST_SPARSE_BINS &&
                                          cells_of(grid) <= bins / LEAST_BINS_A_SPARSE_CELL;
    call->inputs.grid =
        (weft_array){.rank = call->settings.collective.rank, .size = {grid[0], grid[1], grid[2]}};
    weft_fill_in_array(&call->inputs.grid);
    return WEFT_OK;
}

weft_status weft_lay_out_collective(weft_call *call, const size_t *grid, weft_error *error) {
    weft_collective *collective = &call->settings.collective;
    if (call->result.flags & WEFT_ARRAY_IMAGE || !weft_is_dense(&call->result))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The output of a fold must have no gaps, and cannot be an image");
    collective->final_element = (uint8_t)call->result.element;
    collective->final_form = weft_form_of(&call->result);
    memcpy(call->inputs.collective_params + WEFT_COLLECTIVE_PARAM_GRID, grid, WEFT_AXIS_COUNT * sizeof *grid);
    if (collective->kind == WEFT_SCATTERING)
        return lay_out_scatter(call, grid, error);
    if (collective->kind == WEFT_REDUCING) {
        WEFT_TRY(check_reduced_shape(&call->result, *collective, grid, error));
        lay_out_reduction(call, grid);
    }
    return WEFT_OK;
}

weft_status weft_check_primitive(const weft_call *call, weft_error *error) {
    static const char *const usage[] = {
        [WEFT_SCAN] = "A scan takes one array of numbers along one axis, and fills another of its length",
        [WEFT_COMPACT] =
            "A compaction takes two arrays of numbers along one axis, of one length, and fills a third",
        [WEFT_COUNT] = "A count takes one array of numbers along one axis, and fills one cell",
        [WEFT_SORT] =
            "A sort takes one array of numbers along one axis, and fills another of its length and type",
        [WEFT_ARGSORT] = "An argsort takes one array of numbers along one axis, and fills as many int32s"};
    weft_primitive primitive = weft_primitive_of(call->settings.collective);
    if (primitive == WEFT_EXCLUSIVE_SCAN)
        primitive = WEFT_SCAN;
    const weft_value *arguments = call->inputs.arguments.as.items.values;
    const weft_array *arrays = call->arrays.items;
    size_t count = primitive == WEFT_COMPACT ? 2 : 1;
    bool fits = call->inputs.arguments.as.items.count == count && call->result.rank == 1;
    for (size_t i = 0; fits && i < count; i++)
        fits = (arguments[i].kind == WEFT_ARRAY || arguments[i].kind == WEFT_BUFFER) && arrays[i].rank == 1 &&
               arrays[i].components == 1 && arrays[i].size[0] == arrays[0].size[0];
    if (fits && primitive != WEFT_COMPACT)
        fits = call->result.size[0] == (primitive == WEFT_COUNT ? 1 : arrays[0].size[0]);
    if (fits && weft_is_sorting(call->settings.collective))
        fits = call->result.element == (primitive == WEFT_SORT ? arrays[0].element : WEFT_INT32);
    return fits ? WEFT_OK : weft_fail(error, WEFT_ERROR_ARGUMENT, "%s", usage[primitive]);
}
