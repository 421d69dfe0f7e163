/* Decides whether the automatic device offloads a job to its GPU, or runs it sooner on the CPU. */
#ifndef WEFT_RUNTIME_KERNEL_OFFLOAD_H
#define WEFT_RUNTIME_KERNEL_OFFLOAD_H

#include "runtime/kernel/kernel.h"

/* Returns an upper bound on the work of the call whose variant the kernel has selected, in the units of
 * passes/analysis/cost.h. */
double weft_work_of_call(const weft_kernel *kernel);

/* Returns whether the CPU would finish sooner a job of this much work, in this many launches, on the arrays
 * of `call`. `asked` must have a small-job device. */
bool weft_is_faster_on_cpu(const weft_device *asked, double work, uint32_t launch_count,
                           const weft_call *call);

#endif
