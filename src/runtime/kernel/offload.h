/* Moves a call of the automatic device between the CPU and a GPU. Each call first selects its variant for the
 * CPU, which tells how much work the call is, and which runs it should the GPU refuse or fail. */
#ifndef WEFT_RUNTIME_KERNEL_OFFLOAD_H
#define WEFT_RUNTIME_KERNEL_OFFLOAD_H

#include "runtime/device/placement.h"
#include "runtime/kernel/bind.h"

/* Returns the automatic device that is to place the call whose variant the kernel has selected, or NULL. */
static inline const weft_automatic_device *weft_placer_of(const weft_kernel *kernel) {
    return kernel->calls_glsl ? NULL : weft_as_automatic(kernel->settings.device);
}

/* Adds the work of the selected call to a demand. */
void weft_demand_work(weft_demand *demand, const weft_kernel *kernel);

/* Returns whether the selected call is sure to be as small a job as the last, and so needs no placing. */
bool weft_stays_small(const weft_kernel *kernel);

/* Places the selected call, without moving it. */
weft_placement weft_place_call(weft_kernel *kernel, const weft_output *outputs, size_t count,
                               weft_purpose purpose);

/* Selects the call's variant for the GPU and returns NULL. If that GPU cannot be trusted with the call, it
 * leaves the CPU's selected, and returns why. The text lasts as long as that variant. */
const char *weft_offload_call(weft_kernel *kernel, const weft_device *gpu, weft_purpose purpose);

/* Does that if the placement is on a GPU, and changes the placement if it fails. */
void weft_follow_placement(weft_kernel *kernel, weft_placement *placement, weft_purpose purpose);

#endif
