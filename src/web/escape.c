/* Implements the way in which a failing job unwinds. WebAssembly has no longjmp, so it throws a JavaScript
 * exception. */
#include "base/escape.h"
#include "web/web.h"

typedef enum ending { RETURNED, ESCAPED, OVERFLOWED } ending;

typedef struct weft_escape {
    void (*work)(weft_job *job, void *context);
    weft_job *job;
    void *context;
} weft_escape;

/* Calls weft_web_work, and restores the stack pointer if that throws. */
WEFT_IMPORT(escape, attempt) ending weft_js_attempt(weft_escape *escape);
WEFT_IMPORT(escape, leave) _Noreturn void weft_js_leave(weft_escape *escape);

WEFT_API void weft_web_work(const weft_escape *escape);

void weft_web_work(const weft_escape *escape) {
    escape->work(escape->job, escape->context);
}

weft_status weft_job_run(weft_job *job, void (*work)(weft_job *job, void *context), void *context) {
    weft_escape escape = {work, job, context};
    weft_escape *outer_escape = job->escape;
    int outer_depth = job->depth;
    job->escape = &escape;
    ending how = weft_js_attempt(&escape);
    if (how == RETURNED)
        job->status = WEFT_OK;
    if (how == OVERFLOWED)
        job->status =
            weft_fail(job->error, WEFT_ERROR_LIMIT,
                      "The code is nested too deeply for what is left of JavaScript's stack; flatten it");
    job->escape = outer_escape;
    job->depth = outer_depth;
    return job->status;
}

void weft_job_propagate(weft_job *job, weft_status status) {
    job->status = status;
    weft_js_leave(job->escape);
}
