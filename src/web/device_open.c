/* Opens the automatic device of the WebAssembly build, and a device for each WebGL context that JavaScript
 * creates. It takes the place of runtime/api/device_open.c. */
#include <string.h>

#include "runtime/api/device_probe.h"
#include "runtime/device/automatic.h"
#include "runtime/device/devices.h"
#include "runtime/kernel/kernel.h"
#include "web/web.h"

/* The time to make a page's first WebGL context, and to test it. */
static const double opening_nanoseconds = 100e6;

weft_status weft_web_open_context(uint32_t number, weft_device **gl, weft_error *error) {
    weft_device *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    *made = (weft_device){.backend = &weft_gl_backend, .index = number, .name = "gl"};
    weft_status status = weft_web_open_once(made, error);
    if (status == WEFT_OK)
        *gl = made;
    else
        weft_free(made);
    return status;
}

void weft_web_move_kernel(weft_kernel *kernel, weft_device *device) {
    kernel->settings.device = device;
    kernel->version++;
}

weft_status weft_device_open(const char *name, weft_device **device, weft_error *error) {
    static weft_automatic_device automatics[2];
    bool prefers_gpu = name && strcmp(name, "gpu") == 0;
    if (name && !prefers_gpu)
        return weft_open_named_device(name, "", device, error);
    weft_device *cpu = NULL;
    WEFT_TRY(weft_open_named_device(weft_cpu_backend.name, "", &cpu, error));
    automatics[prefers_gpu] =
        (weft_automatic_device){{.is_open = true}, cpu, prefers_gpu, opening_nanoseconds, weft_probe_device};
    *device = &automatics[prefers_gpu].device;
    return WEFT_OK;
}
