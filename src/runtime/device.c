#include "runtime/device.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The best first. */
static weft_device devices[] = {{.backend = &weft_cpu_backend}, {.backend = &weft_interpreter_backend}};
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

static weft_status open_once(weft_device *device, weft_error *error) {
    if (device->is_open)
        return WEFT_OK;
    weft_host host;
    WEFT_TRY(weft_find_host(&host, error));
    WEFT_TRY(device->backend->open(&host, device->description, sizeof device->description, error));
    device->has_fma = host.isa->has_fma;
    device->is_open = true;
    return WEFT_OK;
}

weft_status weft_device_open(const char *name, weft_device **device, weft_error *error) {
    if (!device)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The place for the device is NULL");
    const char *wanted = name ? name : getenv("WEFT_DEVICE");
    for (size_t i = 0; i < WEFT_COUNT_OF(devices); i++) {
        if (wanted && (name || *wanted) && strcmp(wanted, devices[i].backend->name) != 0)
            continue;
        pthread_mutex_lock(&opening);
        weft_status status = open_once(&devices[i], error);
        pthread_mutex_unlock(&opening);
        if (status == WEFT_OK)
            *device = &devices[i];
        return status;
    }
    return weft_fail(error, WEFT_ERROR_DEVICE, "There is no device `%s`%s; there are `cpu` and `interpreter`",
                     wanted, name ? "" : ", which WEFT_DEVICE asks for");
}

void weft_device_close(weft_device *device) {
    (void)device;
}

const char *weft_device_name(const weft_device *device) {
    return device->backend->name;
}

const char *weft_device_description(const weft_device *device) {
    return device->description;
}
