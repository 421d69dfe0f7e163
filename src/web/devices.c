/* Answers the runtime's questions about the devices of the WebAssembly build, in the place of
 * runtime/device/devices.c. */
#include "runtime/device/devices.h"

#include <string.h>

const char *weft_device_name(const weft_device *device) {
    return device->name;
}

const char *weft_device_description(const weft_device *device) {
    return device->description;
}

weft_status weft_open_glsl_device(const weft_device **last, weft_error *error) {
    (void)last;
    return weft_fail(error, WEFT_ERROR_DEVICE, "WebGL 2 is missing, or cannot take the kernel");
}

weft_status weft_device_wait(const weft_device *device, weft_error *error) {
    const weft_device *first = weft_choices_of(device).devices[0];
    return first->backend->memory ? first->backend->memory->wait(first, error) : WEFT_OK;
}

weft_status weft_find_emitter(const char *format, const weft_device **device, weft_error *error) {
    static weft_device offline = {.backend = &weft_gl_backend};
    if (strcmp(format, weft_gl_backend.format) != 0 || (*device)->backend == &weft_gl_backend)
        return WEFT_OK;
    *device = &offline;
    return weft_gl_backend.open_offline(&offline, error);
}

/* This has nothing to do, because a context's spare textures are freed with the context. */
void weft_release_device_caches(void) {}
