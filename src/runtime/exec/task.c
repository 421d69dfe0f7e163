#include "runtime/exec/task.h"

#include <string.h>

#include "base/memory.h"
#include "runtime/exec/launch.h"
#include "runtime/memory/buffer.h"

typedef struct creation {
    weft_task *task;
    uint32_t slot_count;
} creation;

static void make_tables(weft_job *job, void *context) {
    const creation *c = context;
    weft_task *task = c->task;
    const weft_schedule *schedule = task->schedule;
    task->slots = WEFT_NEW_ARRAY(job, weft_buffer_slot, c->slot_count);
    task->params = WEFT_NEW_ARRAY(job, double, schedule->most_params);
    task->arrays = WEFT_NEW_ARRAY(job, const void *, schedule->most_arrays);
    task->origins = WEFT_NEW_ARRAY(job, weft_origin, schedule->most_arrays);
    task->random_keys = WEFT_NEW_ARRAY(job, uint64_t, schedule->launches.count);
    for (uint32_t i = 0; i < schedule->launches.count; i++) {
        weft_shared_state *shared = schedule->launches.items[i].shared;
        task->random_keys[i] = weft_random_key(shared);
        shared->run_count++;
    }
}

weft_status weft_task_create(weft_schedule *schedule, uint32_t slot_count, weft_task **task,
                             weft_error *error) {
    weft_task *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->schedule = weft_schedule_retain(schedule);
    made->storage.error = error;
    weft_status status = weft_job_run(&made->storage, make_tables, &(creation){made, slot_count});
    if (status == WEFT_OK)
        *task = made;
    else
        weft_task_destroy(made);
    return status;
}

void weft_task_destroy(weft_task *task) {
    if (!task)
        return;
    for (uint32_t i = 0; i < task->slot_count; i++)
        weft_buffer_release(task->slots[i].buffer);
    weft_schedule_release(task->schedule);
    weft_job_release(&task->storage);
    weft_free(task);
}

void weft_task_add_slot(weft_task *task, weft_buffer_slot slot) {
    task->slots[task->slot_count++] = slot;
    weft_buffer_retain(slot.buffer);
}

void weft_task_add_arrays(weft_task *task, const weft_call *call) {
    for (uint32_t i = 0; i < call->arrays.count; i++)
        weft_task_add_slot(task,
                           (weft_buffer_slot){call->data.items[i], call->origins.items[i].buffer, false});
}

weft_status weft_task_of_call(const weft_kernel *kernel, const weft_output *outputs, size_t count,
                              weft_task **task, weft_error *error) {
    weft_schedule *schedule = NULL;
    uint32_t *slots = NULL;
    uint32_t slot_count = kernel->call.arrays.count + (uint32_t)count;
    WEFT_TRY(weft_check_outputs(kernel, outputs, count, error));
    WEFT_TRY(weft_schedule_create(&schedule, error));
    weft_status status = weft_schedule_add(schedule, kernel, &slots, error);
    for (uint32_t i = 0; status == WEFT_OK && i < slot_count; i++)
        slots[i] = i;
    if (status == WEFT_OK)
        status = weft_task_create(schedule, slot_count, task, error);
    weft_schedule_release(schedule);
    WEFT_TRY(status);
    (*task)->cancellation.listener = kernel->listener;
    weft_task_add_arrays(*task, &kernel->call);
    for (size_t i = 0; i < count; i++)
        weft_task_add_slot(*task, (weft_buffer_slot){outputs[i].array.data, outputs[i].buffer, true});
    return WEFT_OK;
}

static void set_invalid(const weft_task *task, bool is_invalid) {
    for (uint32_t i = 0; i < task->slot_count; i++)
        if (task->slots[i].is_written && task->slots[i].buffer)
            atomic_store_explicit(&task->slots[i].buffer->is_invalid, is_invalid, memory_order_relaxed);
}

/* `bound` has the task's tables. */
static weft_status launch_one(weft_task *task, uint32_t index, weft_bound_launch *bound, void **results,
                              weft_buffer **result_buffers) {
    const weft_scheduled_launch *launch = &task->schedule->launches.items[index];
    if (launch->is_fused_away)
        return WEFT_OK;
    bound->shared = launch->shared;
    bound->variant = weft_variant_to_run(launch);
    const weft_interface *interface = &bound->variant->interface;
    memcpy(task->params, launch->params, interface->param_count * sizeof(double));
    weft_write_random_key(task->params, task->random_keys[index]);
    for (uint32_t i = 0; i < interface->array_count; i++) {
        const weft_buffer_slot *slot = &task->slots[launch->slots[i]];
        task->arrays[i] = slot->data;
        task->origins[i].buffer = slot->buffer;
    }
    for (uint32_t i = 0; i < interface->result_count; i++) {
        const weft_buffer_slot *slot = &task->slots[launch->slots[interface->array_count + i]];
        results[i] = (void *)slot->data;
        result_buffers[i] = slot->buffer;
    }
    bound->launch.has_successor =
        index + 1 < task->schedule->launches.count && launch[1].variant->device == launch->variant->device;
    return weft_execute(bound, &task->error);
}

static weft_status launch_all(weft_task *task) {
    for (uint32_t i = 0; i < task->slot_count; i++)
        WEFT_TRY(weft_check_readable(task->slots[i].buffer, &task->error));
    void *results[WEFT_MAX_RESULTS];
    weft_buffer *result_buffers[WEFT_MAX_RESULTS];
    weft_bound_launch bound = {
        .launch = {.params = task->params,
                   .arrays = task->arrays,
                   .results = results,
                   .cancellation = task->is_queued || weft_has_listener(&task->cancellation)
                                       ? &task->cancellation
                                       : NULL},
        .origins = task->origins,
        .result_buffers = result_buffers};
    task->cancellation.share = 1.0 / task->schedule->launches.count;
    if (weft_has_listener(&task->cancellation) && !task->cancellation.reported_at)
        task->cancellation.reported_at = weft_nanoseconds();
    const int64_t pause_at = task->cancellation.pause_at;
    for (; task->launched_count < task->schedule->launches.count; task->launched_count++) {
        task->cancellation.done = task->cancellation.share * task->launched_count;
        task->cancellation.pause_at = pause_at;
        weft_tell_progress(&task->cancellation, 0);
        if (bound.variant && weft_is_due_to_pause(&task->cancellation))
            return WEFT_PAUSED;
        WEFT_TRY(launch_one(task, task->launched_count, &bound, results, result_buffers));
        if (weft_is_stopped(&bound.launch))
            return weft_finish_progress(&task->cancellation, &task->error);
    }
    const weft_device *last = bound.variant ? bound.variant->device : NULL;
    if (last && last->backend->memory && !pause_at)
        WEFT_TRY(weft_device_wait(last, &task->error));
    return weft_finish_progress(&task->cancellation, &task->error);
}

/* A buffer that it both writes and reads is written first, so what that held before does not matter. */
void weft_task_execute(weft_task *task) {
    set_invalid(task, false);
    task->status = launch_all(task);
    if (task->status != WEFT_OK && task->status != WEFT_PAUSED)
        set_invalid(task, true);
}

bool weft_task_is_done(const weft_task *task) {
    return atomic_load(&task->is_done);
}

void weft_task_stop(weft_task *task) {
    atomic_store(&task->cancellation.is_stopped, true);
}

weft_status weft_task_complete(weft_task *task, weft_error *error) {
    weft_status status = task->status;
    weft_bound_launch bound = {0};
    for (uint32_t i = 0; i < task->launched_count; i++) {
        const weft_scheduled_launch *launch = &task->schedule->launches.items[i];
        bound.shared = launch->shared;
        bound.program = launch->program;
        bound.variant = launch->variant;
        weft_give_warnings(&bound);
    }
    if (status != WEFT_OK && error)
        *error = task->error;
    weft_task_destroy(task);
    return status;
}
