/* Answers the runtime's questions about the devices of the WebAssembly build, in the place of
 * runtime/device/devices.c. */
#include "runtime/device/devices.h"

#include <string.h>

#include "backend/webgpu/adapter.h"
#include "web/web.h"

static weft_device cpu = {.backend = &weft_cpu_backend, .name = "cpu"};
static weft_device interpreter = {.backend = &weft_interpreter_backend, .name = "interpreter"};

weft_status weft_web_open_once(weft_device *device, weft_error *error) {
    weft_host host;
    if (device->is_open)
        return WEFT_OK;
    WEFT_TRY(weft_find_host(&host, error));
    WEFT_TRY(device->backend->open(device, &host, error));
    device->is_open = true;
    return WEFT_OK;
}

weft_status weft_open_named_device(const char *name, const char *source, weft_device **device,
                                   weft_error *error) {
    (void)source;
    weft_device *const own[] = {&cpu, &interpreter};
    for (size_t i = 0; i < WEFT_COUNT_OF(own); i++) {
        size_t length = strlen(own[i]->name);
        if (strncmp(name, own[i]->name, length) == 0 && (!name[length] || strcmp(name + length, ":0") == 0)) {
            *device = own[i];
            return weft_web_open_once(own[i], error);
        }
    }
    return weft_fail(error, WEFT_ERROR_DEVICE,
                     "There is no device `%s` in Weft's WebAssembly build; there are `cpu`, `interpreter`, "
                     "`webgpu`, and in a browser `gl` and `gpu`",
                     name);
}

const char *weft_device_name(const weft_device *device) {
    return (device->backend ? device : &cpu)->name;
}

const char *weft_device_description(const weft_device *device) {
    return (device->backend ? device : &cpu)->description;
}

/* Returns the device of the context that the present call would use, or one of these. */
enum { NOT_OPENED, NO_WEBGL, CONTEXT_LOST };
WEFT_IMPORT(screen, find) uintptr_t weft_js_find_context(bool may_open);

/* A software renderer counts, since it may be the quickest way to a canvas. The cost model knows it for slow.
 */
weft_gpu_search weft_find_gpu(bool may_open) {
    uintptr_t found = weft_js_find_context(may_open);
    if (found == NO_WEBGL || found == CONTEXT_LOST)
        return (weft_gpu_search){.why_none = found == NO_WEBGL
                                                 ? "There is no WebGL 2 here, or the browser has blocked it"
                                                 : "The WebGL context has been lost"};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript has addresses as numbers. */
    return (weft_gpu_search){.gpu = (const weft_device *)found};
}

/* Returns the device, NOT_OPENED, or 1 if the present call cannot have it. */
WEFT_IMPORT(webgpu, find) uintptr_t weft_js_find_webgpu(bool may_open);

weft_gpu_search weft_find_deferred_gpu(bool may_open) {
    uintptr_t found = weft_js_find_webgpu(may_open);
    if (found == 1)
        return (weft_gpu_search){.why_none = "WebGPU is not ready"};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): JavaScript has addresses as numbers. */
    return (weft_gpu_search){.gpu = (const weft_device *)found};
}

weft_status weft_open_glsl_device(const weft_device **device, weft_error *error) {
    weft_gpu_search found = weft_find_gpu(true);
    *device = found.gpu;
    return found.gpu ? WEFT_OK : weft_fail(error, WEFT_ERROR_DEVICE, "%s", found.why_none);
}

weft_status weft_device_wait(const weft_device *device, weft_error *error) {
    const weft_device *real = device->backend ? device : weft_find_gpu(false).gpu;
    return real && real->backend->memory ? real->backend->memory->wait(real, NULL, error) : WEFT_OK;
}

weft_status weft_find_emitter(const char *format, const weft_device **device, weft_error *error) {
    static weft_device offline = {.backend = &weft_gl_backend};
    if (strcmp(format, weft_webgpu_backend.format) == 0 && (*device)->backend != &weft_webgpu_backend)
        *device = weft_webgpu_offline();
    if (strcmp(format, "lir") == 0) {
        *device = &cpu;
        return weft_web_open_once(&cpu, error);
    }
    if (strcmp(format, weft_gl_backend.format) != 0 || (*device)->backend == &weft_gl_backend)
        return WEFT_OK;
    *device = &offline;
    return weft_gl_backend.open_offline(&offline, error);
}

/* This has nothing to do, because a context's spare textures are freed with the context. */
void weft_release_device_caches(void) {}
