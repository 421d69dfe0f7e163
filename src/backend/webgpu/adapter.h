/* Sets up WebGPU devices. */
#ifndef WEFT_BACKEND_WEBGPU_ADAPTER_H
#define WEFT_BACKEND_WEBGPU_ADAPTER_H

#include "backend/webgpu/device.h"

/* Sets up a device with the limits that every adapter has. */
void weft_webgpu_set_up(weft_webgpu *gpu);

/* Gives it what its adapter has told. `description` is the adapter's own. */
void weft_webgpu_set_adapter(weft_webgpu *gpu, uint32_t most_bindings, uint32_t most_groups, bool is_fallback,
                             const char *description);

/* Returns a device on which only `emit` may be called. */
const weft_device *weft_webgpu_offline(void);

#endif
