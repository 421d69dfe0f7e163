/* Binding turns a kernel and the caller's values into a launch. A call goes through three functions:
 *
 *   weft_select_variant    chooses the code, which decides how many components each result has
 *   weft_bind              checks the results, and fills in the launch
 *   weft_end_call          releases the call's temporary copies, whether or not the first two succeeded */
#ifndef WEFT_RUNTIME_KERNEL_BIND_H
#define WEFT_RUNTIME_KERNEL_BIND_H

#include "runtime/call/outputs.h"
#include "runtime/kernel/kernel.h"

/* Why a variant is being selected. */
typedef enum weft_purpose {
    WEFT_TO_COMPILE,  /* No data will be read. */
    WEFT_TO_RUN,      /* The caller's arrays will still exist at the launch. */
    WEFT_TO_RUN_LATER /* The caller's arrays may be gone by the launch, so they are copied. */
} weft_purpose;

/* Flattens a call into the kernel's `call`. The arguments must last until the call ends, and `grid` must have
 * been completed. */
weft_status weft_begin_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid,
                            weft_error *error);

/* Does the same, and then finds or compiles a variant that serves the call. For the automatic device
 * that is on the CPU, or on GL if the kernel calls GLSL. */
weft_status weft_select_variant(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid,
                                weft_purpose purpose, weft_error *error);

/* The next functions need a kernel that has selected a variant. */

/* Selects the variant for the same call on the automatic device's GPU, or on its CPU again. */
weft_status weft_move_call(weft_kernel *kernel, const weft_device *device, weft_purpose purpose,
                           weft_error *error);

/* Undoes a move to the GPU, whether or not that succeeded. The call's arrays may have been copied since, so
 * the variant is only a candidate until weft_move_call has checked it. */
void weft_return_to_cpu(weft_kernel *kernel);

/* Copies the selected call's arrays that a result would overwrite. */
weft_status weft_copy_overwritten_inputs(weft_kernel *kernel, const weft_output *outputs, size_t count,
                                         weft_error *error);

/* Checks that the selected call may make its writes in place. If an array that it writes is passed twice, it
 * selects the variant that knows so. */
weft_status weft_check_writes(weft_kernel *kernel, weft_error *error);

/* Writes the layout of the result at `index`: completed, with no gaps and no data. */
weft_status weft_result_layout(const weft_kernel *kernel, uint32_t index, weft_array *layout,
                               weft_error *error);

/* Checks that the variant has `count` results. */
weft_status weft_check_result_count(const weft_kernel *kernel, size_t count, weft_error *error);

/* Checks that the outputs fit the variant's results, and overlap neither each other nor any input. */
weft_status weft_check_outputs(const weft_kernel *kernel, const weft_output *outputs, size_t count,
                               weft_error *error);

/* Checks the outputs, fills in `bound`, and advances the kernel's stream of random numbers. `bound` points
 * into the kernel, and is valid until the kernel begins another call. */
weft_status weft_bind(weft_kernel *kernel, const weft_output *outputs, size_t count, weft_bound_launch *bound,
                      weft_error *error);

/* Releases the copies of arrays that were made for the call. */
void weft_end_call(weft_kernel *kernel);

#endif
