/* A cost model that compares the CPU with a GPU for one job. Its figures are rough and favour the GPU,
 * because a job that is wrongly sent there loses only microseconds. */
#include "runtime/kernel/offload.h"

#include <math.h>

#include "ir/array.h"
#include "runtime/memory/buffer.h"

enum {
    WORK_A_NANOSECOND = 24, /* One core does three instructions of eight lanes. */
    BYTES_A_NANOSECOND = 8, /* This is the upload rate, including the copy into pinned memory. */
    NANOSECONDS_A_FURTHER_LAUNCH = 1500
};

double weft_work_of_call(const weft_kernel *kernel) {
    const size_t *size = kernel->call.inputs.grid.size;
    return (double)(size[0] * size[1] * size[2]) * kernel->variant->cell_cost;
}

/* A buffer is uploaded once and stays on the GPU, so only the caller's own arrays count as transfers. */
bool weft_is_faster_on_cpu(const weft_device *asked, double work, uint32_t launch_count,
                           const weft_call *call) {
    double on_gpu = asked->launch_nanoseconds + (launch_count - 1.0) * NANOSECONDS_A_FURTHER_LAUNCH;
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        weft_origin origin = call->origins.items[i];
        if (origin.buffer && atomic_load_explicit(&origin.buffer->is_host_stale, memory_order_relaxed))
            return false;
        if (!origin.buffer || origin.is_copy)
            on_gpu += (double)weft_array_extent_bytes(&call->arrays.items[i]) / BYTES_A_NANOSECOND;
    }
    return work / WORK_A_NANOSECOND / fmax(asked->small_job_device->thread_count / 2.0, 1) < on_gpu;
}
