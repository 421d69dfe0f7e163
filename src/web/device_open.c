/* Opens the devices of the WebAssembly build: the CPU, the interpreter, and one for each WebGL context that
 * JavaScript creates. It takes the place of runtime/api/device_open.c. */
#include <stdio.h>
#include <string.h>

#include "runtime/api/device_probe.h"
#include "runtime/device/devices.h"
#include "runtime/kernel/kernel.h"
#include "web/web.h"

typedef struct context {
    weft_device gl;
    weft_automatic_device automatic;
} context;

static weft_device cpu = {.backend = &weft_cpu_backend, .name = "cpu"};
static weft_device interpreter = {.backend = &weft_interpreter_backend, .name = "interpreter"};

static weft_status open_once(weft_device *device, weft_error *error) {
    weft_host host;
    if (device->is_open)
        return WEFT_OK;
    WEFT_TRY(weft_find_host(&host, error));
    WEFT_TRY(device->backend->open(device, &host, error));
    device->is_open = true;
    return WEFT_OK;
}

static weft_device *choose_among(weft_automatic_device *a, weft_choices choices) {
    (void)open_once(&cpu, NULL);
    choices.devices[choices.count++] = &cpu;
    a->choices = choices;
    memcpy(a->device.name, choices.devices[0]->name, sizeof a->device.name);
    memcpy(a->device.description, choices.devices[0]->description, sizeof a->device.description);
    a->device.is_open = true;
    return &a->device;
}

weft_status weft_web_open_context(uint32_t number, weft_device **gl, weft_error *error) {
    context *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->gl = (weft_device){.backend = &weft_gl_backend, .index = number, .name = "gl"};
    weft_status status = open_once(&made->gl, error);
    if (status == WEFT_OK)
        *gl = &made->gl;
    else
        weft_free(made);
    return status;
}

/* Returns why the GPU failed the probe, or NULL. All contexts of a page share one GPU, so only the first is
 * probed. */
static const char *find_fault(weft_device *gl) {
    static bool is_tried;
    static weft_error verdict;
    weft_error fault;
    if (!is_tried && weft_probe_device(gl, &fault) != WEFT_OK && !atomic_load(&gl->is_lost))
        weft_fail(&verdict, WEFT_ERROR_DEVICE, "WebGL failed a test kernel, and is not used. %.400s",
                  fault.message);
    is_tried |= !atomic_load(&gl->is_lost);
    return verdict.status == WEFT_OK ? NULL : verdict.message;
}

/* Even a software renderer comes before the CPU, because it uses every core and the generated JavaScript uses
 * one. */
weft_device *weft_web_automatic_on(weft_device *gl) {
    weft_automatic_device *a = &((context *)gl)->automatic;
    if (a->device.is_open)
        return &a->device;
    const char *fault = find_fault(gl);
    return choose_among(a, (weft_choices){{gl}, fault ? 0 : 1, fault, fault});
}

void weft_web_move_kernel(weft_kernel *kernel, weft_device *device) {
    kernel->settings.device = device;
    kernel->version++;
}

/* Without a name, this opens the automatic device for a platform that has no WebGL context. */
weft_status weft_device_open(const char *name, weft_device **device, weft_error *error) {
    static weft_automatic_device without_gl;
    if (!name) {
        *device = choose_among(&without_gl, (weft_choices){.why_no_better = "There is no WebGL 2 here"});
        return WEFT_OK;
    }
    weft_device *const own[] = {&cpu, &interpreter};
    for (size_t i = 0; i < WEFT_COUNT_OF(own); i++) {
        size_t length = strlen(own[i]->name);
        if (strncmp(name, own[i]->name, length) == 0 && (!name[length] || strcmp(name + length, ":0") == 0)) {
            *device = own[i];
            return open_once(own[i], error);
        }
    }
    return weft_fail(
        error, WEFT_ERROR_DEVICE,
        "There is no device `%s` in Weft's WebAssembly build; there are `cpu`, `interpreter`, and in a "
        "browser `gl`",
        name);
}
