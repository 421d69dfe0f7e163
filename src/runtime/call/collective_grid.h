/* Kernels whose result is not their grid: reductions, scatters and the primitives. */
#ifndef WEFT_RUNTIME_CALL_COLLECTIVE_GRID_H
#define WEFT_RUNTIME_CALL_COLLECTIVE_GRID_H

#include "runtime/kernel/bind.h"

/* folding.c. The call's inputs have the user's result as their grid. This checks it, and puts the grid of the
 * first launch in its place. */
weft_status weft_lay_out_collective(weft_kernel *kernel, weft_error *error);

/* primitive.c. The first takes a call that has been taken apart. */
weft_status weft_check_primitive(const weft_call *call, weft_error *error);
weft_status weft_execute_primitive(const weft_bound_launch *bound, weft_error *error);

/* sequel.c */
weft_status weft_execute_reduction(const weft_bound_launch *bound, weft_error *error);
weft_status weft_execute_scatter(const weft_bound_launch *bound, weft_error *error);

/* The user's result, as a 1-D array. */
weft_output weft_final_output(const weft_bound_launch *bound, size_t cell_count, int components);

/* A kernel of Weft's own, in double precision, that finishes the work of one of the user's. */
typedef struct weft_helper {
    const char *source;
    weft_fold fold;
    weft_axis axis;
    const size_t *grid; /* if it has a fold: three sizes */
    bool is_of_partials;
} weft_helper;

/* Runs it on the device of `bound`, unless that has been stopped. */
weft_status weft_run_helper(const weft_bound_launch *bound, weft_helper helper, weft_arguments arguments,
                            weft_output output, weft_error *error);

/* Of float64s, with their contents unspecified. */
weft_status weft_make_scratch(weft_grid grid, int components, weft_output *scratch, weft_error *error);

#endif
