/* Runs one launch on its device. */
#ifndef WEFT_RUNTIME_EXEC_LAUNCH_H
#define WEFT_RUNTIME_EXEC_LAUNCH_H

#include "runtime/kernel/bind.h"

/* Brings the launch's buffers to its device, runs it, and records where its results are. It fails if a cell
 * reaches a limit. It returns WEFT_PAUSED if the
 * backend pauses. The launch's `report` and its `log` are set here. */
weft_status weft_execute(weft_bound_launch *bound, weft_error *error);

/* Does the same for the first few of some launches, as a backend's `launch_chain` does. */
weft_status weft_execute_chain(const weft_bound_launch *bound, uint32_t *count, weft_error *error);

/* Fails with the message of a report, which is as in weft_launch. */
weft_status weft_fail_with_report(const weft_variant *variant, uint32_t report, weft_error *error);

/* Ends work that had a cancellation token: fails if the work was stopped, and else reports it as complete. */
weft_status weft_finish_progress(weft_cancellation *cancellation, weft_error *error);

#endif
