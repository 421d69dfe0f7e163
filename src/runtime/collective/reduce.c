/* Expands reductions and scatters, which both end by combining partial results.
 *
 *   reduce k -> r     becomes   k -> partials;  combine partials -> r
 *   scatter k -> r    becomes   clear -> bins;  k updates bins;  combine the rows of bins -> r
 *
 * A sparse scatter is one launch. A combine stage is itself a reduction, so it may need a combine stage of
 * its own. */
#include "runtime/collective/reduce.h"

#include <string.h>

#include "ir/array.h"

/* The cost of clearing and combining one bin is in the units of passes/analysis/cost.h. */
enum { MOST_HOST_BINS = 1 << 27, COST_OF_A_BIN = 2 };

static const char CLEAR_SOURCE[] = "(identity) => identity";
static const char READ_SOURCE[] =
    "function (cells) { return cells[this.thread.z][this.thread.y][this.thread.x]; }";

static size_t param_of(const weft_scheduled_launch *launch, uint32_t index) {
    return weft_collective_param(launch->variant, launch->params, index);
}

/* Returns the sizes of the launch's partial results, as the combine stage reads them. */
static weft_grid grid_of_partials(const weft_scheduled_launch *launch) {
    weft_collective collective = launch->variant->interface.collective;
    weft_grid grid = {.rank = WEFT_AXIS_COUNT};
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        grid.size[axis] = param_of(launch, WEFT_COLLECTIVE_PARAM_GRID + axis);
    grid.size[collective.axis] = param_of(launch, WEFT_COLLECTIVE_PARAM_CHUNKS) *
                                 (collective.is_interleaved ? WEFT_REDUCTION_LANES : 1);
    if (collective.is_of_all)
        return (weft_grid){WEFT_AXIS_COUNT, {grid.size[0] * grid.size[1] * grid.size[2], 1, 1}};
    return grid;
}

/* If the last launch gives only partial results, sends them to scratch and appends their combine stage. */
static void append_combine_stage(weft_expander *e) {
    weft_scheduled_launch *launch = weft_last_launch(e);
    const weft_interface *interface = &launch->variant->interface;
    if (!interface->collective.has_combine_stage)
        return;
    weft_grid grid = grid_of_partials(launch);
    weft_axis axis = interface->collective.is_of_all ? WEFT_AXIS_X : interface->collective.axis;
    weft_operand result = weft_final_result(launch, grid.size[axis == WEFT_AXIS_X]);
    result.layout.rank = 2;
    result.layout.size[1] = grid.size[axis == WEFT_AXIS_Z ? 1 : 2];
    weft_fill_in_array(&result.layout);

    weft_operand partials = weft_new_scratch(e, grid, interface->result_components[0]);
    weft_set_result(e, launch, &partials);
    weft_append_reduction(e,
                          (weft_helper){READ_SOURCE,
                                        {&partials},
                                        .fold = interface->collective.fold,
                                        .axis = axis,
                                        .grid = grid.size,
                                        .is_of_partials = true},
                          &result);
}

void weft_append_reduction(weft_expander *e, weft_helper helper, const weft_operand *result) {
    weft_append_helper(e, helper, result);
    append_combine_stage(e);
}

void weft_expand_reduction(weft_expander *e, weft_scheduled_launch launch) {
    weft_schedule_append(e->schedule, launch);
    append_combine_stage(e);
}

/* On the host each thread has rows of bins to itself, so it needs no atomics. A thread gets rows only if its
 * share of the cells is more work than clearing and combining them. */
static size_t count_bin_rows(const weft_scheduled_launch *launch) {
    const weft_variant *variant = launch->variant;
    if (variant->device->backend->memory)
        return param_of(launch, WEFT_COLLECTIVE_PARAM_COPIES);
    const double *grid = &launch->params[WEFT_PARAM_GRID_SIZE];
    double work = grid[0] * grid[1] * grid[2] * weft_evaluate_work(&variant->work, launch->params).likely /
                  COST_OF_A_BIN;
    size_t copies = param_of(launch, WEFT_COLLECTIVE_PARAM_LANE_COPIES);
    double threads = fmin(work, MOST_HOST_BINS) /
                     (double)(copies * (param_of(launch, WEFT_COLLECTIVE_PARAM_BINS) + WEFT_SPARE_BINS));
    return copies * (size_t)fmax(fmin(threads, variant->device->thread_count), 1);
}

static weft_operand new_bins(weft_expander *e, const weft_scheduled_launch *launch, size_t row_length) {
    return weft_new_scratch(e, (weft_grid){WEFT_AXIS_COUNT, {row_length, count_bin_rows(launch), 1}}, 1);
}

/* The launch has the final result in a slot after that of its bins. */
static void append_sparse_scatter(weft_expander *e, weft_scheduled_launch launch, size_t count) {
    uint32_t array_count = launch.variant->interface.array_count;
    uint32_t *slots = WEFT_NEW_ARRAY(&e->schedule->storage, uint32_t, array_count + 2);
    memcpy(slots, launch.slots, array_count * sizeof *slots);
    slots[array_count + 1] = launch.slots[array_count];
    launch.slots = slots;
    weft_operand bins = new_bins(e, &launch, weft_room_of_marks(count) + count + WEFT_SPARE_BINS);
    weft_set_result(e, weft_schedule_append(e->schedule, launch), &bins);
}

void weft_expand_scatter(weft_expander *e, weft_scheduled_launch launch) {
    weft_collective collective = launch.variant->interface.collective;
    size_t count = param_of(&launch, WEFT_COLLECTIVE_PARAM_BINS);
    if (collective.is_sparse) {
        append_sparse_scatter(e, launch, count);
        return;
    }
    weft_operand result = weft_final_result(&launch, count),
                 bins = new_bins(e, &launch, count + WEFT_SPARE_BINS);
    weft_value identity = weft_number(weft_fold_identity(collective.fold));
    weft_append_helper(e, (weft_helper){CLEAR_SOURCE, .scalar = &identity}, &bins);
    bins.is_new_scratch = false;
    weft_set_result(e, weft_schedule_append(e->schedule, launch), &bins);
    size_t grid[] = {count, bins.layout.size[1], 1};
    if (grid[1] == 1)
        weft_append_helper(e, (weft_helper){READ_SOURCE, .arrays = {&bins}}, &result);
    else
        weft_append_reduction(e,
                              (weft_helper){READ_SOURCE,
                                            {&bins},
                                            .fold = collective.fold,
                                            .axis = WEFT_AXIS_Y,
                                            .grid = grid,
                                            .is_of_partials = true},
                              &result);
}
