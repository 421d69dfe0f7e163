/* A buffer is a reference-counted array that Weft owns. Its contents stay where they were last written, on
 * the host or on a device, and are copied to any other of those when they are first read there. */
#ifndef WEFT_RUNTIME_MEMORY_BUFFER_H
#define WEFT_RUNTIME_MEMORY_BUFFER_H

#include <pthread.h>

#include "backend/backend.h"
#include "runtime/cost/history.h"

struct weft_buffer {
    atomic_size_t references;
    atomic_bool is_invalid; /* whether the last call that was to fill it failed or was stopped */
    weft_array array;       /* the host's copy, completed and with no gaps; untouched pages cost nothing */

    pthread_mutex_t lock;      /* It guards the next two fields against concurrent readers. */
    weft_resident *residents;  /* its copies on devices, at most one on each */
    atomic_bool is_host_stale; /* whether the host's copy is out of date */

    /* These are only for the cost model. `sides` has a bit for each weft_side that has the contents, or will
     * have when the jobs that are under way have run. */
    atomic_uint sides;
    weft_history *producer; /* the history of the last placed job that wrote it, or NULL */
};

/* These create a buffer with the shape of a completed array. The first leaves the contents unspecified, and
 * the second copies the array's. */
weft_status weft_buffer_like(const weft_array *array, weft_buffer **buffer, weft_error *error);
weft_status weft_buffer_copy_of(const weft_array *array, weft_buffer **buffer, weft_error *error);

/* Fails if the buffer is marked as invalid. It accepts NULL. */
weft_status weft_check_readable(const weft_buffer *buffer, weft_error *error);

/* These copy the contents to the host's copy, to a device, or to `data`, unless they are there already. Any
 * number of readers may call them at once. */
weft_status weft_bring_to_host(weft_buffer *buffer, weft_error *error);
weft_status weft_bring_to_device(weft_buffer *buffer, const weft_device *device,
                                 const weft_resident **resident, weft_error *error);
weft_status weft_copy_out(const weft_buffer *buffer, void *data, weft_error *error);

/* Returns the buffer's copy on a device, or NULL. Only whatever is about to write the buffer may ask. */
weft_resident *weft_copy_on(weft_buffer *buffer, const weft_device *device);

/* Records that the buffer has been written, and frees its other copies. It takes ownership of `resident`,
 * which holds the new contents. NULL means that the host's copy holds them. */
void weft_note_written(weft_buffer *buffer, weft_resident *resident);

/* Records that a job with this history is about to write the buffer, on this side. */
void weft_note_producer(weft_buffer *buffer, weft_history *history, weft_side side);

/* Tells the buffer's producer that the program wants its result on this side. */
void weft_note_wanted(const weft_buffer *buffer, weft_side side);

#endif
