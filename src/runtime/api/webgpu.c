/* Records the tasks of a WebGPU device, and ends them once the host has played them. */
#include "runtime/api/webgpu.h"

#include "backend/webgpu/adapter.h"
#include "backend/webgpu/code.h"
#include "backend/webgpu/memory.h"
#include "base/memory.h"
#include "runtime/api/device_probe.h"
#include "runtime/exec/launch.h"
#include "runtime/exec/task.h"
#include "runtime/memory/buffer.h"

weft_status weft_webgpu_open(weft_device **device, weft_error *error) {
    weft_webgpu *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    weft_webgpu_set_up(made);
    *device = &made->device;
    return WEFT_OK;
}

void weft_webgpu_note_adapter(weft_device *device, uint32_t most_bindings, uint32_t most_groups,
                              bool is_fallback, const char *description) {
    weft_webgpu_set_adapter(weft_webgpu_of(device), most_bindings, most_groups, is_fallback, description);
}

void weft_webgpu_note_loss(weft_device *device) {
    weft_webgpu_of(device)->loss_count++;
}

weft_status weft_webgpu_import(weft_device *device, weft_buffer *buffer, uint32_t *number,
                               weft_error *error) {
    weft_webgpu_copy *copy = weft_webgpu_adopt(weft_webgpu_of(device), weft_buffer_bytes(buffer));
    if (!copy)
        return weft_fail_memory(error);
    weft_note_written(buffer, &copy->resident);
    *number = copy->buffer->number;
    return WEFT_OK;
}

bool weft_webgpu_has_task(const weft_task *task) {
    return weft_task_deferred_to(task);
}

bool weft_webgpu_holds(const weft_buffer *buffer) {
    return atomic_load(&buffer->is_host_stale) && buffer->residents->device->backend->is_deferred;
}

static void take_recording(weft_task *task, const weft_device *device) {
    task->recording = weft_take_recording(weft_webgpu_of(device));
    if (!task->recording)
        task->status = weft_fail_memory(&task->error);
    /* The recording reads nothing of a buffer that only the device has. Letting go of it lets the next call
     * overwrite it in place. */
    for (uint32_t i = 0; i < task->execution.slot_count; i++) {
        weft_buffer **buffer = &task->execution.slots[i].buffer;
        if (*buffer && weft_webgpu_holds(*buffer)) {
            weft_buffer_release(*buffer);
            *buffer = NULL;
        }
    }
}

static uint32_t classes_of(const weft_schedule *schedule) {
    uint32_t classes = 0;
    for (uint32_t i = 0; i < schedule->launches.count; i++)
        classes |= schedule->launches.items[i].variant->operation_classes;
    return classes;
}

/* The automatic device's tests go in the same recording as the job, whose results count only if they pass. */
void weft_webgpu_record(weft_task *task) {
    const weft_device *device = weft_task_deferred_to(task);
    task->cancellation.listener = (weft_listener){0};
    if (task->fallback)
        task->status =
            weft_begin_trial(device, classes_of(task->execution.schedule), &task->trial, &task->error);
    if (task->status == WEFT_OK)
        weft_task_execute(task);
    take_recording(task, device);
}

static weft_status record_wish(const weft_device *device, weft_buffer *buffer, weft_webgpu_wish wish,
                               weft_error *error) {
    if (wish == WEFT_WISH_TRIM) {
        device->backend->memory->release_caches(device);
        return WEFT_OK;
    }
    const weft_resident *resident = NULL;
    WEFT_TRY(weft_check_readable(buffer, error));
    WEFT_TRY(weft_bring_to_device(buffer, device, &resident, error));
    const weft_webgpu_copy *copy = (const weft_webgpu_copy *)resident;
    weft_recording *recording = weft_current_recording(weft_webgpu_of(device));
    if (!recording)
        return weft_fail_memory(error);
    if (wish == WEFT_WISH_SHARE && device->backend->memory->is_void(resident))
        return weft_fail(error, WEFT_ERROR_DEVICE, "The result has no contents");
    uint32_t number = weft_webgpu_read(recording, copy);
    WEFT_RECORD(recording, WEFT_COMMAND_GIVE, number, copy->buffer->words, wish == WEFT_WISH_CONTENTS);
    if (wish == WEFT_WISH_SHARE) {
        /* The program may write to it, so the host's copy no longer counts. */
        copy->buffer->is_exposed = true;
        weft_note_written(buffer, weft_copy_on(buffer, device));
    }
    return WEFT_OK;
}

weft_status weft_webgpu_request(weft_device *device, weft_buffer *buffer, weft_webgpu_wish wish,
                                weft_task **task, weft_error *error) {
    weft_schedule *empty = NULL;
    WEFT_TRY(weft_schedule_create(&empty, error));
    weft_status status = weft_task_create(empty, 1, task, error);
    weft_schedule_release(empty);
    WEFT_TRY(status);
    weft_task_add_slot(*task, (weft_buffer_slot){.buffer = buffer});
    (*task)->status = record_wish(device, buffer, wish, &(*task)->error);
    take_recording(*task, device);
    return WEFT_OK;
}

void *weft_webgpu_part_data(const weft_task *task, uint32_t part) {
    return task->recording ? weft_part_of(task->recording, part).data : NULL;
}

size_t weft_webgpu_part_bytes(const weft_task *task, uint32_t part) {
    return task->recording ? weft_part_of(task->recording, part).bytes : 0;
}

static weft_status fail_with_fault(weft_task *task, const uint32_t *words) {
    const weft_schedule *schedule = task->execution.schedule;
    for (uint32_t i = 0, report = 0; i < schedule->launches.count; i++) {
        const weft_variant *variant = weft_variant_to_run(&schedule->launches.items[i]);
        if (weft_webgpu_is_at_fault(variant->code, words, &report) && report)
            return weft_fail_with_report(variant, report, &task->error);
    }
    return weft_fail(
        &task->error, WEFT_ERROR_LIMIT,
        "This WebGPU device has ended a cell's loops before their time; run the kernel on the CPU, or "
        "share the work among several calls");
}

bool weft_webgpu_end(weft_task *task, const weft_webgpu_ending *ending) {
    weft_status played = (weft_status)ending->status;
    if (played != WEFT_OK && (task->status == WEFT_OK || played != WEFT_ERROR_STOPPED))
        task->status = weft_fail(&task->error, played, "%.1000s", ending->message);
    else if (task->status == WEFT_OK && ending->words[WEFT_STATUS_FAULT])
        task->status = fail_with_fault(task, ending->words);
    if (task->recording)
        task->status = weft_end_recording(task->recording, ending->loss_count, task->status, &task->error);
    task->recording = NULL;

    weft_placement *placement = &task->placement;
    if (weft_end_trial(task->trial, task->status == WEFT_OK, &task->error) != WEFT_OK) {
        task->status = WEFT_ERROR_DEVICE;
        weft_note_refusal(placement->history, task->error.message);
    }
    if (task->status == WEFT_OK && !task->trial && placement->estimate > 0 && ending->microseconds)
        weft_note_time(placement->history, WEFT_ON_GPU, 1e3 * ending->microseconds / placement->estimate);
    task->trial = NULL;
    bool is_done = !weft_task_fall_back(task);
    atomic_store(&task->is_done, is_done);
    return is_done;
}
