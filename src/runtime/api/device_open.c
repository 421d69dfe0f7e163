/* Implements weft_device_open, and sets up the automatic device. That runs a test kernel on each GPU, so this
 * file sits above execution. In WebAssembly, src/web/devices.c takes its place. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/api/device_probe.h"
#include "runtime/device/devices.h"

/* The lock guards the setting up. Nothing here changes once the automatic device is open. */
static pthread_mutex_t setting_up = PTHREAD_MUTEX_INITIALIZER;
static weft_automatic_device automatic, for_small_jobs;
static char why_no_better[sizeof(weft_error)], warning[sizeof(weft_error)];

static void append_sentence(char *text, size_t capacity, const char *sentence) {
    size_t length = strlen(text);
    (void)snprintf(text + length, capacity - length, "%s%.480s", length ? ". " : "", sentence);
}

/* Adds the backend's best GPU to the choices if it passes the probe, and otherwise records why not. */
static void offer_gpu(const weft_backend *backend) {
    weft_choices *choices = &automatic.choices;
    weft_device *gpu = NULL;
    weft_error why_not, fault;
    if (weft_open_hardware_gpu(backend, &gpu, &why_not) == WEFT_OK) {
        if (weft_probe_device(gpu, &fault) == WEFT_OK) {
            choices->devices[choices->count++] = gpu;
            return;
        }
        weft_fail(&why_not, WEFT_ERROR_DEVICE,
                  "The device `%s` failed a test kernel, and is not used. %.400s", gpu->name, fault.message);
        append_sentence(warning, sizeof warning, why_not.message);
        choices->warning = warning;
    }
    if (choices->count == 0) {
        append_sentence(why_no_better, sizeof why_no_better, why_not.message);
        choices->why_no_better = why_no_better;
    }
}

static weft_status set_up_automatic(weft_error *error) {
    weft_device *cpu = NULL;
    WEFT_TRY(weft_open_named_device(weft_cpu_backend.name, "", &cpu, error));
    weft_choices *choices = &automatic.choices;
    offer_gpu(&weft_cuda_backend);
    offer_gpu(&weft_gl_backend);
    if (choices->count > 0 && !weft_has_devices(&weft_cuda_backend))
        choices->why_no_better = NULL; /* The machine has no better device than its GL one. */
    choices->devices[choices->count++] = cpu;

    const weft_device *first = choices->devices[0];
    memcpy(automatic.device.name, first->name, sizeof automatic.device.name);
    memcpy(automatic.device.description, first->description, sizeof automatic.device.description);
    automatic.device.launch_nanoseconds = for_small_jobs.device.launch_nanoseconds =
        first->launch_nanoseconds;
    automatic.device.small_job_device = first->launch_nanoseconds ? &for_small_jobs.device : NULL;
    for_small_jobs.device.thread_count = cpu->thread_count;
    for_small_jobs.choices =
        (weft_choices){{cpu},
                       1,
                       "The job is small and its data is on the host, so the CPU is done sooner",
                       choices->warning};
    automatic.device.is_open = true;
    return WEFT_OK;
}

weft_status weft_device_open(const char *name, weft_device **device, weft_error *error) {
    if (!device)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The place for the device is NULL");
    const char *wanted = name ? name : getenv("WEFT_DEVICE");
    if (wanted && (name || *wanted))
        return weft_open_named_device(wanted, name ? "" : ", which WEFT_DEVICE asks for", device, error);
    pthread_mutex_lock(&setting_up);
    weft_status status = automatic.device.is_open ? WEFT_OK : set_up_automatic(error);
    pthread_mutex_unlock(&setting_up);
    if (status == WEFT_OK)
        *device = &automatic.device;
    return status;
}
