/* The state of a WebGPU device.
 *
 * Only JavaScript can reach WebGPU, and it cannot wait for it. So this backend never waits either: it writes
 * what is to be done in a recording, which the host plays afterwards. Recordings are played in the order of
 * their making. One thread makes and ends them all, but any may release a buffer or a shader. */
#ifndef WEFT_BACKEND_WEBGPU_DEVICE_H
#define WEFT_BACKEND_WEBGPU_DEVICE_H

#include <pthread.h>

#include "backend/backend.h"

/* A buffer or a shader of the player's. */
typedef struct weft_webgpu_object {
    uint32_t number;
    uint32_t words;       /* a buffer's size */
    uint64_t declared_in; /* the serial number of the last recording that used it */
    bool is_exposed;      /* whether the program has it too, so that it may be neither reused nor destroyed */
    struct weft_webgpu_object *next;
} weft_webgpu_object;

typedef struct weft_webgpu {
    weft_device device;
    uint32_t most_bindings, most_groups;
    uint32_t last_number;
    uint32_t loss_count;              /* how many times the player has lost its GPUDevice */
    uint64_t serial;                  /* that of the recording in hand, from 1 */
    struct weft_recording *recording; /* the one in hand, or NULL if nothing has been recorded */

    pthread_mutex_t lock;       /* guards the rest */
    weft_webgpu_object *spares; /* the buffers that may be used again, latest first */
    uint32_t spare_count;
    uint64_t spare_words;
    weft_webgpu_object *retired; /* the objects that the next recording frees */
} weft_webgpu;

static inline weft_webgpu *weft_webgpu_of(const weft_device *device) {
    return (weft_webgpu *)device;
}

#endif
