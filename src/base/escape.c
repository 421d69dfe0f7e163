/* Unwinds a failed compilation with setjmp and longjmp. The WebAssembly build uses src/web/escape.c
 * instead. */
#include "base/escape.h"

#include <setjmp.h>

typedef struct weft_escape {
    jmp_buf place;
} weft_escape;

weft_status weft_job_run(weft_job *job, void (*work)(weft_job *job, void *context), void *context) {
    weft_escape escape;
    weft_escape *outer_escape = job->escape;
    int outer_depth = job->depth;
    job->escape = &escape;
    if (setjmp(escape.place) == 0) {
        work(job, context);
        job->status = WEFT_OK;
    }
    job->escape = outer_escape;
    job->depth = outer_depth;
    return job->status;
}

void weft_job_propagate(weft_job *job, weft_status status) {
    job->status = status;
    longjmp(job->escape->place, 1);
}
