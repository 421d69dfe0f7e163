/* A variant: a kernel compiled for some kinds of input and some ranges of their scalars. It never changes. */
#ifndef WEFT_RUNTIME_COMPILE_VARIANT_H
#define WEFT_RUNTIME_COMPILE_VARIANT_H

#include <stdatomic.h>

#include "runtime/call/call.h"

typedef struct weft_sources {
    const weft_source *items; /* the kernel, then the added functions */
    uint32_t count;
} weft_sources;

typedef struct weft_cpu_retry weft_cpu_retry;

typedef struct weft_variant {
    atomic_size_t references;
    weft_job storage; /* holds what the members point to */
    const weft_device *device;
    const char *fallback_reason; /* why it is not on a better one, or NULL */
    weft_code *code;
    double
        cell_cost; /* at the most; only for a scatter, or a kernel whose device has a host route or is one */
    const char *kinds;
    size_t kinds_bytes;
    weft_interface interface;
    weft_notices warnings, reports; /* these point into the program's sources */
    bool may_reach_limit;           /* on the trips of its loops */
    weft_cpu_retry *retry;          /* NULL if a launch that does so fails; see runtime/compile/cpu_retry.h */
} weft_variant;

/* What to compile, and for where. */
typedef struct weft_variant_spec {
    weft_sources sources;
    const weft_call *call;
    const weft_range *ranges; /* by param: the values to serve */
    const weft_device *device;
    bool may_specialize; /* as in weft_interface */
    bool has_fallback;   /* the device's objection is a refusal, and not a warning */
    const char *fallback_reason;
    const char *warning; /* lasts for ever; may be NULL */
} weft_variant_spec;

weft_status weft_variant_create(const weft_variant_spec *spec, weft_variant **out, weft_error *error);

/* A variant that is no kernel's, and can only be launched. The function stays the caller's. */
weft_status weft_variant_of_function(const weft_device *device, const weft_func *fn, weft_variant **out,
                                     weft_error *error);

/* These compile a variant again, given its sources and a call that it serves: to its function, and to its
 * code as text for weft_free. */
const weft_func *weft_variant_function(weft_job *job, const weft_variant *variant, weft_sources sources,
                                       const weft_call *call);
weft_status weft_variant_emit(const weft_variant *variant, weft_sources sources, const weft_call *call,
                              const char *format, char **text, weft_error *error);

/* Returns the function's reports with their causes, which are in the function's own job, copied to `job`. */
weft_notices weft_copy_reports(weft_job *job, const weft_func *fn);

bool weft_variant_has_kinds(const weft_variant *variant, const weft_call *call);
bool weft_variant_admits(const weft_variant *variant, uint32_t index, double value);
bool weft_variant_serves(const weft_variant *variant, const weft_call *call);
weft_variant *weft_variant_retain(weft_variant *variant);
void weft_variant_release(weft_variant *variant);

#endif
