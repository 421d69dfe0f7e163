/* Runs one launch: moves its buffers to its device, calls the backend, and turns a report into an error. */
#include "runtime/exec/launch.h"

#include "base/memory.h"
#include "runtime/exec/log_text.h"
#include "runtime/memory/buffer.h"

/* Records that the buffers among the arguments have been written in place, on the launch's device. */
static void note_writes(const weft_bound_launch *bound) {
    const weft_variant *variant = bound->variant;
    for (uint32_t i = 0; variant->interface.writes_in_place && i < variant->interface.array_count; i++) {
        weft_buffer *buffer = bound->origins[i].buffer;
        if (buffer && variant->interface.arrays[i].is_written)
            weft_note_written(buffer, weft_copy_on(buffer, variant->device));
    }
}

static inline weft_status execute_on_host(const weft_bound_launch *bound, weft_error *error) {
    const weft_variant *variant = bound->variant;
    for (uint32_t i = 0; i < variant->interface.array_count; i++)
        if (bound->origins[i].buffer)
            WEFT_TRY(weft_bring_to_host(bound->origins[i].buffer, error));
    note_writes(bound);
    WEFT_TRY(variant->device->backend->launch(variant->code, &bound->launch, error));
    for (uint32_t i = 0; i < variant->interface.result_count; i++)
        if (bound->result_buffers[i])
            weft_note_written(bound->result_buffers[i], NULL);
    return WEFT_OK;
}

static weft_status execute_on_device(const weft_bound_launch *bound, const weft_resident **residents,
                                     weft_error *error) {
    const weft_variant *variant = bound->variant;
    for (uint32_t i = 0; i < variant->interface.array_count; i++) {
        weft_array layout = weft_layout_of_array(&variant->interface, bound->launch.params, i);
        if (variant->interface.arrays[i].is_written && !weft_is_dense(&layout))
            return weft_fail(error, WEFT_ERROR_DEVICE,
                             "A GPU cannot write in place to an array that has gaps; pass it with none");
        if (bound->origins[i].buffer)
            WEFT_TRY(weft_bring_to_device(bound->origins[i].buffer, variant->device, &residents[i], error));
    }
    void *results[WEFT_MAX_RESULTS];
    weft_resident *kept[WEFT_MAX_RESULTS];
    for (uint32_t i = 0; i < variant->interface.result_count; i++) {
        weft_buffer *buffer = bound->result_buffers[i];
        results[i] = buffer ? NULL : bound->launch.results[i];
        kept[i] = buffer ? weft_copy_on(buffer, variant->device) : NULL;
    }
    weft_launch launch = bound->launch;
    launch.results = results;
    launch.residents = residents;
    launch.kept = kept;
    WEFT_TRY(variant->device->backend->launch(variant->code, &launch, error));
    note_writes(bound);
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

/* Runs a primitive through the backend's own `scan` or `sort`, which work in the host's memory. */
static weft_status launch_primitive(const weft_bound_launch *bound, weft_error *error) {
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
    const weft_device *device = variant->device;
    if (weft_is_sorting(variant->interface.collective))
        WEFT_TRY(device->backend->sort(device, &arrays[0], primitive == WEFT_ARGSORT, result.data,
                                       bound->launch.cancellation, error));
    else
        WEFT_TRY(device->backend->scan(device, &arrays[0], primitive == WEFT_COMPACT ? &arrays[1] : NULL,
                                       &result, bound->launch.cancellation, error));
    if (bound->result_buffers[0])
        weft_note_written(bound->result_buffers[0], NULL);
    return WEFT_OK;
}

weft_status weft_fail_with_report(const weft_variant *variant, uint32_t report, weft_error *error) {
    return report == WEFT_REPORT_LONG_CELL
               ? weft_fail(error, WEFT_ERROR_LIMIT,
                           "A cell takes so long that the GPU's driver might reset it")
               : weft_fail_with_notice(error, WEFT_ERROR_LIMIT, &variant->reports.items[report - 1]);
}

static inline weft_status execute_with(weft_bound_launch *bound, atomic_uint *report, weft_error *error) {
    uint8_t kind = bound->variant->interface.collective.kind;
    bound->launch.report = report;
    weft_status status = kind < WEFT_SCATTERING    ? launch_grid(bound, error)
                         : kind == WEFT_SCATTERING ? launch_scatter(bound, error)
                                                   : launch_primitive(bound, error);
    bound->launch.report = NULL;
    uint32_t reported = atomic_load_explicit(report, memory_order_relaxed);
    return status == WEFT_OK && reported ? weft_fail_with_report(bound->variant, reported, error) : status;
}

static weft_status execute_logging(weft_bound_launch *bound, weft_error *error) {
    weft_log *log = weft_allocate(sizeof *log);
    if (!log)
        return weft_fail_memory(error);
    weft_status status = execute_with(bound, &log->report, error);
    weft_status written =
        weft_write_log(log, &bound->variant->reports, &bound->log, status == WEFT_OK ? error : NULL);
    weft_free(log);
    return status == WEFT_OK ? written : status;
}

weft_status weft_execute(weft_bound_launch *bound, weft_error *error) {
    atomic_uint report = 0;
    bound->log = NULL;
    return bound->variant->interface.logs ? execute_logging(bound, error)
                                          : execute_with(bound, &report, error);
}

weft_status weft_execute_chain(const weft_bound_launch *bound, uint32_t *count, weft_error *error) {
    atomic_uint report = 0;
    const weft_code *codes[WEFT_MAX_CHAIN];
    weft_launch launches[WEFT_MAX_CHAIN];
    for (uint32_t at = 0; at < *count; at++) {
        for (uint32_t i = 0; i < bound[at].variant->interface.array_count; i++)
            if (bound[at].origins[i].buffer)
                WEFT_TRY(weft_bring_to_host(bound[at].origins[i].buffer, error));
        codes[at] = bound[at].variant->code;
        launches[at] = bound[at].launch;
        launches[at].report = &report;
    }
    if (*count > 0)
        WEFT_TRY(bound->variant->device->backend->launch_chain(codes, launches, count, error));
    for (uint32_t at = 0; at < *count; at++)
        if (bound[at].result_buffers[0])
            weft_note_written(bound[at].result_buffers[0], NULL);
    return WEFT_OK;
}

weft_status weft_finish_progress(weft_cancellation *cancellation, weft_error *error) {
    if (atomic_load(&cancellation->is_stopped))
        return weft_fail(error, WEFT_ERROR_STOPPED, "The work was stopped");
    if (weft_has_listener(cancellation))
        cancellation->listener.handler(cancellation->listener.user, 1);
    return WEFT_OK;
}
