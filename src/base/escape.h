/* Enters a job, and unwinds out of it on failure. This is the part of base/job.h that each platform
 * implements in its own way, so the job's state is defined here. */
#ifndef WEFT_BASE_ESCAPE_H
#define WEFT_BASE_ESCAPE_H

#include "base/error.h"

typedef struct weft_job {
    struct weft_chunk *chunks;
    char *free_start; /* the unused end of the newest chunk */
    size_t free_bytes;
    size_t total_bytes;
    struct weft_escape *escape; /* where a failure jumps to */
    weft_error *error;          /* where a failure is described, or NULL */
    weft_status status;
    int depth;
} weft_job;

/* Calls `work`, and returns WEFT_OK or the status that it failed with. The arena outlives the call, and calls
 * may nest. */
weft_status weft_job_run(weft_job *job, void (*work)(weft_job *job, void *context), void *context);

/* Jumps back to the innermost weft_job_run with a failure that has already been described in `job->error`. */
_Noreturn void weft_job_propagate(weft_job *job, weft_status status);

#endif
