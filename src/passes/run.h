/* Runs one pass and, in a debug build, verifies the IR that it returns. */
#ifndef WEFT_PASSES_RUN_H
#define WEFT_PASSES_RUN_H

#include "passes/passes.h"

static inline weft_func *weft_verified(weft_job *job, weft_func *fn, const char *stage) {
#ifndef NDEBUG
    weft_verify(job, fn, stage);
#endif
    (void)job, (void)stage;
    return fn;
}

/* Replaces the local `fn` with what `pass` makes of it. */
#define RUN(pass) (fn = weft_verified(job, pass(job, fn), #pass))

#endif
