/* Validates the arrays and buffers that a caller passes as results. */
#include "runtime/call/outputs.h"

#include "ir/array.h"
#include "runtime/memory/buffer.h"

static weft_status check_grid(const weft_array *grid, weft_error *error) {
    if (grid->flags & WEFT_ARRAY_IMAGE && grid->rank != 2)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "An image that is an output must have 2 dimensions");
    if (grid->flags & WEFT_ARRAY_PROMISES)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "An output cannot be promised to hold whole numbers");
    if (grid->flags & WEFT_ARRAY_OF_ROWS)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "An output cannot be a list of rows");
    if (grid->rank < 1 || weft_is_empty(grid))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The output needs a rank of 1 to 3, and a size of at least 1 on each axis");
    return WEFT_OK;
}

weft_status weft_complete_grid(weft_array *grid, weft_error *error) {
    WEFT_TRY(weft_complete_array(grid, "The output", error));
    return check_grid(grid, error);
}

weft_status weft_read_output(const weft_value *result, weft_output *output, weft_error *error) {
    if (result->kind == WEFT_ARRAY)
        *output = (weft_output){result->as.array, NULL};
    else if (result->kind == WEFT_BUFFER && result->as.buffer)
        *output = (weft_output){result->as.buffer->array, result->as.buffer};
    else
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The output must be an array or a buffer");
    return output->buffer ? check_grid(&output->array, error) : weft_complete_grid(&output->array, error);
}

weft_status weft_read_outputs(const weft_value *results, size_t count, weft_output *outputs,
                              weft_error *error) {
    if (!results || count < 1 || count > WEFT_MAX_RESULTS)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The results are NULL, or there are not 1 to %d of them",
                         WEFT_MAX_RESULTS);
    for (size_t i = 0; i < count; i++)
        WEFT_TRY(weft_read_output(&results[i], &outputs[i], error));
    return WEFT_OK;
}

weft_status weft_check_components(const weft_array *output, int components, const char *subject,
                                  weft_error *error) {
    if (output->components != components)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "%s returns %d component%s for each cell, but the output has %d", subject,
                         components, components == 1 ? "" : "s", output->components);
    return WEFT_OK;
}
