/* Whether a job of the automatic device's is over sooner on the CPU than on its GPU. */
#ifndef WEFT_RUNTIME_KERNEL_OFFLOAD_H
#define WEFT_RUNTIME_KERNEL_OFFLOAD_H

#include "runtime/kernel/kernel.h"

/* Of the call whose variant the kernel has selected, at the most; see passes/analysis/cost.h. */
double weft_work_of_call(const weft_kernel *kernel);

/* For a job of so much work in so many launches, whose data are the arrays of `call`. `asked` has a host
 * route. */
bool weft_is_faster_on_cpu(const weft_device *asked, double work, uint32_t launch_count,
                           const weft_call *call);

#endif
