/* The state of a kernel: its sources, its settings, and what it remembers of its last call. */
#ifndef WEFT_RUNTIME_KERNEL_KERNEL_H
#define WEFT_RUNTIME_KERNEL_KERNEL_H

#include "runtime/kernel/bound_launch.h"
#include "runtime/kernel/shared_state.h"

enum { WEFT_MOST_KEPT_RESULTS = 4, WEFT_MOST_KEPT_ARRAYS = 16 };

/* The launch of the last call. If that is kept, the next call may patch it and run it again. */
typedef struct weft_kept_launch {
    size_t result_count; /* 0 if no launch is kept */
    weft_bound_launch bound;
    weft_array results[WEFT_MOST_KEPT_RESULTS]; /* the layouts as the caller gave them */
    size_t result_bytes[WEFT_MOST_KEPT_RESULTS], array_bytes[WEFT_MOST_KEPT_ARRAYS];
} weft_kept_launch;

struct weft_kernel {
    weft_source own;                  /* the kernel's own function */
    weft_job storage;                 /* the arena of `sources` */
    WEFT_VECTOR(weft_source) sources; /* `own` and then the added functions; empty if none was added */
    weft_value constants;
    weft_settings settings;
    /* These say whether WEFT_WRITES_IN_PLACE and WEFT_AS_PREPARED are set, which change no code. */
    bool may_write, runs_as_prepared;
    uint32_t loop_limit;
    size_t collective_grid[WEFT_AXIS_COUNT]; /* the sizes of the grid that is reduced or scattered */
    uint64_t version;                        /* the number of changes to the fields above */
    weft_shared_state *shared;
    weft_listener listener;

    weft_program *program;          /* NULL until it is needed, and again after the sources change */
    weft_variant *variant;          /* the variant of the last call */
    uint64_t prepared_effects;      /* the `effects` of the variant that was last prepared */
    weft_call call;                 /* the last call */
    weft_kept_launch kept;          /* the launch of that call */
    struct weft_schedule *schedule; /* the launches of the last collective that needed several, or NULL */

    /* These are for the automatic device. */
    weft_variant *other_variant; /* the last variant on the side that `variant` is not on, or NULL */
    const char *fallback_reason; /* why the last call was not on a GPU, or NULL */
    double small_cell_work; /* a cell's work in the last call if that was small, and has only been patched; or
                               0 */
    bool calls_glsl;        /* whether the CPU has refused it for that, so that it always goes to GL */
};

/* The arguments of a call. Unlike a weft_value that is a list, this is passed in registers. */
typedef struct weft_arguments {
    const weft_value *values;
    size_t count;
} weft_arguments;

static inline weft_sources weft_sources_of(const weft_kernel *kernel) {
    return kernel->sources.count ? (weft_sources){kernel->sources.items, kernel->sources.count}
                                 : (weft_sources){&kernel->own, 1};
}

#endif
