/* A backend: the table of functions through which the runtime reaches one kind of device. */
#ifndef WEFT_BACKEND_BACKEND_H
#define WEFT_BACKEND_BACKEND_H

#include <stdatomic.h>

#include "base/host.h"
#include "ir/ir.h"

/* The data of one run. It fits the interface of the function that was compiled. */
typedef struct weft_launch {
    const double *params;
    const void *const *arrays; /* an empty one still has one element that may be read */
    void *const *results;
    bool *reports;                 /* one for each of the function's reports, to be set if it is raised */
    const atomic_bool *is_stopped; /* may be NULL. Once it is set, the launch may skip the remaining cells */
} weft_launch;

static inline bool weft_is_stopped(const weft_launch *launch) {
    return launch->is_stopped && atomic_load_explicit(launch->is_stopped, memory_order_relaxed);
}

typedef struct weft_code weft_code;

typedef struct weft_backend {
    const char *name;
    bool wants_optimized_ir;

    /* Called until it first succeeds, one thread at a time. What it sets up lasts as long as the process. */
    weft_status (*open)(const weft_host *host, char *description, size_t capacity, weft_error *error);

    /* Failures are described in the job's error. The code may take over the job's arena, leaving the job
     * empty. */
    weft_status (*compile)(weft_job *job, const weft_func *fn, weft_code **code);

    /* The code as text in the job's arena; NULL for a format that this backend does not have. May be NULL. */
    weft_status (*emit)(weft_job *job, const weft_func *fn, const char *format, const char **text);

    /* Any number of threads may launch one code at once. */
    weft_status (*launch)(const weft_code *code, const weft_launch *launch, weft_error *error);
    void (*release)(weft_code *code);
} weft_backend;

extern const weft_backend weft_cpu_backend, weft_interpreter_backend;

#endif
