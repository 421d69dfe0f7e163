#ifndef WEFT_RUNTIME_BUFFER_H
#define WEFT_RUNTIME_BUFFER_H

#include <stdatomic.h>

#include "base/error.h"

struct weft_buffer {
    atomic_size_t references;
    atomic_bool is_spoiled; /* the last task that was to fill it has failed */
    weft_array array;       /* completed, with no gaps */
};

/* These take a completed array. The first leaves the contents unspecified, and the second copies them. */
weft_status weft_buffer_like(const weft_array *array, weft_buffer **buffer, weft_error *error);
weft_status weft_buffer_copy_of(const weft_array *array, weft_buffer **buffer, weft_error *error);

/* Fails if the buffer is spoiled. NULL passes. */
weft_status weft_check_readable(const weft_buffer *buffer, weft_error *error);

#endif
