/* A launch, with its code and the buffers that it uses. */
#ifndef WEFT_RUNTIME_KERNEL_BOUND_LAUNCH_H
#define WEFT_RUNTIME_KERNEL_BOUND_LAUNCH_H

#include "runtime/compile/variant.h"

typedef struct weft_bound_launch {
    weft_variant *variant;
    weft_launch launch;
    const weft_origin *origins;         /* the origin of each array */
    weft_buffer *const *result_buffers; /* the buffer of each result, or NULL for the caller's memory */
    char *log; /* the lines that the launch has logged, as in exec/log_text.h, for the caller to free; or NULL
                */
} weft_bound_launch;

#endif
