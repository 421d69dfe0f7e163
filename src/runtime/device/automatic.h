/* The automatic device, which runs each job on the CPU or on the best GPU. It is the one kind of device that
 * has no backend. */
#ifndef WEFT_RUNTIME_DEVICE_AUTOMATIC_H
#define WEFT_RUNTIME_DEVICE_AUTOMATIC_H

#include "backend/backend.h"

typedef struct weft_automatic_device {
    weft_device device;
    const weft_device *cpu;
    bool prefers_gpu;           /* whether the GPU gets every job that it can take, however small */
    double opening_nanoseconds; /* the time that opening a GPU is expected to take */

    /* Fails unless the GPU gives right answers for these classes of operation. That takes kernels to find
     * out, so it is done in a layer above this one. */
    weft_status (*probe)(const weft_device *gpu, uint32_t classes, bool is_float64, weft_error *error);
} weft_automatic_device;

/* Returns NULL for any other device. */
static inline const weft_automatic_device *weft_as_automatic(const weft_device *any) {
    return any->backend ? NULL : (const weft_automatic_device *)any;
}

#endif
