/* Records the dispatches of a launch whose buffers are ready. */
#ifndef WEFT_BACKEND_WEBGPU_DISPATCH_H
#define WEFT_BACKEND_WEBGPU_DISPATCH_H

#include "backend/webgpu/code.h"
#include "backend/webgpu/recording.h"

typedef struct weft_dispatcher {
    weft_recording *recording;
    const weft_webgpu_code *code;
    const weft_launch *launch;
    uint32_t buffers[WEFT_MAX_STORAGE_BINDINGS]; /* the number of each binding's buffer */
    const uint32_t *offsets; /* where each array, and then each result, starts in its pack */

    /* weft_plan_dispatches sets these. */
    uint32_t group_count, slice_groups; /* in the whole launch, and at the most in one dispatch */
    double thread_work;                 /* the most, or for a metered shader the usual */
} weft_dispatcher;

void weft_plan_dispatches(weft_dispatcher *d);

/* The first runs the kernel over its grid, and the second the entry `finish` over a scatter's bins. */
void weft_dispatch_grid(const weft_dispatcher *d);
void weft_dispatch_finish(const weft_dispatcher *d, uint64_t bin_count);

#endif
