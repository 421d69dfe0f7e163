/* Implements the public calls that make a kernel a collective: a reduction, a scatter, a scan, a compaction,
 * a count or a sort. */
#include <string.h>

#include "runtime/call/outputs.h"
#include "runtime/kernel/kernel.h"

static weft_status set_collective(weft_kernel *kernel, weft_collective collective, weft_grid grid,
                                  weft_error *error) {
    if (!kernel || kernel->settings.collective.kind >= WEFT_PRIMITIVE)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel is NULL, or is a primitive");
    /* The cells are never stored, so the smallest element type is used, and only their count is limited. */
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
    memcpy(kernel->collective_grid, cells.size, sizeof cells.size);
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
    return set_collective(kernel, collective, grid, error);
}

weft_status weft_kernel_set_scatter(weft_kernel *kernel, weft_fold fold, weft_grid grid, weft_error *error) {
    if ((unsigned)fold > WEFT_FOLD_MAX)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "A scatter's fold must be a sum, a min or a max");
    return set_collective(
        kernel, (weft_collective){WEFT_SCATTERING, (uint8_t)fold, .rank = (uint8_t)grid.rank}, grid, error);
}

weft_status weft_kernel_create_primitive(weft_device *device, weft_primitive primitive, weft_kernel **kernel,
                                         weft_error *error) {
    if ((unsigned)primitive > WEFT_ARGSORT)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%d is no weft_primitive", primitive);
    WEFT_TRY(weft_kernel_create(device, "() => 0", kernel, error));
    (*kernel)->settings.collective = (weft_collective){.kind = (uint8_t)(WEFT_PRIMITIVE + primitive)};
    weft_kernel_set_flags(*kernel, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS);
    return WEFT_OK;
}
