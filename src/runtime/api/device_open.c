/* Implements weft_device_open, and sets up the automatic device. That runs test kernels on a GPU, so this
 * file sits above execution. In WebAssembly, src/web/device_open.c takes its place. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/device_probe.h"
#include "runtime/device/automatic.h"
#include "runtime/device/devices.h"

/* A card with a display starts in a fraction of this, and one without in up to three times as long. */
static const double opening_nanoseconds = 1e9;

/* The lock guards the setting up. Nothing here changes once it is open. */
static pthread_mutex_t setting_up = PTHREAD_MUTEX_INITIALIZER;
static weft_automatic_device automatics[2];

static weft_status open_automatic(bool prefers_gpu, weft_device **device, weft_error *error) {
    weft_automatic_device *automatic = &automatics[prefers_gpu];
    weft_device *cpu = NULL;
    WEFT_TRY(weft_open_named_device(weft_cpu_backend.name, "", &cpu, error));
    pthread_mutex_lock(&setting_up);
    if (!automatic->cpu)
        *automatic = (weft_automatic_device){
            {.is_open = true}, cpu, prefers_gpu, opening_nanoseconds, weft_probe_device};
    pthread_mutex_unlock(&setting_up);
    *device = &automatic->device;
    return WEFT_OK;
}

weft_status weft_device_open(const char *name, weft_device **device, weft_error *error) {
    if (!device)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The place for the device is NULL");
    const char *wanted = name ? name : getenv("WEFT_DEVICE");
    bool is_named = wanted && (name || *wanted);
    return is_named && strcmp(wanted, "gpu") != 0
               ? weft_open_named_device(wanted, name ? "" : ", which WEFT_DEVICE asks for", device, error)
               : open_automatic(is_named, device, error);
}
