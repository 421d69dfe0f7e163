/* The executor. It runs the launches of a schedule in order, on the memory of one task. */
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
        if (!shared)
            continue;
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

static void release_scratch(weft_task *task) {
    for (uint32_t i = 0; i < WEFT_MAX_SCRATCH_SLOTS && task->scratch[i]; i++) {
        weft_buffer_release(task->scratch[i]);
        task->scratch[i] = NULL;
    }
}

void weft_task_destroy(weft_task *task) {
    if (!task)
        return;
    release_scratch(task);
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

static void set_invalid(const weft_task *task, bool is_invalid) {
    for (uint32_t i = 0; i < task->slot_count; i++)
        if (task->slots[i].is_written && task->slots[i].buffer)
            atomic_store_explicit(&task->slots[i].buffer->is_invalid, is_invalid, memory_order_relaxed);
}

static weft_buffer_slot slot_at(const weft_task *task, uint32_t number) {
    if (number < WEFT_FIRST_SCRATCH_SLOT)
        return task->slots[number];
    weft_buffer *buffer = task->scratch[number - WEFT_FIRST_SCRATCH_SLOT];
    return (weft_buffer_slot){buffer->array.data, buffer, true};
}

/* A launch that resumes after a pause keeps the buffer that it has begun to fill. */
static weft_status allocate_scratch(weft_task *task, const weft_scheduled_launch *launch) {
    uint32_t result_slot = launch->slots[launch->variant->interface.array_count];
    weft_buffer **scratch = &task->scratch[result_slot - WEFT_FIRST_SCRATCH_SLOT];
    return *scratch ? WEFT_OK : weft_buffer_like(launch->scratch_layout, scratch, &task->error);
}

/* A GPU may hold back a launch that has a successor, and then cannot stop it part of the way. One launch of a
 * collective may be all of its work, so none of them is held back. */
static bool has_successor(const weft_schedule *schedule, uint32_t index) {
    const weft_scheduled_launch *launch = &schedule->launches.items[index];
    return index + 1 < schedule->launches.count && !launch->is_expanded &&
           launch[1].variant->device == launch->variant->device;
}

/* Fills in the tables to which `bound` points for the launch at `index`, and runs it. */
static weft_status launch_one(weft_task *task, uint32_t index, weft_bound_launch *bound, void **results,
                              weft_buffer **result_buffers) {
    const weft_scheduled_launch *launch = &task->schedule->launches.items[index];
    if (launch->is_fused_away || launch->is_placeholder)
        return WEFT_OK;
    if (launch->scratch_layout)
        WEFT_TRY(allocate_scratch(task, launch));
    bound->shared = launch->shared;
    bound->variant = weft_variant_to_run(launch);
    const weft_interface *interface = &bound->variant->interface;
    memcpy(task->params, launch->params, interface->param_count * sizeof(double));
    weft_write_random_key(task->params, task->random_keys[index]);
    for (uint32_t i = 0; i < interface->array_count; i++) {
        weft_buffer_slot slot = slot_at(task, launch->slots[i]);
        task->arrays[i] = slot.data;
        task->origins[i].buffer = slot.buffer;
    }
    for (uint32_t i = 0; i < interface->result_count; i++) {
        weft_buffer_slot slot = slot_at(task, launch->slots[interface->array_count + i]);
        results[i] = (void *)slot.data;
        result_buffers[i] = slot.buffer;
    }
    bound->launch.has_successor = has_successor(task->schedule, index);
    WEFT_TRY(weft_execute(bound, &task->error));
    if (launch->releases_scratch)
        release_scratch(task);
    return WEFT_OK;
}

/* Runs launches until the task ends, fails, pauses or is stopped. It runs at least one before it pauses. */
static weft_status launch_remaining(weft_task *task, bool waits_for_device) {
    const weft_schedule *schedule = task->schedule;
    weft_cancellation *cancellation = &task->cancellation;
    void *results[WEFT_MAX_RESULTS];
    weft_buffer *result_buffers[WEFT_MAX_RESULTS];
    weft_bound_launch bound = {
        .launch = {.params = task->params,
                   .arrays = task->arrays,
                   .results = results,
                   .cancellation = task->is_queued || weft_has_listener(cancellation) ? cancellation : NULL},
        .origins = task->origins,
        .result_buffers = result_buffers};
    if (weft_has_listener(cancellation) && !cancellation->reported_at)
        cancellation->reported_at = weft_nanoseconds();
    for (; task->launched_count < schedule->launches.count; task->launched_count++) {
        const weft_scheduled_launch *launch = &schedule->launches.items[task->launched_count];
        cancellation->done = launch->progress_start / schedule->call_count;
        cancellation->share = launch->progress_share / schedule->call_count;
        weft_tell_progress(cancellation, 0);
        if (bound.variant && weft_is_due_to_pause(cancellation))
            return WEFT_PAUSED;
        WEFT_TRY(launch_one(task, task->launched_count, &bound, results, result_buffers));
        if (weft_is_stopped(&bound.launch))
            return weft_finish_progress(cancellation, &task->error);
    }
    const weft_device *last = bound.variant ? bound.variant->device : NULL;
    if (waits_for_device && last && last->backend->memory)
        WEFT_TRY(weft_device_wait(last, &task->error));
    return weft_finish_progress(cancellation, &task->error);
}

static weft_status check_and_launch(weft_task *task) {
    for (uint32_t i = 0; i < task->slot_count; i++)
        WEFT_TRY(weft_check_readable(task->slots[i].buffer, &task->error));
    return launch_remaining(task, !weft_may_pause(&task->cancellation));
}

/* A task writes a buffer before it reads it, so every buffer that it writes counts as valid from
 * the start. */
void weft_task_execute(weft_task *task) {
    set_invalid(task, false);
    task->status = check_and_launch(task);
    if (task->status == WEFT_OK || task->status == WEFT_PAUSED)
        return;
    release_scratch(task);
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
    for (uint32_t i = 0; i < task->launched_count; i++) {
        const weft_scheduled_launch *launch = &task->schedule->launches.items[i];
        if (launch->shared)
            weft_give_warnings(launch->shared, launch->program, launch->variant);
    }
    if (status != WEFT_OK && error)
        *error = task->error;
    weft_task_destroy(task);
    return status;
}

weft_status weft_task_run_as_call(weft_task *task, weft_error *error) {
    task->status = launch_remaining(task, false);
    return weft_task_complete(task, error);
}
