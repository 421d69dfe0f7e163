/* Validates the arrays and buffers that a caller passes as results. */
#ifndef WEFT_RUNTIME_CALL_OUTPUTS_H
#define WEFT_RUNTIME_CALL_OUTPUTS_H

#include "base/error.h"

/* A validated result of a call or a plan. */
typedef struct weft_output {
    weft_array array;    /* its layout and data, completed */
    weft_buffer *buffer; /* its buffer, or NULL if it is the caller's memory */
} weft_output;

/* Fills in the defaults of a grid, as weft_complete_array does, and checks that a kernel can run over it. */
weft_status weft_complete_grid(weft_array *grid, weft_error *error);

/* Checks that `result` is an array or a buffer with a valid grid, and describes it in `output`. */
weft_status weft_read_output(const weft_value *result, weft_output *output, weft_error *error);

/* Does the same for each result of a kernel, which may have from 1 to WEFT_MAX_RESULTS of them. */
weft_status weft_read_outputs(const weft_value *results, size_t count, weft_output *outputs,
                              weft_error *error);

/* Checks that each cell of `output` has `components` elements. `subject` names the function that fills it. */
weft_status weft_check_components(const weft_array *output, int components, const char *subject,
                                  weft_error *error);

#endif
