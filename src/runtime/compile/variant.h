/* A variant is a kernel compiled for one device, for certain kinds of input, and for a range of values of
 * each param. It never changes once it is made, so any thread may use it. */
#ifndef WEFT_RUNTIME_COMPILE_VARIANT_H
#define WEFT_RUNTIME_COMPILE_VARIANT_H

#include <pthread.h>
#include <stdatomic.h>

#include "runtime/call/call.h"

typedef struct weft_sources {
    const weft_source *items; /* the kernel, and then the added functions */
    uint32_t count;
} weft_sources;

/* What a GPU's variant keeps in order to run a launch again on the CPU. See cpu_retry.h. */
typedef struct weft_cpu_retry {
    const weft_device *device;
    weft_job job; /* the arena of `fn`, which is freed once `fn` is compiled */
    const weft_func *fn;
    double cell_cost;
    pthread_mutex_t lock;         /* It guards `job` and `variant`. */
    struct weft_variant *variant; /* NULL until the first retry */
} weft_cpu_retry;

typedef struct weft_variant {
    atomic_size_t references;
    weft_job storage; /* the arena of what the fields point to */
    const weft_device *device;
    const char *fallback_reason; /* why it is not on a better device, or NULL */
    weft_code *code;             /* NULL for a primitive, which has no code of its own */
    /* An upper bound on the cost of a cell. It is set only for a scatter, or if there is a small-job device.
     */
    double cell_cost;
    const char *kinds; /* the kinds of input that it serves, as in weft_call */
    size_t kinds_bytes;
    weft_interface interface;
    weft_notices warnings, reports; /* Their positions point into the program's sources. */
    bool may_reach_limit;           /* whether a loop may reach the device's limit on trips */
    weft_cpu_retry *retry;          /* NULL if a launch that reaches that limit just fails */
} weft_variant;

/* What to compile, and for which device. */
typedef struct weft_variant_spec {
    weft_sources sources;
    const weft_call *call;
    const weft_range *ranges; /* the values of each param that the code must serve */
    const weft_device *device;
    bool may_specialize; /* as in weft_interface */
    bool has_fallback;   /* whether another device can be tried, so that a soft refusal is a failure */
    const char *fallback_reason;
    const char *warning; /* a further warning that lasts as long as the process, or NULL */
} weft_variant_spec;

/* Lowers, optimises and compiles a kernel. WEFT_ERROR_DEVICE means that another device may take it. */
weft_status weft_variant_create(const weft_variant_spec *spec, weft_variant **out, weft_error *error);

/* Compiles a function into a variant that belongs to no program and can only be launched. The caller keeps
 * the function. */
weft_status weft_variant_of_function(const weft_device *device, const weft_func *fn, weft_variant **out,
                                     weft_error *error);

/* Builds the variant's IR again in `job`, from its sources and a call that it serves. */
const weft_func *weft_variant_function(weft_job *job, const weft_variant *variant, weft_sources sources,
                                       const weft_call *call);

/* Compiles the variant again to text in `format`. The caller frees the text with weft_free. */
weft_status weft_variant_emit(const weft_variant *variant, weft_sources sources, const weft_call *call,
                              const char *format, char **text, weft_error *error);

/* Returns a copy in `job` of the function's reports, including the texts of their causes. */
weft_notices weft_copy_reports(weft_job *job, const weft_func *fn);

/* Returns whether the call has the settings and the kinds of input that the variant was compiled for. */
bool weft_variant_has_kinds(const weft_variant *variant, const weft_call *call);

/* Returns whether the code is right for this value of the param at `index`. */
bool weft_variant_admits(const weft_variant *variant, uint32_t index, double value);

/* Returns whether the variant has the call's kinds, admits all its params, and is on a usable device. */
bool weft_variant_serves(const weft_variant *variant, const weft_call *call);

/* These three accept NULL. */
weft_variant *weft_variant_retain(weft_variant *variant);
void weft_variant_release(weft_variant *variant);
void weft_cpu_retry_destroy(weft_cpu_retry *retry);

/* Returns one of the WEFT_COLLECTIVE_PARAM values, from the params of a launch of the variant. */
static inline size_t weft_collective_param(const weft_variant *variant, const double *params,
                                           uint32_t index) {
    return (size_t)params[variant->interface.collective_param + index];
}

/* Returns the layout of a collective's final result, as a completed 1-D array of `cell_count` cells. */
static inline weft_array weft_final_layout(const weft_variant *variant, size_t cell_count) {
    return (weft_array){.element = variant->interface.collective.final_element,
                        .rank = 1,
                        .size = {cell_count, 1, 1},
                        .components = weft_final_components(&variant->interface, 0),
                        .flags = variant->interface.collective.final_form};
}

#endif
