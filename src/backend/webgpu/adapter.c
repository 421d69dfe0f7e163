/* Sets up a WebGPU device from what is known of its adapter. */
#include "backend/webgpu/adapter.h"

#include <stdio.h>
#include <string.h>

#include "backend/shader/wgsl/bindings.h"

/* These are the specification's default limits, and the limits on loops are GL's. */
enum { LEAST_BINDINGS = 8, LEAST_GROUPS = 65535, MOST_REPEATS = 1 << 30, TRIP_LIMIT = 1 << 22 };

/* WebGPU tells nothing of a device's speed, so these are the figures of a modest one of each kind. */
static weft_speeds estimate_speeds(bool is_software, bool is_discrete) {
    weft_speeds speeds = is_software ? (weft_speeds){.work_rate = 8, .cell_rate = 0.03, .memory_rate = 1}
                         : is_discrete
                             ? (weft_speeds){.work_rate = 2000, .cell_rate = 0.3, .memory_rate = 150}
                             : (weft_speeds){.work_rate = 200, .cell_rate = 0.2, .memory_rate = 20};
    speeds.launch = 5e3;
    speeds.round_trip = 1e6;
    speeds.compiling = 50e6;
    speeds.transfer_rate = 1.5;
    speeds.float64_penalty = 1;
    return speeds;
}

/* Until the adapter answers it is taken to be of the slowest kind, so that no submission is too long. */
#define UNOPENED_DEVICE                                                   \
    {.device = {.backend = &weft_webgpu_backend,                          \
                .name = "webgpu",                                         \
                .is_open = true,                                          \
                .fuses = true,                                            \
                .most_repeats = MOST_REPEATS,                             \
                .trip_limit = TRIP_LIMIT,                                 \
                .has_watchdog = true,                                     \
                .description = "its adapter has not been asked for yet"}, \
     .most_bindings = LEAST_BINDINGS,                                     \
     .most_groups = LEAST_GROUPS,                                         \
     .serial = 1}

void weft_webgpu_set_up(weft_webgpu *gpu) {
    *gpu = (weft_webgpu)UNOPENED_DEVICE;
    gpu->device.speeds = estimate_speeds(true, false);
    pthread_mutex_init(&gpu->lock, NULL);
}

const weft_device *weft_webgpu_offline(void) {
    static const weft_webgpu offline = UNOPENED_DEVICE;
    return &offline.device;
}

void weft_webgpu_set_adapter(weft_webgpu *gpu, uint32_t most_bindings, uint32_t most_groups, bool is_fallback,
                             const char *description) {
    weft_device *device = &gpu->device;
    gpu->most_bindings =
        most_bindings < WEFT_MAX_STORAGE_BINDINGS ? most_bindings : WEFT_MAX_STORAGE_BINDINGS;
    gpu->most_groups = most_groups;
    device->is_emulated =
        is_fallback || strcasestr(description, "llvmpipe") || strcasestr(description, "swiftshader");
    device->speeds = estimate_speeds(device->is_emulated, strcasestr(description, "nvidia"));
    (void)snprintf(device->description, sizeof device->description, "%s", description);
}
