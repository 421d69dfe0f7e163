/* Opens the real devices of the process. Any thread may call these functions. In WebAssembly,
 * src/web/devices.c defines the last three, and nothing uses the others. */
#ifndef WEFT_RUNTIME_DEVICE_DEVICES_H
#define WEFT_RUNTIME_DEVICE_DEVICES_H

#include "runtime/device/choices.h"

/* Opens a device by a name such as "gl" or "cuda:1". An error message has `source` after the name, to say
 * where the name came from. */
weft_status weft_open_named_device(const char *name, const char *source, weft_device **device,
                                   weft_error *error);

/* Opens the backend's best device that is not a software renderer. */
weft_status weft_open_hardware_gpu(const weft_backend *backend, weft_device **device, weft_error *error);

/* Returns whether the backend's driver lists any device. */
bool weft_has_devices(const weft_backend *backend);

/* Opens the GL device that gets a kernel which calls GLSL, after every automatic choice has refused it. */
weft_status weft_open_glsl_device(const weft_device **last, weft_error *error);

/* Replaces `*device` with a device that can emit `format`, unless it can do so itself. */
weft_status weft_find_emitter(const char *format, const weft_device **device, weft_error *error);

/* Frees the memory that the open devices keep for reuse. */
void weft_release_device_caches(void);

#endif
