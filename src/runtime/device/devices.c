/* The table of the process's real devices. It finds them by name, and opens each one once. */
#include "runtime/device/devices.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/webgpu/adapter.h"
#include "base/memory.h"

enum { MAX_DEVICES = 32 };

/* A family is the devices of one backend. */
typedef struct family {
    const weft_backend *backend;
    bool is_counted;
    uint32_t count, real_count;
    weft_error why_none;
    weft_device *best; /* the device that the backend's bare name opens; NULL until it is first asked for */
    weft_device devices[MAX_DEVICES];
    weft_device offline;
} family;

/* The lock guards every family. A field does not change once it has been set. */
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static family cuda = {.backend = &weft_cuda_backend};
static family gl = {.backend = &weft_gl_backend};
static family cpu = {.backend = &weft_cpu_backend};
static family interpreter = {.backend = &weft_interpreter_backend};
static family *const families[] = {&cuda, &gl, &cpu, &interpreter};

/* The search for the automatic device's GPU is made once. It costs nothing once a card has been opened by
 * name. */
static weft_gpu_search search;
static atomic_bool has_searched, has_opened_card;

static weft_status count_once(family *f, weft_error *error) {
    if (!f->is_counted) {
        f->count = f->real_count = 1;
        if (f->backend->count && f->backend->count(&f->count, &f->real_count, &f->why_none) != WEFT_OK)
            f->count = f->real_count = 0;
        f->count = f->count < MAX_DEVICES ? f->count : MAX_DEVICES;
        for (uint32_t i = 0; i < f->count; i++) {
            weft_device *device = &f->devices[i];
            *device = (weft_device){.backend = f->backend, .index = i};
            (void)snprintf(device->name, sizeof device->name, i ? "%s:%u" : "%s", f->backend->name, i);
        }
        f->is_counted = true;
    }
    return f->count ? WEFT_OK : weft_fail(error, WEFT_ERROR_DEVICE, "%s", f->why_none.message);
}

static weft_status open_once(family *f, weft_device *device, weft_error *error) {
    if (device->is_open)
        return WEFT_OK;
    weft_host host;
    WEFT_TRY(weft_find_host(&host, error));
    WEFT_TRY(device->backend->open(device, &host, error));
    /* The bare name opens the family's best device, so device 0 gets a number if it may not be that one. */
    if (device->index == 0 && (f->best || (device->is_emulated && f->real_count > 1)))
        (void)snprintf(device->name, sizeof device->name, "%s:0", f->backend->name);
    device->is_open = true;
    if (f == &cuda && device->index == 0)
        atomic_store(&has_opened_card, true);
    return WEFT_OK;
}

/* Opens the first device that works, since a driver may list one that it cannot drive. If none opens, the
 * error is the first one's. */
static weft_status open_first(family *f, bool must_be_real, weft_device **device, weft_error *error) {
    WEFT_TRY(count_once(f, error));
    weft_status status = WEFT_OK;
    for (uint32_t i = 0; i < f->count && !(must_be_real && i >= f->real_count); i++) {
        weft_status tried = open_once(f, &f->devices[i], status == WEFT_OK ? error : NULL);
        if (tried == WEFT_OK && !(must_be_real && f->devices[i].is_emulated)) {
            *device = &f->devices[i];
            return WEFT_OK;
        }
        status = status == WEFT_OK ? tried : status;
    }
    return status != WEFT_OK
               ? status
               : weft_fail(error, WEFT_ERROR_DEVICE, "There is no GPU: GL has only a software renderer");
}

/* Opens the best device and remembers the choice, so that a name always means the same device, and one that
 * fails is not tried again on each call. */
static weft_status open_best(family *f, bool must_be_real, weft_device **device, weft_error *error) {
    if (!f->best || (must_be_real && f->best->is_emulated)) {
        weft_status status = open_first(f, true, &f->best, must_be_real ? error : NULL);
        WEFT_TRY(status == WEFT_OK || must_be_real ? status : open_first(f, false, &f->best, error));
    }
    *device = f->best;
    return WEFT_OK;
}

static weft_status open_named(const char *name, const char *source, weft_device **device, weft_error *error) {
    size_t length = strcspn(name, ":");
    for (size_t i = 0; i < WEFT_COUNT_OF(families); i++) {
        family *f = families[i];
        if (strlen(f->backend->name) != length || strncmp(name, f->backend->name, length) != 0)
            continue;
        if (!name[length])
            return open_best(f, false, device, error);
        WEFT_TRY(count_once(f, error));
        const char *digits = name + length + 1;
        unsigned long index =
            *digits && !digits[strspn(digits, "0123456789")] ? strtoul(digits, NULL, 10) : MAX_DEVICES;
        if (index >= f->count)
            return weft_fail(error, WEFT_ERROR_DEVICE,
                             "There is no device `%s`%s; the last of its kind is `%s:%u`", name, source,
                             f->backend->name, f->count - 1);
        WEFT_TRY(open_once(f, &f->devices[index], error));
        *device = &f->devices[index];
        return WEFT_OK;
    }
    return weft_fail(error, WEFT_ERROR_DEVICE,
                     "There is no device `%s`%s; there are `gpu`, `cuda`, `gl`, `cpu` and `interpreter`",
                     name, source);
}

weft_status weft_open_named_device(const char *name, const char *source, weft_device **device,
                                   weft_error *error) {
    pthread_mutex_lock(&opening);
    weft_status status = open_named(name, source, device, error);
    pthread_mutex_unlock(&opening);
    return status;
}

/* Looks for a card through CUDA, and else for a GPU through GL. The caller holds the lock. */
static void search_for_gpu(void) {
    static char why_none[sizeof(weft_error)];
    weft_device *gpu = NULL;
    weft_error no_cuda, no_gl;
    if (open_best(&cuda, true, &gpu, &no_cuda) == WEFT_OK || open_best(&gl, true, &gpu, &no_gl) == WEFT_OK) {
        search.gpu = gpu;
    } else {
        (void)snprintf(why_none, sizeof why_none, "%.500s. %.500s", no_cuda.message, no_gl.message);
        search.why_none = why_none;
    }
    atomic_store(&has_searched, true);
}

weft_gpu_search weft_find_gpu(bool may_open) {
    if (!atomic_load(&has_searched)) {
        if (!may_open && !atomic_load(&has_opened_card))
            return (weft_gpu_search){0};
        pthread_mutex_lock(&opening);
        if (!atomic_load(&has_searched))
            search_for_gpu();
        pthread_mutex_unlock(&opening);
    }
    bool is_lost = search.gpu && atomic_load(&search.gpu->is_lost);
    return is_lost ? (weft_gpu_search){.why_none = "The GPU has been lost, through a failure or because the "
                                                   "process was forked"}
                   : search;
}

weft_gpu_search weft_find_deferred_gpu(bool may_open) {
    (void)may_open;
    return (weft_gpu_search){.why_none = "CUDA and GL reach the same GPUs"};
}

/* The automatic device goes by the name of its GPU, or else of the CPU. */
static const weft_device *named_by(const weft_device *device) {
    const weft_device *gpu = device->backend ? device : weft_find_gpu(true).gpu;
    return gpu ? gpu : &cpu.devices[0];
}

void weft_device_close(weft_device *device) {
    (void)device;
}

const char *weft_device_listed(size_t index) {
    const char *name = NULL;
    pthread_mutex_lock(&opening);
    for (size_t i = 0; !name && i < WEFT_COUNT_OF(families); i++) {
        size_t count = count_once(families[i], NULL) == WEFT_OK ? families[i]->count : 1;
        if (index < count)
            name = index ? families[i]->devices[index].name : families[i]->backend->name;
        index -= count;
    }
    pthread_mutex_unlock(&opening);
    return name;
}

const char *weft_device_name(const weft_device *device) {
    return named_by(device)->name;
}

const char *weft_device_description(const weft_device *device) {
    return named_by(device)->description;
}

weft_status weft_open_glsl_device(const weft_device **device, weft_error *error) {
    weft_device *opened = NULL;
    WEFT_TRY(weft_open_named_device(gl.backend->name, "", &opened, error));
    *device = opened;
    return WEFT_OK;
}

/* Returns the first open device with memory of its own from position `*at` on, or NULL, and moves `*at` past
 * it. */
static const weft_device *next_with_memory(size_t *at) {
    const weft_device *found = NULL;
    pthread_mutex_lock(&opening);
    for (; !found && *at < WEFT_COUNT_OF(families) * MAX_DEVICES; ++*at) {
        const weft_device *device = &families[*at / MAX_DEVICES]->devices[*at % MAX_DEVICES];
        found = device->is_open && device->backend->memory ? device : NULL;
    }
    pthread_mutex_unlock(&opening);
    return found;
}

weft_status weft_device_wait(const weft_device *device, weft_error *error) {
    if (!device)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The device is NULL");
    size_t at = 0;
    for (const weft_device *each = next_with_memory(&at); each; each = next_with_memory(&at))
        if (each == device || (!device->backend && !atomic_load(&each->is_lost)))
            WEFT_TRY(each->backend->memory->wait(each, NULL, error));
    return WEFT_OK;
}

/* Finds a device that can emit the family's code. An offline target is preferred, because it needs
 * no driver. */
static weft_status open_emitter(family *f, const weft_device **device, weft_error *error) {
    weft_device *found = &f->offline;
    if (!f->backend->open_offline) {
        WEFT_TRY(open_best(f, false, &found, error));
    } else if (!found->backend) {
        WEFT_TRY(f->backend->open_offline(found, error));
        found->backend = f->backend;
    }
    *device = found;
    return WEFT_OK;
}

weft_status weft_find_emitter(const char *format, const weft_device **device, weft_error *error) {
    const weft_backend *own = (*device)->backend;
    if (strcmp(format, weft_webgpu_backend.format) == 0 && own != &weft_webgpu_backend)
        *device = weft_webgpu_offline();
    bool is_shared_format = strcmp(format, "lir") == 0 || strcmp(format, "llvm") == 0;
    family *emitter = is_shared_format && own != cuda.backend ? &cpu : NULL;
    for (size_t i = 0; i < WEFT_COUNT_OF(families); i++)
        if (families[i]->backend->format && strcmp(families[i]->backend->format, format) == 0)
            emitter = families[i];
    if (!emitter || emitter->backend == own)
        return WEFT_OK;
    pthread_mutex_lock(&opening);
    weft_status status = open_emitter(emitter, device, error);
    pthread_mutex_unlock(&opening);
    return status;
}

void weft_release_device_caches(void) {
    size_t at = 0;
    for (const weft_device *each = next_with_memory(&at); each; each = next_with_memory(&at))
        each->backend->memory->release_caches(each);
}
