/* Opens the real devices of the process. Any thread may call these functions. In WebAssembly,
 * src/web/devices.c defines all but the first. */
#ifndef WEFT_RUNTIME_DEVICE_DEVICES_H
#define WEFT_RUNTIME_DEVICE_DEVICES_H

#include "backend/backend.h"

/* Opens a device by a name such as "gl" or "cuda:1". An error message has `source` after the name, to say
 * where the name came from. */
weft_status weft_open_named_device(const char *name, const char *source, weft_device **device,
                                   weft_error *error);

/* The outcome of looking for a GPU. Both are NULL if nothing has been looked for yet. */
typedef struct weft_gpu_search {
    const weft_device *gpu;
    const char *why_none; /* It lasts as long as the process. */
} weft_gpu_search;

/* Returns the automatic device's GPU. It loads no driver unless `may_open` is set. */
weft_gpu_search weft_find_gpu(bool may_open);

/* Returns the automatic device's WebGPU, if that is ready and may have the present call. With `may_open`, the
 * host starts to open it, for later calls. Only the WebAssembly build has one. */
weft_gpu_search weft_find_deferred_gpu(bool may_open);

/* Opens the GL device that gets the automatic device's kernels which call GLSL. */
weft_status weft_open_glsl_device(const weft_device **device, weft_error *error);

/* Replaces `*device` with a device that can emit `format`, unless it can do so itself. */
weft_status weft_find_emitter(const char *format, const weft_device **device, weft_error *error);

/* Frees the memory that the open devices keep for reuse. */
void weft_release_device_caches(void);

#endif
