/* A variant is a kernel compiled for one device, for certain kinds of input, and for a range of values of
 * each param. Apart from its history it never changes, so any thread may use it. */
#ifndef WEFT_RUNTIME_COMPILE_VARIANT_H
#define WEFT_RUNTIME_COMPILE_VARIANT_H

#include <stdatomic.h>

#include "passes/analysis/work.h"
#include "runtime/call/call.h"
#include "runtime/cost/history.h"

typedef struct weft_sources {
    const weft_source *items; /* the kernel, and then the added functions */
    uint32_t count;
} weft_sources;

typedef struct weft_variant {
    atomic_size_t references;
    weft_job storage; /* the arena of what the fields point to */
    const weft_device *device;
    weft_code
        *code; /* NULL for a primitive or an `adjoint`, and where rows have to be joined; see `takes_rows` */
    const char *kinds; /* the kinds of input that it serves, as in weft_call */
    size_t kinds_bytes;
    /* a hash of which arrays it writes and which fields it returns, or 0 if there are none */
    uint64_t effects;
    bool is_random; /* whether its code draws random numbers */
    weft_interface interface;
    weft_notices warnings, reports; /* Their positions point into the program's sources. */

    weft_adjoint adjoint; /* the sweeps of the kernel's gradient, if that is all that it was compiled for */

    /* These are for the automatic device. */
    weft_work_formula work;
    bool is_float64;
    uint32_t operation_classes; /* as in operation_classes.h */
    weft_history *history;      /* what has been learnt of its calls; NULL on a GPU */
} weft_variant;

/* What to compile, and for which device. */
typedef struct weft_variant_spec {
    weft_sources sources;
    const weft_call *call;
    const weft_range *ranges; /* the values of each param that the code must serve */
    const weft_device *device;
    bool may_specialize; /* as in weft_interface */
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

/* Fails if a function that has just been lowered writes in place or logs, and the backend cannot. NULL stands
 * for an exported kernel, which can do neither. */
void weft_refuse_effects(weft_job *job, const weft_func *fn, const weft_backend *backend);

/* Returns a copy in `job` of the function's reports, including the texts of their causes. */
weft_notices weft_copy_reports(weft_job *job, const weft_func *fn);

/* Returns whether the call has the settings and the kinds of input that the variant was compiled for. */
bool weft_variant_has_kinds(const weft_variant *variant, const weft_call *call);

/* Returns whether the code is right for this value of the param at `index`. */
bool weft_variant_admits(const weft_variant *variant, uint32_t index, double value);

/* Returns whether the variant has the call's kinds and admits all its params. */
bool weft_variant_serves(const weft_variant *variant, const weft_call *call);

/* These two accept NULL. */
weft_variant *weft_variant_retain(weft_variant *variant);
void weft_variant_release(weft_variant *variant);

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
