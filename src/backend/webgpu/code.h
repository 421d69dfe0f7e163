/* A kernel that has been compiled for a WebGPU device. */
#ifndef WEFT_BACKEND_WEBGPU_CODE_H
#define WEFT_BACKEND_WEBGPU_CODE_H

#include "backend/shader/wgsl/compute.h"
#include "backend/webgpu/device.h"

typedef struct weft_webgpu_code {
    weft_job storage; /* the arena that holds what the other members point to */
    weft_webgpu *gpu;
    weft_webgpu_object *module;
    weft_interface interface; /* a copy of the function's interface, without its params */
    weft_compute_shader shader;
    double wide_weight; /* how many times as long its work takes for being partly in emulated types */
} weft_webgpu_code;

/* Implements `launch` of weft_backend. */
weft_status weft_webgpu_launch(const weft_code *code, const weft_launch *launch, weft_error *error);

/* Returns whether the status buffer's words tell of a fault in this code. If so it sets `*report` as in
 * weft_launch, or to 0 if the driver has cut a loop short that should have ended. */
bool weft_webgpu_is_at_fault(const weft_code *code, const uint32_t *status, uint32_t *report);

#endif
