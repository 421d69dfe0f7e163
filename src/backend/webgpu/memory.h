/* The buffers of a WebGPU device, and the copies of arrays that they hold. */
#ifndef WEFT_BACKEND_WEBGPU_MEMORY_H
#define WEFT_BACKEND_WEBGPU_MEMORY_H

#include "backend/webgpu/recording.h"

typedef struct weft_webgpu_copy {
    weft_resident resident;
    weft_webgpu_object *buffer;
    weft_outcome *outcome; /* what became of the writing of it, or NULL before that */
} weft_webgpu_copy;

extern const weft_memory weft_webgpu_memory;

/* These return NULL if memory is short. */
weft_webgpu_object *weft_webgpu_new_object(weft_webgpu *gpu);
weft_webgpu_copy *weft_webgpu_new_copy(weft_recording *recording, uint64_t bytes);
weft_webgpu_copy *weft_webgpu_upload(weft_recording *recording, const void *data, size_t bytes,
                                     uint64_t room);

/* Returns a copy that stands for a buffer of the program's. The host gives that to the player, under its
 * number. */
weft_webgpu_copy *weft_webgpu_adopt(weft_webgpu *gpu, size_t bytes);

/* These accept NULL. */
void weft_webgpu_release(weft_webgpu_copy *copy);
void weft_webgpu_retire(weft_webgpu *gpu, weft_webgpu_object *object);

/* These declare a copy that the recording is to read or to overwrite, and return its buffer's number. */
uint32_t weft_webgpu_read(weft_recording *recording, const weft_webgpu_copy *copy);
uint32_t weft_webgpu_overwrite(weft_recording *recording, weft_webgpu_copy *copy);

#endif
