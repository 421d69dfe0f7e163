#ifndef WEFT_RUNTIME_MEMORY_BUFFER_H
#define WEFT_RUNTIME_MEMORY_BUFFER_H

#include <pthread.h>

#include "backend/backend.h"

struct weft_buffer {
    atomic_size_t references;
    atomic_bool is_invalid; /* the last task that was to fill it has failed */
    weft_array array;       /* completed, with no gaps. Its pages cost nothing until the host uses them */

    pthread_mutex_t lock;      /* of the next two, among readers */
    weft_resident *residents;  /* its values on devices, one for each */
    atomic_bool is_host_stale; /* the array's data is out of date */
};

/* These take a completed array. The first leaves the contents unspecified, and the second copies them. */
weft_status weft_buffer_like(const weft_array *array, weft_buffer **buffer, weft_error *error);
weft_status weft_buffer_copy_of(const weft_array *array, weft_buffer **buffer, weft_error *error);

/* Fails if the buffer is spoiled. NULL passes. */
weft_status weft_check_readable(const weft_buffer *buffer, weft_error *error);

/* In residence.c. Any number of readers may call the first three at once. */
weft_status weft_bring_to_host(weft_buffer *buffer, weft_error *error);
weft_status weft_bring_to_device(weft_buffer *buffer, const weft_device *device,
                                 const weft_resident **resident, weft_error *error);
weft_status weft_copy_out(const weft_buffer *buffer, void *data, weft_error *error);

/* Takes over the resident that now has the only copy of the values; NULL means the array's own data. */
void weft_note_written(weft_buffer *buffer, weft_resident *resident);

#endif
