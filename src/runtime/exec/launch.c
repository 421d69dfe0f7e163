#include "runtime/exec/launch.h"

#include "base/memory.h"
#include "runtime/call/collective_grid.h"
#include "runtime/compile/cpu_retry.h"
#include "runtime/memory/buffer.h"

static weft_status execute_on_host(const weft_bound_launch *bound, weft_error *error) {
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

static weft_status launch_in_place(const weft_bound_launch *bound, weft_error *error) {
    const weft_variant *variant = bound->variant;
    if (!variant->device->backend->memory)
        return execute_on_host(bound, error);
    const weft_resident **residents =
        (const weft_resident **)weft_allocate(variant->interface.array_count * sizeof(weft_resident *));
    weft_status status = residents ? execute_on_device(bound, residents, error) : weft_fail_memory(error);
    weft_free((void *)residents);
    return status;
}

weft_status weft_launch_bound(const weft_bound_launch *bound, weft_error *error) {
    WEFT_TRY(launch_in_place(bound, error));
    uint32_t report = atomic_load_explicit(bound->launch.report, memory_order_relaxed);
    return report ? weft_fail_with_notice(error, WEFT_ERROR_LIMIT, &bound->variant->reports.items[report - 1])
                  : WEFT_OK;
}

static weft_status launch_all(const weft_bound_launch *bound, weft_error *error) {
    const weft_collective *collective = &bound->variant->interface.collective;
    if (collective->kind < WEFT_PRIMITIVE && !collective->has_combine_stage)
        return weft_launch_bound(bound, error);
    if (bound->launch.cancellation)
        bound->launch.cancellation->pause_at = 0; /* what lies between a fold's launches is on the stack */
    if (collective->kind >= WEFT_PRIMITIVE)
        return weft_execute_primitive(bound, error);
    return (collective->kind == WEFT_REDUCING ? weft_execute_reduction : weft_execute_scatter)(bound, error);
}

static weft_status launch_or_rerun(const weft_bound_launch *bound, weft_error *error) {
    weft_cancellation *cancellation = bound->launch.cancellation;
    if (!cancellation || !cancellation->is_cpu_retry) {
        weft_error on_gpu;
        atomic_store(&bound->shared->retried_variant, NULL);
        weft_status status = launch_all(bound, &on_gpu);
        if (status != WEFT_OK && status != WEFT_PAUSED && status != WEFT_ERROR_LIMIT && error)
            *error = on_gpu;
        if (status != WEFT_ERROR_LIMIT)
            return status;
    }
    weft_bound_launch again = *bound;
    WEFT_TRY(weft_compile_cpu_retry(bound->variant->retry, &again.variant, error));
    atomic_store(&bound->shared->retried_variant, again.variant);
    atomic_store(again.launch.report, 0);
    weft_status status = launch_all(&again, error);
    if (cancellation)
        cancellation->is_cpu_retry = status == WEFT_PAUSED;
    return status;
}

weft_status weft_execute(weft_bound_launch *bound, weft_error *error) {
    atomic_uint report = 0;
    bound->launch.report = &report;
    weft_status status = (bound->variant->retry ? launch_or_rerun : launch_all)(bound, error);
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
