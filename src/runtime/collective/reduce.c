/* The launches around that of a reduction or a scatter. They are kernels too, so every device has them. */
#include <string.h>

#include "ir/array.h"
#include "runtime/call/collective_grid.h"
#include "runtime/exec/launch.h"
#include "runtime/memory/buffer.h"

enum { MOST_HOST_BINS = 1 << 27, COST_OF_A_BIN = 2 };

static const char READ_SOURCE[] =
    "function (cells) { return cells[this.thread.z][this.thread.y][this.thread.x]; }";

weft_status weft_run_helper(const weft_bound_launch *bound, weft_helper helper, weft_arguments arguments,
                            weft_output output, weft_error *error) {
    if (weft_is_stopped(&bound->launch))
        return WEFT_OK;
    weft_kernel *kernel = NULL;
    WEFT_TRY(weft_kernel_create((weft_device *)bound->variant->device, helper.source, &kernel, error));
    weft_kernel_set_precision(kernel, WEFT_PRECISION_DOUBLE);
    weft_kernel_set_flags(kernel, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS);
    weft_status status = WEFT_OK;
    if (helper.fold) {
        weft_grid grid = {WEFT_AXIS_COUNT, {helper.grid[0], helper.grid[1], helper.grid[2]}};
        status = weft_kernel_set_reduce(kernel, helper.fold, helper.axis, grid, error);
        kernel->settings.collective.is_of_partials = helper.is_of_partials;
    }
    if (status == WEFT_OK)
        status = weft_run_into(kernel, arguments, &output, 1, error);
    weft_kernel_destroy(kernel);
    return status;
}

weft_status weft_make_scratch(weft_grid grid, int components, weft_output *scratch, weft_error *error) {
    weft_array layout = {.element = WEFT_FLOAT64,
                         .rank = grid.rank,
                         .size = {grid.size[0], grid.size[1], grid.size[2]},
                         .components = components};
    WEFT_TRY(weft_complete_array(&layout, "What the fold keeps between its launches", error));
    WEFT_TRY(weft_buffer_like(&layout, &scratch->buffer, error));
    scratch->array = scratch->buffer->array;
    return WEFT_OK;
}

weft_output weft_final_output(const weft_bound_launch *bound, size_t cell_count, int components) {
    weft_collective collective = bound->variant->interface.collective;
    weft_array array = weft_array_1d(collective.final_element, bound->launch.results[0], cell_count).as.array;
    array.components = components;
    array.flags = collective.final_form;
    weft_fill_in_array(&array);
    return (weft_output){array, bound->result_buffers[0]};
}

static size_t collective_param(const weft_bound_launch *bound, uint32_t index) {
    return (size_t)bound->launch.params[bound->variant->interface.collective_param + index];
}

/* The sizes of the partial results, as the next launch is to see them. */
static void find_partials(const weft_bound_launch *bound, size_t *size) {
    weft_collective collective = bound->variant->interface.collective;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        size[axis] = collective_param(bound, WEFT_COLLECTIVE_PARAM_GRID + axis);
    size[collective.axis] = collective_param(bound, WEFT_COLLECTIVE_PARAM_CHUNKS) *
                            (collective.is_interleaved ? WEFT_REDUCTION_LANES : 1);
    if (collective.is_of_all)
        memcpy(size, (size_t[]){size[0] * size[1] * size[2], 1, 1}, WEFT_AXIS_COUNT * sizeof *size);
}

static weft_status reduce_through(const weft_bound_launch *bound, weft_output partials, weft_error *error) {
    const weft_interface *interface = &bound->variant->interface;
    weft_bound_launch first = *bound;
    first.launch.results = &partials.array.data;
    first.launch.has_successor = false;
    first.result_buffers = &partials.buffer;
    WEFT_TRY(weft_launch_bound(&first, error));

    const size_t *size = partials.array.size;
    weft_axis axis = interface->collective.is_of_all ? WEFT_AXIS_X : interface->collective.axis;
    weft_output output =
        weft_final_output(bound, size[axis == WEFT_AXIS_X], weft_final_components(interface, 0));
    output.array.rank = 2;
    output.array.size[1] = size[axis == WEFT_AXIS_Z ? 1 : 2];
    weft_fill_in_array(&output.array);
    weft_value cells = weft_buffer_value(partials.buffer);
    return weft_run_helper(bound, (weft_helper){READ_SOURCE, interface->collective.fold, axis, size, true},
                           (weft_arguments){&cells, 1}, output, error);
}

weft_status weft_execute_reduction(const weft_bound_launch *bound, weft_error *error) {
    weft_grid grid = {.rank = WEFT_AXIS_COUNT};
    weft_output partials;
    find_partials(bound, grid.size);
    WEFT_TRY(weft_make_scratch(grid, bound->variant->interface.result_components[0], &partials, error));
    weft_status status = reduce_through(bound, partials, error);
    weft_buffer_release(partials.buffer);
    return status;
}

/* On the host each thread has rows of bins to itself, so it needs no atomics. A thread is worth its rows if
 * its share of the cells is more work than clearing and merging them. */
static size_t count_bin_rows(const weft_bound_launch *bound) {
    const weft_variant *variant = bound->variant;
    if (variant->device->backend->memory)
        return collective_param(bound, WEFT_COLLECTIVE_PARAM_COPIES);
    const double *grid = &bound->launch.params[WEFT_PARAM_GRID_SIZE];
    double work = grid[0] * grid[1] * grid[2] * variant->cell_cost / COST_OF_A_BIN;
    size_t copies = collective_param(bound, WEFT_COLLECTIVE_PARAM_LANE_COPIES);
    double threads =
        fmin(work, MOST_HOST_BINS) /
        (double)(copies * (collective_param(bound, WEFT_COLLECTIVE_PARAM_BINS) + WEFT_SPARE_BINS));
    return copies * (size_t)fmax(fmin(threads, variant->device->thread_count), 1);
}

static weft_status scatter_through(const weft_bound_launch *bound, weft_output bins, weft_error *error) {
    weft_fold fold = bound->variant->interface.collective.fold;
    const weft_device *device = bound->variant->device;
    weft_value identity = weft_number(weft_fold_identity(fold));
    WEFT_TRY(weft_run_helper(bound, (weft_helper){.source = "(identity) => identity"},
                             (weft_arguments){&identity, 1}, bins, error));
    if (weft_is_stopped(&bound->launch))
        return WEFT_OK;

    /* The bins are changed where the clearing left them, which is their only copy. */
    weft_bound_launch middle = *bound;
    middle.launch.results = &bins.array.data;
    middle.launch.bin_workers =
        (uint32_t)(bins.array.size[1] / collective_param(bound, WEFT_COLLECTIVE_PARAM_LANE_COPIES));
    middle.launch.worker_bytes =
        bins.array.size[0] * collective_param(bound, WEFT_COLLECTIVE_PARAM_LANE_COPIES) * sizeof(double);
    middle.launch.has_successor = false;
    middle.result_buffers = (weft_buffer *[]){NULL};
    if (device->backend->memory)
        WEFT_TRY(weft_bring_to_device(bins.buffer, device, &middle.launch.bins, error));
    WEFT_TRY(weft_launch_bound(&middle, error));

    size_t grid[] = {bins.array.size[0] - WEFT_SPARE_BINS, bins.array.size[1], 1};
    weft_value cells = weft_buffer_value(bins.buffer);
    return weft_run_helper(bound, (weft_helper){READ_SOURCE, fold, WEFT_AXIS_Y, grid, true},
                           (weft_arguments){&cells, 1}, weft_final_output(bound, grid[0], 1), error);
}

weft_status weft_execute_scatter(const weft_bound_launch *bound, weft_error *error) {
    weft_output bins;
    weft_grid grid = {
        WEFT_AXIS_COUNT,
        {collective_param(bound, WEFT_COLLECTIVE_PARAM_BINS) + WEFT_SPARE_BINS, count_bin_rows(bound), 1}};
    WEFT_TRY(weft_make_scratch(grid, 1, &bins, error));
    weft_status status = scatter_through(bound, bins, error);
    weft_buffer_release(bins.buffer);
    return status;
}
