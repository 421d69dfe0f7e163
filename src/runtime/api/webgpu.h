/* What a JavaScript host needs, besides weft.h, to run kernels on WebGPU. One thread makes all these calls
 * for a device, and submits all its work.
 *
 * A task that is submitted for such a device enters no queue. The host has it recorded, plays the recording
 * as backend/webgpu/commands.h describes, ends it, and then finishes it as any other. It ends a device's
 * tasks in the order in which they were recorded. Nothing may be run on the device in any other way. */
#ifndef WEFT_RUNTIME_API_WEBGPU_H
#define WEFT_RUNTIME_API_WEBGPU_H

#include "weft.h"

/* The device is never freed, because cached variants refer to it. */
weft_status weft_webgpu_open(weft_device **device, weft_error *error);

/* These tell a device of the GPUDevice that the host has got for it, and that the host has lost that. */
void weft_webgpu_note_adapter(weft_device *device, uint32_t most_bindings, uint32_t most_groups,
                              bool is_fallback, const char *description);
void weft_webgpu_note_loss(weft_device *device);

/* Makes a buffer's contents those of a GPUBuffer, and gives the number under which the player must have that.
 */
weft_status weft_webgpu_import(weft_device *device, weft_buffer *buffer, uint32_t *number, weft_error *error);

bool weft_webgpu_has_task(const weft_task *task);

/* Returns whether a buffer's contents are on a WebGPU device alone. */
bool weft_webgpu_holds(const weft_buffer *buffer);

/* Records a task. Every task that writes what it reads must be done. */
void weft_webgpu_record(weft_task *task);

typedef enum weft_webgpu_wish {
    WEFT_WISH_CONTENTS, /* the buffer's contents */
    WEFT_WISH_VIEW,     /* its GPUBuffer, for the host to use at once */
    WEFT_WISH_SHARE,    /* its GPUBuffer, for the program to keep */
    WEFT_WISH_TRIM      /* the freeing of what the device keeps for reuse; this takes no buffer */
} weft_webgpu_wish;

/* Makes and records a task whose recording gives the host what it wishes for. */
weft_status weft_webgpu_request(weft_device *device, weft_buffer *buffer, weft_webgpu_wish wish,
                                weft_task **task, weft_error *error);

/* These give a part of a task's recording. There may be no commands at all. */
void *weft_webgpu_part_data(const weft_task *task, uint32_t part);
size_t weft_webgpu_part_bytes(const weft_task *task, uint32_t part);

typedef struct weft_webgpu_ending {
    uint32_t status;       /* a weft_status */
    uint32_t loss_count;   /* how many GPUDevices had been lost before the one that played it */
    uint32_t words[2];     /* the first two of the status buffer, or zeros */
    uint32_t microseconds; /* how long it took, or 0 if that says nothing of later runs */
    const char *message;
} weft_webgpu_ending;

/* Ends a task that has been played, and returns true. If the CPU is to run it again, it returns false
 * instead, and the host must have it executed. */
bool weft_webgpu_end(weft_task *task, const weft_webgpu_ending *ending);

#endif
