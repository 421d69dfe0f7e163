#ifndef WEFT_RUNTIME_EXEC_LAUNCH_H
#define WEFT_RUNTIME_EXEC_LAUNCH_H

#include "runtime/kernel/bind.h"

/* Brings the launch's buffers to its device, launches, and notes where the results now live. Fails if a cell
 * has made a report. */
weft_status weft_launch_bound(const weft_bound_launch *bound, weft_error *error);

/* That, and whatever other launches a fold needs, and all of it again if the variant has a rerun and needs
 * it. It provides the launch's `report`. */
weft_status weft_execute(weft_bound_launch *bound, weft_error *error);

/* In run.c: weft_kernel_run_map, for results that have been read. */
weft_status weft_run_into(weft_kernel *kernel, weft_arguments arguments, const weft_output *outputs,
                          size_t count, weft_error *error);

/* How watched work ends: it fails if it was stopped, and else tells that it is done. */
weft_status weft_finish_progress(weft_cancellation *cancellation, weft_error *error);

#endif
