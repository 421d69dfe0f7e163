/* Binding: from a kernel and the caller's values to a launch that needs neither again.
 *
 *   weft_select_variant    which code, and so how many components each result has
 *   weft_bind              where its results go
 *   weft_end_call          whether those succeeded or not */
#ifndef WEFT_RUNTIME_KERNEL_BIND_H
#define WEFT_RUNTIME_KERNEL_BIND_H

#include "runtime/kernel/kernel.h"

typedef enum weft_purpose {
    WEFT_TO_COMPILE,  /* no data is read */
    WEFT_TO_PLAN,     /* likewise, and the plan chooses the route */
    WEFT_TO_RUN,      /* the arrays will still be there at the launch */
    WEFT_TO_RUN_LATER /* they may not be, so they are copied */
} weft_purpose;

/* Unlike a weft_value that is a list, this is passed in registers. */
typedef struct weft_arguments {
    const weft_value *values;
    size_t count;
} weft_arguments;

/* A result of a call or a plan, checked. */
typedef struct weft_output {
    weft_array array;    /* completed */
    weft_buffer *buffer; /* NULL if it is the caller's memory */
} weft_output;

/* It points into the kernel, until that begins another call. */
typedef struct weft_bound_launch {
    weft_shared_state *shared;
    weft_program *program;
    weft_variant *variant;
    weft_launch launch;
    const weft_origin *origins;         /* by array */
    weft_buffer *const *result_buffers; /* NULL for one that is the caller's memory */
} weft_bound_launch;

weft_status weft_complete_grid(weft_array *grid, weft_error *error);
weft_status weft_read_output(const weft_value *result, weft_output *output, weft_error *error);

/* Reads the results of a kernel, of which there are at most WEFT_MAX_RESULTS. */
weft_status weft_read_outputs(const weft_value *results, size_t count, weft_output *outputs,
                              weft_error *error);

/* The arguments last until the call ends, and `grid` has been completed. The first only takes
 * the call apart; the second does that too. */
weft_status weft_begin_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid,
                            weft_error *error);
weft_status weft_select_variant(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid,
                                weft_purpose purpose, weft_error *error);

/* The selected variant's result at `index`, completed, with no gaps and no data. */
weft_status weft_result_layout(const weft_kernel *kernel, uint32_t index, weft_array *layout,
                               weft_error *error);

weft_status weft_check_result_count(const weft_kernel *kernel, size_t count, weft_error *error);
weft_status weft_check_components(const weft_array *output, int components, const char *subject,
                                  weft_error *error);

/* This is about the call whose variant the kernel has selected. */
weft_status weft_check_outputs(const weft_kernel *kernel, const weft_output *outputs, size_t count,
                               weft_error *error);

/* This uses up one run of the kernel's random numbers. */
weft_status weft_bind(weft_kernel *kernel, const weft_output *outputs, size_t count, weft_bound_launch *bound,
                      weft_error *error);
void weft_end_call(weft_kernel *kernel);

/* After a launch that succeeded. */
void weft_give_warnings(const weft_bound_launch *bound);

#endif
