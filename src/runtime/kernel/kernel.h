#ifndef WEFT_RUNTIME_KERNEL_KERNEL_H
#define WEFT_RUNTIME_KERNEL_KERNEL_H

#include "runtime/kernel/shared_state.h"

struct weft_kernel {
    weft_source own;
    weft_job storage;                 /* holds the next */
    WEFT_VECTOR(weft_source) sources; /* its own and the added functions; empty if there are none */
    weft_value constants;
    weft_settings settings;
    uint32_t loop_limit;
    size_t collective_grid[WEFT_AXIS_COUNT];
    uint64_t version; /* counts the changes to all of the above */
    weft_shared_state *shared;
    weft_listener listener;

    weft_program *program; /* NULL until it is needed, and after the sources change */
    weft_variant *variant; /* of the last call */
    weft_call call;
    bool is_offloaded; /* its last call was too much for its device's host route, if that has one */
};

weft_sources weft_sources_of(const weft_kernel *kernel);

/* A kernel of the same lineage that stays as this one is now, down to the arrays in its constants. */
weft_status weft_kernel_snapshot(const weft_kernel *kernel, weft_kernel **snapshot, weft_error *error);

#endif
