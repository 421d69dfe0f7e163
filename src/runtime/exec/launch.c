/* Runs one launch: moves its buffers to its device, calls the backend, and retries on the CPU if need be. */
#include "runtime/exec/launch.h"

#include "base/memory.h"
#include "runtime/compile/cpu_retry.h"
#include "runtime/memory/buffer.h"

static inline weft_status execute_on_host(const weft_bound_launch *bound, weft_error *error) {
    const weft_variant *variant = bound->variant;
    for (uint32_t i = 0; i < variant->interface.array_count; i++)
        if (bound->origins[i].buffer)
            WEFT_TRY(weft_bring_to_host(bound->origins[i].buffer, error));
    WEFT_TRY(variant->device->backend->launch(variant->code, &bound->launch, error));
    for (uint32_t i = 0; i < variant->interface.result_count; i++)
        if (bound->result_buffers[i])
            weft_note_written(bound->result_buffers[i], NULL);
    return WEFT_OK;
}

static weft_status execute_on_device(const weft_bound_launch *bound, const weft_resident **residents,
                                     weft_error *error) {
    const weft_variant *variant = bound->variant;
    for (uint32_t i = 0; i < variant->interface.array_count; i++)
        if (bound->origins[i].buffer)
            WEFT_TRY(weft_bring_to_device(bound->origins[i].buffer, variant->device, &residents[i], error));
    void *results[WEFT_MAX_RESULTS];
    weft_resident *kept[WEFT_MAX_RESULTS];
    for (uint32_t i = 0; i < variant->interface.result_count; i++)
        results[i] = bound->result_buffers[i] ? NULL : bound->launch.results[i];
    weft_launch launch = bound->launch;
    launch.results = results;
    launch.residents = residents;
    launch.kept = kept;
    WEFT_TRY(variant->device->backend->launch(variant->code, &launch, error));
    for (uint32_t i = 0; i < variant->interface.result_count; i++)
        if (bound->result_buffers[i])
            weft_note_written(bound->result_buffers[i], kept[i]);
    return WEFT_OK;
}

static inline weft_status launch_grid(const weft_bound_launch *bound, weft_error *error) {
    const weft_variant *variant = bound->variant;
    if (!variant->device->backend->memory)
        return execute_on_host(bound, error);
    const weft_resident **residents =
        (const weft_resident **)weft_allocate(variant->interface.array_count * sizeof(weft_resident *));
    weft_status status = residents ? execute_on_device(bound, residents, error) : weft_fail_memory(error);
    weft_free((void *)residents);
    return status;
}

/* Runs a scatter, which updates its bins in place. They are a buffer that the launch before it has cleared on
 * the same device, so that copy of them is the only one. */
static weft_status launch_scatter(const weft_bound_launch *bound, weft_error *error) {
    const weft_device *device = bound->variant->device;
    weft_buffer *bins = bound->result_buffers[0];
    size_t rows_a_worker =
        weft_collective_param(bound->variant, bound->launch.params, WEFT_COLLECTIVE_PARAM_LANE_COPIES);
    weft_bound_launch scatter = *bound;
    scatter.launch.bin_workers = (uint32_t)(bins->array.size[1] / rows_a_worker);
    scatter.launch.worker_bytes =
        rows_a_worker * bins->array.size[0] * weft_element_bytes(bins->array.element);
    scatter.result_buffers = (weft_buffer *[]){NULL};
    if (device->backend->memory)
        WEFT_TRY(weft_bring_to_device(bins, device, &scatter.launch.bins, error));
    return launch_grid(&scatter, error);
}

/* Runs a scan or a compaction through the backend's own `scan`, which works in the host's memory. */
static weft_status launch_scan(const weft_bound_launch *bound, weft_error *error) {
    const weft_variant *variant = bound->variant;
    weft_primitive primitive = weft_primitive_of(variant->interface.collective);
    weft_array arrays[2];
    for (uint32_t i = 0; i < (primitive == WEFT_COMPACT ? 2 : 1); i++) {
        if (bound->origins[i].buffer)
            WEFT_TRY(weft_bring_to_host(bound->origins[i].buffer, error));
        arrays[i] = weft_array_of_launch(&variant->interface, &bound->launch, i);
    }
    weft_array result = weft_final_layout(variant, (size_t)bound->launch.params[WEFT_PARAM_GRID_SIZE]);
    result.data = bound->launch.results[0];
    /* An exclusive scan is a 0, and then the inclusive scan of all the values but the last. */
    if (primitive == WEFT_EXCLUSIVE_SCAN) {
        size_t bytes = weft_element_bytes(result.element);
        memset(result.data, 0, bytes);
        result.data = (char *)result.data + bytes;
        result.size[0] = --arrays[0].size[0];
    }
    WEFT_TRY(variant->device->backend->scan(variant->device, &arrays[0],
                                            primitive == WEFT_COMPACT ? &arrays[1] : NULL, &result,
                                            bound->launch.cancellation, error));
    if (bound->result_buffers[0])
        weft_note_written(bound->result_buffers[0], NULL);
    return WEFT_OK;
}

static weft_status launch_once(const weft_bound_launch *bound, weft_error *error) {
    uint8_t kind = bound->variant->interface.collective.kind;
    WEFT_TRY(kind < WEFT_SCATTERING    ? launch_grid(bound, error)
             : kind == WEFT_SCATTERING ? launch_scatter(bound, error)
                                       : launch_scan(bound, error));
    uint32_t report = atomic_load_explicit(bound->launch.report, memory_order_relaxed);
    return report ? weft_fail_with_notice(error, WEFT_ERROR_LIMIT, &bound->variant->reports.items[report - 1])
                  : WEFT_OK;
}

/* A scatter that failed on the GPU has already changed some bins, so its retry gets clear ones on
 * the host. */
static void clear_bins_on_host(weft_buffer *bins, weft_fold fold) {
    double *elements = bins->array.data;
    for (size_t i = 0; i < bins->array.size[0] * bins->array.size[1]; i++)
        elements[i] = weft_fold_identity(fold);
    weft_note_written(bins, NULL);
}

/* Launches on the GPU, and again on the CPU if a loop reaches the GPU's limit. A retry that has paused
 * resumes on the CPU. */
static weft_status launch_with_retry(const weft_bound_launch *bound, weft_error *error) {
    weft_cancellation *cancellation = bound->launch.cancellation;
    if (!cancellation || !cancellation->is_cpu_retry) {
        weft_error on_gpu;
        atomic_store(&bound->shared->retried_variant, NULL);
        weft_status status = launch_once(bound, &on_gpu);
        if (status != WEFT_OK && status != WEFT_PAUSED && status != WEFT_ERROR_LIMIT && error)
            *error = on_gpu;
        if (status != WEFT_ERROR_LIMIT)
            return status;
        if (bound->variant->interface.collective.kind == WEFT_SCATTERING)
            clear_bins_on_host(bound->result_buffers[0], bound->variant->interface.collective.fold);
    }
    weft_bound_launch again = *bound;
    WEFT_TRY(weft_compile_cpu_retry(bound->variant->retry, &again.variant, error));
    atomic_store(&bound->shared->retried_variant, again.variant);
    atomic_store(again.launch.report, 0);
    weft_status status = launch_once(&again, error);
    if (cancellation)
        cancellation->is_cpu_retry = status == WEFT_PAUSED;
    return status;
}

weft_status weft_execute(weft_bound_launch *bound, weft_error *error) {
    atomic_uint report = 0;
    bound->launch.report = &report;
    weft_status status = (bound->variant->retry ? launch_with_retry : launch_once)(bound, error);
    bound->launch.report = NULL;
    return status;
}

weft_status weft_finish_progress(weft_cancellation *cancellation, weft_error *error) {
    if (atomic_load(&cancellation->is_stopped))
        return weft_fail(error, WEFT_ERROR_STOPPED, "The work was stopped");
    if (weft_has_listener(cancellation))
        cancellation->listener.handler(cancellation->listener.user, 1);
    return WEFT_OK;
}
