/* Implements the public calls that run, submit, prepare or emit one kernel. */
#include <string.h>

#include "base/memory.h"
#include "ir/array.h"
#include "runtime/collective/expand.h"
#include "runtime/compile/export.h"
#include "runtime/exec/launch.h"
#include "runtime/exec/queue.h"
#include "runtime/kernel/offload.h"
#include "runtime/kernel/patch_call.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

/* Makes a schedule of the selected call alone. Its slots are the call's arrays and then its results. The
 * caller releases the schedule, also after a failure. */
static weft_status schedule_call(const weft_kernel *kernel, weft_schedule **schedule, weft_error *error) {
    const weft_interface *interface = &kernel->variant->interface;
    uint32_t *slots = NULL;
    WEFT_TRY(weft_schedule_create(schedule, error));
    WEFT_TRY(weft_schedule_add(*schedule, kernel, &slots, error));
    for (uint32_t i = 0; i < interface->array_count + interface->result_count; i++)
        slots[i] = i;
    return weft_expand_collectives(*schedule, error);
}

/* Gives the caller a reference to a schedule for the selected call, also after a failure. A kernel keeps the
 * schedule of a collective, and uses it again if the sizes are the same and no task still refers to it. */
static weft_status find_schedule(weft_kernel *kernel, weft_schedule **schedule, weft_error *error) {
    if (kernel->schedule && atomic_load(&kernel->schedule->references) == 1 &&
        weft_reuse_expansion(kernel->schedule, kernel->variant, kernel->call.params.items)) {
        *schedule = weft_schedule_retain(kernel->schedule);
        return WEFT_OK;
    }
    WEFT_TRY(schedule_call(kernel, schedule, error));
    weft_schedule_release(kernel->schedule);
    kernel->schedule = weft_needs_expansion(kernel->variant) ? weft_schedule_retain(*schedule) : NULL;
    return WEFT_OK;
}

/* Makes a task for the call whose variant the kernel has selected. */
static weft_status make_task(weft_kernel *kernel, const weft_output *outputs, size_t count, weft_task **task,
                             weft_error *error) {
    weft_schedule *schedule = NULL;
    WEFT_TRY(weft_refuse_deferred_writes(kernel, error));
    WEFT_TRY(weft_check_outputs(kernel, outputs, count, error));
    weft_status status = find_schedule(kernel, &schedule, error);
    if (status == WEFT_OK)
        status = weft_task_create(schedule, kernel->call.arrays.count + (uint32_t)count, task, error);
    weft_schedule_release(schedule);
    WEFT_TRY(status);
    (*task)->cancellation.listener = kernel->listener;
    weft_task_add_arrays(*task, &kernel->call);
    for (size_t i = 0; i < count; i++)
        weft_task_add_slot(*task, (weft_buffer_slot){outputs[i].array.data, outputs[i].buffer, true});
    return WEFT_OK;
}

static weft_status launch(const weft_kernel *kernel, weft_bound_launch *bound, weft_error *error) {
    weft_status status = weft_execute(bound, error);
    if (status == WEFT_OK && kernel->variant->warnings.count)
        weft_give_warnings(kernel->shared, kernel->program, kernel->variant);
    if (bound->log)
        weft_give_log(kernel->shared, bound->log);
    return status;
}

static weft_status launch_with_listener(const weft_kernel *kernel, weft_bound_launch *bound,
                                        weft_error *error) {
    weft_cancellation cancellation = {
        .listener = kernel->listener, .share = 1, .reported_at = weft_nanoseconds()};
    bound->launch.cancellation = &cancellation;
    weft_status status = launch(kernel, bound, error);
    bound->launch.cancellation = NULL;
    return status == WEFT_OK ? weft_finish_progress(&cancellation, error) : status;
}

static weft_status launch_bound(weft_kernel *kernel, weft_error *error) {
    return (kernel->listener.handler ? launch_with_listener : launch)(kernel, &kernel->kept.bound, error);
}

/* Runs the selected call. One that is a single launch needs neither a schedule nor a task. */
static weft_status execute(weft_kernel *kernel, const weft_output *outputs, size_t count, weft_error *error) {
    if (weft_needs_expansion(kernel->variant)) {
        weft_task *task = NULL;
        WEFT_TRY(make_task(kernel, outputs, count, &task, error));
        return weft_task_run_as_call(task, error);
    }
    WEFT_TRY(weft_bind(kernel, outputs, count, &kernel->kept.bound, error));
    return launch_bound(kernel, error);
}

static weft_status execute_timed(weft_kernel *kernel, weft_placement *placement, const weft_output *outputs,
                                 size_t count, weft_error *error) {
    WEFT_TRY(weft_begin_timing(placement, NULL, error));
    WEFT_TRY(execute(kernel, outputs, count, error));
    for (size_t i = 0; i < count; i++)
        weft_place_result(placement, outputs[i].buffer);
    return weft_end_timing(placement, NULL, error);
}

/* Returns whether a GPU that failed with this status may have written in place, which cannot be undone. It
 * takes its memory, and refuses to write to an array with gaps, before it writes anything. */
static bool may_have_written(const weft_kernel *kernel, weft_status status) {
    const weft_interface *interface = &kernel->variant->interface;
    for (uint32_t i = 0; i < interface->array_count; i++)
        if (interface->arrays[i].is_written && !weft_is_dense(&kernel->call.arrays.items[i]))
            return false;
    return interface->writes_in_place && status != WEFT_ERROR_MEMORY;
}

/* Runs a call of the automatic device, and again on the CPU if the GPU fails. */
static weft_status place_and_execute(weft_kernel *kernel, const weft_output *outputs, size_t count,
                                     weft_error *error) {
    weft_placement placement = weft_place_call(kernel, outputs, count, WEFT_TO_RUN);
    kernel->fallback_reason = placement.reason;
    atomic_store_explicit(&kernel->shared->rerun_reason, NULL, memory_order_relaxed);
    if (!placement.history)
        return execute(kernel, outputs, count, error);
    uint64_t run_count = kernel->shared->run_count;
    weft_follow_placement(kernel, &placement, WEFT_TO_RUN);
    if (placement.gpu) {
        weft_status status = execute_timed(kernel, &placement, outputs, count, error);
        if (may_have_written(kernel, status) || !weft_fall_back(&placement, status))
            return status;
        kernel->fallback_reason = placement.reason;
        kernel->shared->run_count = run_count;
    }
    WEFT_TRY(weft_move_call(kernel, weft_placer_of(kernel)->cpu, WEFT_TO_RUN, error));
    return execute_timed(kernel, &placement, outputs, count, error);
}

static weft_status check_prepared(const weft_kernel *kernel, weft_error *error) {
    if (kernel->variant->effects != kernel->prepared_effects && kernel->runs_as_prepared)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The call writes other arrays or returns other fields than the one that was "
                         "prepared; prepare it again");
    return WEFT_OK;
}

static bool needs_placing(const weft_kernel *kernel) {
    return weft_placer_of(kernel) && !weft_stays_small(kernel);
}

/* Records whether the buffers among the results have their contents, after a launch with this status. */
static void mark_results(const weft_value *results, size_t count, weft_status status) {
    bool has_written = status == WEFT_OK || status == WEFT_ERROR_STOPPED || status == WEFT_ERROR_LIMIT;
    for (size_t i = 0; i < count && has_written; i++)
        if (results[i].kind == WEFT_BUFFER)
            atomic_store_explicit(&results[i].as.buffer->is_invalid, status != WEFT_OK, memory_order_relaxed);
}

static weft_status run(weft_kernel *kernel, weft_arguments arguments, const weft_value *results, size_t count,
                       weft_error *error) {
    weft_output outputs[WEFT_MAX_RESULTS];
    WEFT_TRY(weft_read_outputs(results, count, outputs, error));
    WEFT_TRY(weft_select_variant(kernel, arguments, &outputs[0].array, WEFT_TO_RUN, error));
    WEFT_TRY(check_prepared(kernel, error));
    if (kernel->variant->interface.writes_in_place)
        WEFT_TRY(weft_check_writes(kernel, error));
    for (uint32_t i = 0; i < kernel->call.origins.count; i++)
        WEFT_TRY(weft_check_readable(kernel->call.origins.items[i].buffer, error));
    WEFT_TRY(weft_copy_overwritten_inputs(kernel, outputs, count, error));
    bool is_placed = needs_placing(kernel);
    weft_status status = (is_placed ? place_and_execute : execute)(kernel, outputs, count, error);
    mark_results(results, count, status);
    if (status == WEFT_OK && !is_placed && !weft_needs_expansion(kernel->variant))
        weft_keep_launch(kernel, results);
    return status;
}

/* Runs the launch that the kernel has kept, once it has been patched. */
static weft_status repeat(weft_kernel *kernel, const weft_value *results, size_t count, weft_error *error) {
    WEFT_TRY(check_prepared(kernel, error));
    kernel->shared->run_count++;
    weft_status status = launch_bound(kernel, error);
    mark_results(results, count, status);
    return status;
}

weft_status weft_kernel_run_map(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                                const weft_value *results, size_t result_count, weft_error *error) {
    if (!kernel)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel is NULL");
    weft_arguments all = {arguments, argument_count};
    weft_status status = weft_patch_kept_launch(kernel, all, results, result_count) && !needs_placing(kernel)
                             ? repeat(kernel, results, result_count, error)
                             : run(kernel, all, results, result_count, error);
    weft_end_call(kernel);
    return status;
}

weft_status weft_kernel_run(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                            weft_value result, weft_error *error) {
    return weft_kernel_run_map(kernel, arguments, argument_count, &result, 1, error);
}

/* Makes a task for a call of the automatic device. One that goes to the GPU carries another for the CPU.
 * After a failure `*task` may be set, and the caller destroys it. */
static weft_status make_placed_task(weft_kernel *kernel, const weft_output *outputs, size_t count,
                                    weft_task **task, weft_error *error) {
    weft_placement placement = weft_place_call(kernel, outputs, count, WEFT_TO_RUN_LATER);
    WEFT_TRY(make_task(kernel, outputs, count, task, error));
    weft_follow_placement(kernel, &placement, WEFT_TO_RUN_LATER);
    if (placement.gpu) {
        weft_task *on_gpu = NULL;
        weft_error failure;
        uint64_t run_count = kernel->shared->run_count;
        weft_task_share_random_keys(*task);
        weft_status status = make_task(kernel, outputs, count, &on_gpu, &failure);
        kernel->shared->run_count = run_count;
        if (status == WEFT_OK) {
            on_gpu->fallback = *task;
            *task = on_gpu;
        } else {
            weft_return_to_cpu(kernel);
            placement = (weft_placement){.reason = kernel->fallback_reason =
                                             "The GPU failed, so the CPU ran the call"};
        }
    }
    weft_task_place(*task, &placement);
    return WEFT_OK;
}

weft_status weft_kernel_submit(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                               const weft_value *results, size_t result_count, weft_queue *queue,
                               weft_task **task, weft_error *error) {
    if (!kernel || !queue || !task)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The kernel, the queue or the place for the task is NULL");
    weft_output outputs[WEFT_MAX_RESULTS];
    weft_task *made = NULL;
    WEFT_TRY(weft_read_outputs(results, result_count, outputs, error));
    weft_status status = weft_select_variant(kernel, (weft_arguments){arguments, argument_count},
                                             &outputs[0].array, WEFT_TO_RUN_LATER, error);
    if (status == WEFT_OK)
        status = check_prepared(kernel, error);
    if (status == WEFT_OK)
        status = (weft_placer_of(kernel) ? make_placed_task : make_task)(kernel, outputs, result_count, &made,
                                                                         error);
    weft_end_call(kernel);
    return weft_task_submit(made, status, queue, task);
}

/* Selects the variant for a result with the shape of `layout` and as many components as the kernel returns.
 * The components decide what gaps the layout's strides leave, so it selects twice. */
static weft_status prepare(weft_kernel *kernel, weft_arguments arguments, const weft_array *layout,
                           weft_error *error) {
    if (!kernel || !layout)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the output is NULL");
    for (int components = layout->components, tries = 0; tries < 2; tries++) {
        weft_array grid = *layout;
        grid.components = components;
        WEFT_TRY(weft_complete_grid(&grid, error));
        WEFT_TRY(weft_select_variant(kernel, arguments, &grid, WEFT_TO_COMPILE, error));
        components = weft_final_components(&kernel->variant->interface, 0);
    }
    if (weft_placer_of(kernel) && weft_placer_of(kernel)->prefers_gpu) {
        weft_placement placement = weft_place_call(kernel, NULL, 0, WEFT_TO_COMPILE);
        weft_follow_placement(kernel, &placement, WEFT_TO_COMPILE);
    }
    return WEFT_OK;
}

weft_status weft_kernel_prepare_map(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                                    weft_array *results, size_t result_count, weft_error *error) {
    WEFT_TRY(
        prepare(kernel, (weft_arguments){arguments, argument_count}, result_count ? results : NULL, error));
    if (result_count > 1 || !kernel->variant->interface.result_names)
        WEFT_TRY(weft_check_result_count(kernel, result_count, error));
    kernel->prepared_effects = kernel->variant->effects;
    weft_array layouts[WEFT_MAX_RESULTS];
    for (uint32_t i = 1; i < result_count; i++)
        WEFT_TRY(weft_result_layout(kernel, i, &layouts[i], error));
    results[0].components = weft_final_components(&kernel->variant->interface, 0);
    memcpy(results + 1, layouts + 1, (result_count - 1) * sizeof *results);
    return WEFT_OK;
}

weft_status weft_kernel_prepare(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                                weft_array *result, weft_error *error) {
    return weft_kernel_prepare_map(kernel, arguments, argument_count, result, 1, error);
}

static weft_status export_script(weft_kernel *kernel, weft_arguments arguments, weft_array grid, char **text,
                                 weft_error *error) {
    grid.row_stride = grid.plane_stride = 0;
    WEFT_TRY(weft_complete_grid(&grid, error));
    WEFT_TRY(weft_begin_call(kernel, arguments, &grid, error));
    return weft_export_call(weft_sources_of(kernel), &kernel->call, text, error);
}

weft_status weft_kernel_emit(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                             const weft_array *result, const char *format, char **text, weft_error *error) {
    if (!kernel || !result || !format || !text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The kernel, the output, the format or the place for the text is NULL");
    weft_collective_kind kind = kernel->settings.collective.kind;
    if (kind >= WEFT_PRIMITIVE)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "A primitive has no code of its own to emit");
    if (kind && strcmp(format, "js") == 0)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "A kernel that reduces or scatters cannot be exported as JavaScript");
    if (strcmp(format, "js") == 0)
        return export_script(kernel, (weft_arguments){arguments, argument_count}, *result, text, error);
    WEFT_TRY(prepare(kernel, (weft_arguments){arguments, argument_count}, result, error));
    return weft_variant_emit(kernel->variant, weft_sources_of(kernel), &kernel->call, format, text, error);
}

void weft_text_free(char *text) {
    weft_free(text);
}
