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

static uint32_t longest_chain(const weft_schedule *schedule) {
    return schedule->call_count < WEFT_MAX_CHAIN ? schedule->call_count : WEFT_MAX_CHAIN;
}

static void make_tables(weft_job *job, void *context) {
    const creation *c = context;
    weft_task *task = c->task;
    const weft_schedule *schedule = task->execution.schedule;
    task->execution.slots = WEFT_NEW_ARRAY(job, weft_buffer_slot, c->slot_count);
    uint32_t at_once = longest_chain(schedule);
    task->execution.params = WEFT_NEW_ARRAY(job, double, at_once * schedule->most_params);
    task->execution.arrays = WEFT_NEW_ARRAY(job, const void *, at_once * schedule->most_arrays);
    task->execution.origins = WEFT_NEW_ARRAY(job, weft_origin, at_once * schedule->most_arrays);
    task->execution.random_keys = WEFT_NEW_ARRAY(job, uint64_t, schedule->launches.count);
    task->execution.logs = WEFT_NEW_ARRAY(job, char *, schedule->launches.count);
    uint64_t *keys_of_calls = WEFT_NEW_ARRAY(job, uint64_t, schedule->call_count);
    for (uint32_t i = 0, call = 0; i < schedule->launches.count; i++) {
        weft_shared_state *shared = schedule->launches.items[i].shared;
        uint32_t replayed = schedule->launches.items[i].replayed_call;
        if (!shared)
            continue;
        task->execution.random_keys[i] = keys_of_calls[call++] =
            replayed ? keys_of_calls[replayed - 1] : weft_random_key(shared);
        shared->run_count += !replayed;
        atomic_store(&shared->rerun_reason, NULL);
    }
}

weft_status weft_task_create(weft_schedule *schedule, uint32_t slot_count, weft_task **task,
                             weft_error *error) {
    weft_task *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->execution.schedule = weft_schedule_retain(schedule);
    made->execution.storage.error = error;
    weft_status status = weft_job_run(&made->execution.storage, make_tables, &(creation){made, slot_count});
    if (status == WEFT_OK)
        *task = made;
    else
        weft_task_destroy(made);
    return status;
}

static void release_scratch(weft_task *task) {
    for (uint32_t i = 0; i < WEFT_MAX_SCRATCH_SLOTS && task->execution.scratch[i]; i++) {
        weft_buffer_release(task->execution.scratch[i]);
        task->execution.scratch[i] = NULL;
    }
}

void weft_task_destroy(weft_task *task) {
    if (!task)
        return;
    weft_task_destroy(task->fallback);
    weft_history_release(task->placement.history);
    release_scratch(task);
    for (uint32_t i = 0; i < task->execution.slot_count; i++)
        weft_buffer_release(task->execution.slots[i].buffer);
    for (uint32_t i = 0; task->execution.logs && i < task->execution.schedule->launches.count; i++)
        weft_free(task->execution.logs[i]);
    weft_schedule_release(task->execution.schedule);
    weft_job_release(&task->execution.storage);
    weft_free(task);
}

void weft_task_add_slot(weft_task *task, weft_buffer_slot slot) {
    task->execution.slots[task->execution.slot_count++] = slot;
    weft_buffer_retain(slot.buffer);
}

void weft_task_add_arrays(weft_task *task, const weft_call *call) {
    for (uint32_t i = 0; i < call->arrays.count; i++)
        weft_task_add_slot(task,
                           (weft_buffer_slot){call->data.items[i], call->origins.items[i].buffer, false});
}

void weft_task_place(weft_task *task, const weft_placement *placement) {
    task->placement = *placement;
    weft_history_retain(placement->history);
    for (uint32_t i = 0; i < task->execution.slot_count; i++)
        if (task->execution.slots[i].is_written)
            weft_place_result(placement, task->execution.slots[i].buffer);
}

void weft_task_share_random_keys(const weft_task *task) {
    const weft_schedule *schedule = task->execution.schedule;
    for (uint32_t i = 0; i < schedule->launches.count; i++)
        if (schedule->launches.items[i].shared && !schedule->launches.items[i].replayed_call)
            schedule->launches.items[i].shared->run_count--;
}

static void set_invalid(const weft_task *task, bool is_invalid) {
    for (uint32_t i = 0; i < task->execution.slot_count; i++)
        if (task->execution.slots[i].is_written && task->execution.slots[i].buffer)
            atomic_store_explicit(&task->execution.slots[i].buffer->is_invalid, is_invalid,
                                  memory_order_relaxed);
}

static weft_buffer_slot slot_at(const weft_task *task, uint32_t number) {
    if (number < WEFT_FIRST_SCRATCH_SLOT)
        return task->execution.slots[number];
    weft_buffer *buffer = task->execution.scratch[number - WEFT_FIRST_SCRATCH_SLOT];
    return (weft_buffer_slot){buffer->array.data, buffer, true};
}

/* A launch that resumes after a pause keeps the buffer that it has begun to fill. */
static weft_status allocate_scratch(weft_task *task, const weft_scheduled_launch *launch) {
    uint32_t result_slot = launch->slots[weft_variant_to_run(launch)->interface.array_count];
    weft_buffer **scratch = &task->execution.scratch[result_slot - WEFT_FIRST_SCRATCH_SLOT];
    return *scratch ? WEFT_OK : weft_buffer_like(launch->scratch_layout, scratch, &task->error);
}

/* A GPU may hold back a launch that has a successor, and then cannot stop it part of the way. One launch of a
 * collective may be all of its work, so none of them is held back. */
static bool has_successor(const weft_schedule *schedule, uint32_t index) {
    const weft_scheduled_launch *launch = &schedule->launches.items[index];
    return index + 1 < schedule->launches.count && !launch->is_expanded &&
           launch[1].variant->device == launch->variant->device;
}

/* Fills in the params, the arrays and their origins for the launch at `index`. */
static void bind_inputs(const weft_task *task, uint32_t index, double *params, const void **arrays,
                        weft_origin *origins) {
    const weft_scheduled_launch *launch = &task->execution.schedule->launches.items[index];
    const weft_interface *interface = &weft_variant_to_run(launch)->interface;
    memcpy(params, launch->params, interface->param_count * sizeof(double));
    weft_write_random_key(params, task->execution.random_keys[index]);
    for (uint32_t i = 0; i < interface->array_count; i++) {
        weft_buffer_slot slot = slot_at(task, launch->slots[i]);
        arrays[i] = slot.data;
        origins[i].buffer = slot.buffer;
    }
}

static bool may_chain(const weft_scheduled_launch *launch) {
    const weft_variant *variant = weft_variant_to_run(launch);
    const weft_backend *backend = variant->device->backend;
    return !launch->is_expanded && variant->code && backend->may_chain && backend->may_chain(variant->code);
}

/* Offers the device the launches from the next one on as a chain, and gives how many of them have ended. */
static weft_status launch_chain(weft_task *task, weft_cancellation *cancellation, uint32_t *ended_count) {
    const weft_execution *e = &task->execution;
    const weft_schedule *schedule = e->schedule;
    weft_bound_launch bound[WEFT_MAX_CHAIN];
    void *results[WEFT_MAX_CHAIN];
    weft_buffer *buffers[WEFT_MAX_CHAIN];
    uint32_t count = 0, ends[WEFT_MAX_CHAIN];
    for (uint32_t at = e->launched_count; at < schedule->launches.count && count < longest_chain(schedule);
         at++) {
        const weft_scheduled_launch *launch = &schedule->launches.items[at];
        if (launch->is_fused_away)
            continue;
        if (!may_chain(launch))
            break;
        weft_variant *variant = weft_variant_to_run(launch);
        double *params = e->params + count * schedule->most_params;
        const void **arrays = e->arrays + count * schedule->most_arrays;
        weft_origin *origins = e->origins + count * schedule->most_arrays;
        bind_inputs(task, at, params, arrays, origins);
        weft_buffer_slot result = slot_at(task, launch->slots[variant->interface.array_count]);
        results[count] = (void *)result.data;
        buffers[count] = result.buffer;
        bound[count] = (weft_bound_launch){.variant = variant,
                                           .launch = {.params = params,
                                                      .arrays = arrays,
                                                      .results = &results[count],
                                                      .cancellation = cancellation},
                                           .origins = origins,
                                           .result_buffers = &buffers[count]};
        ends[count++] = at + 1;
    }
    WEFT_TRY(weft_execute_chain(bound, &count, &task->error));
    *ended_count = count ? ends[count - 1] - e->launched_count : 0;
    return WEFT_OK;
}

static weft_status execute_sparse_scatter(weft_task *task, const weft_scheduled_launch *launch,
                                          weft_bound_launch *bound) {
    const weft_variant *variant = launch->variant;
    weft_buffer_slot slot = slot_at(task, launch->slots[variant->interface.array_count + 1]);
    weft_array result = weft_final_layout(
        variant, weft_collective_param(variant, launch->params, WEFT_COLLECTIVE_PARAM_BINS));
    result.data = (void *)slot.data;
    bound->launch.sparse_result = &result;
    weft_status status = weft_execute(bound, &task->error);
    bound->launch.sparse_result = NULL;
    if (slot.buffer)
        weft_note_written(slot.buffer, NULL);
    return status;
}

/* Fills in the tables to which `bound` points for the launch at `index`, and runs it. */
static weft_status launch_one(weft_task *task, uint32_t index, weft_bound_launch *bound, void **results,
                              weft_buffer **result_buffers) {
    const weft_scheduled_launch *launch = &task->execution.schedule->launches.items[index];
    if (launch->is_fused_away || launch->is_placeholder)
        return WEFT_OK;
    if (launch->scratch_layout)
        WEFT_TRY(allocate_scratch(task, launch));
    bound->variant = weft_variant_to_run(launch);
    const weft_interface *interface = &bound->variant->interface;
    bind_inputs(task, index, task->execution.params, task->execution.arrays, task->execution.origins);
    for (uint32_t i = 0; i < interface->result_count; i++) {
        weft_buffer_slot slot = slot_at(task, launch->slots[interface->array_count + i]);
        results[i] = (void *)slot.data;
        result_buffers[i] = slot.buffer;
    }
    bound->launch.has_successor = has_successor(task->execution.schedule, index);
    weft_status status = interface->collective.is_sparse ? execute_sparse_scatter(task, launch, bound)
                                                         : weft_execute(bound, &task->error);
    task->execution.logs[index] = bound->log;
    WEFT_TRY(status);
    if (launch->releases_scratch)
        release_scratch(task);
    return WEFT_OK;
}

/* Runs launches until the task ends, fails, pauses or is stopped. It runs at least one before it pauses. */
static weft_status launch_remaining(weft_task *task, bool waits_for_device) {
    const weft_schedule *schedule = task->execution.schedule;
    weft_cancellation *cancellation = &task->cancellation;
    void *results[WEFT_MAX_RESULTS];
    weft_buffer *result_buffers[WEFT_MAX_RESULTS];
    weft_bound_launch bound = {
        .launch = {.params = task->execution.params,
                   .arrays = task->execution.arrays,
                   .results = results,
                   .cancellation = task->is_queued || weft_has_listener(cancellation) ? cancellation : NULL,
                   .must_not_spoil = task->execution.was_spoilt},
        .origins = task->execution.origins,
        .result_buffers = result_buffers};
    if (weft_has_listener(cancellation) && !cancellation->reported_at)
        cancellation->reported_at = weft_nanoseconds();
    for (; task->execution.launched_count < schedule->launches.count; task->execution.launched_count++) {
        const weft_scheduled_launch *launch = &schedule->launches.items[task->execution.launched_count];
        cancellation->done = launch->progress_start / schedule->call_count;
        cancellation->share = launch->progress_share / schedule->call_count;
        weft_tell_progress(cancellation, 0);
        if (bound.variant && weft_is_due_to_pause(cancellation))
            return WEFT_PAUSED;
        uint32_t chained_count = 0;
        if (!launch->is_fused_away && !task->execution.was_spoilt && may_chain(launch))
            WEFT_TRY(launch_chain(task, bound.launch.cancellation, &chained_count));
        if (chained_count) {
            atomic_store_explicit(&task->execution.schedule->was_blocked, true, memory_order_relaxed);
            bound.variant = launch->variant;
            task->execution.launched_count += chained_count - 1;
        } else {
            WEFT_TRY(launch_one(task, task->execution.launched_count, &bound, results, result_buffers));
        }
        if (weft_is_stopped(&bound.launch))
            return weft_finish_progress(cancellation, &task->error);
    }
    const weft_device *last = bound.variant ? bound.variant->device : NULL;
    if (waits_for_device && last && last->backend->memory)
        WEFT_TRY(last->backend->memory->wait(last, NULL, &task->error));
    WEFT_TRY(weft_end_timing(&task->placement, cancellation, &task->error));
    return weft_finish_progress(cancellation, &task->error);
}

/* No job writes what it reads, so one that is spoilt can start again. It then takes no more such risks. */
static weft_status launch_until_sound(weft_task *task, bool waits_for_device) {
    weft_execution *e = &task->execution;
    weft_status status = launch_remaining(task, waits_for_device);
    if (status != WEFT_SPOILT)
        return status;
    release_scratch(task);
    for (uint32_t i = 0; i < e->schedule->launches.count; i++) {
        weft_free(e->logs[i]);
        e->logs[i] = NULL;
    }
    e->launched_count = 0;
    e->was_spoilt = true;
    return launch_remaining(task, waits_for_device);
}

static weft_status check_and_launch(weft_task *task) {
    for (uint32_t i = 0; i < task->execution.slot_count; i++)
        WEFT_TRY(weft_check_readable(task->execution.slots[i].buffer, &task->error));
    WEFT_TRY(weft_begin_timing(&task->placement, &task->cancellation, &task->error));
    return launch_until_sound(task, !weft_may_pause(&task->cancellation));
}

/* No job writes what it reads, so the CPU can start again from the beginning. */
bool weft_task_fall_back(weft_task *task) {
    if (!task->fallback || !weft_fall_back(&task->placement, task->status))
        return false;
    weft_execution failed = task->execution;
    task->execution = task->fallback->execution;
    task->fallback->execution = failed;
    weft_task_destroy(task->fallback);
    task->fallback = NULL;
    const weft_schedule *schedule = task->execution.schedule;
    for (uint32_t i = 0; i < schedule->launches.count; i++)
        if (schedule->launches.items[i].shared)
            atomic_store(&schedule->launches.items[i].shared->rerun_reason, task->placement.reason);
    return true;
}

const weft_device *weft_task_deferred_to(const weft_task *task) {
    const weft_schedule *schedule = task->execution.schedule;
    const weft_device *device = schedule->launches.count ? schedule->launches.items[0].variant->device : NULL;
    return device && device->backend->is_deferred ? device : NULL;
}

/* A task writes a buffer before it reads it, so every buffer that it writes counts as valid from
 * the start. */
void weft_task_execute(weft_task *task) {
    set_invalid(task, false);
    task->status = check_and_launch(task);
    if (!weft_task_deferred_to(task) && weft_task_fall_back(task))
        task->status = check_and_launch(task);
    if (task->status == WEFT_PAUSED)
        weft_pause_timing(&task->placement);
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
    for (uint32_t i = 0; i < task->execution.launched_count; i++) {
        const weft_scheduled_launch *launch = &task->execution.schedule->launches.items[i];
        if (launch->shared)
            weft_give_warnings(launch->shared, launch->program, launch->variant);
    }
    for (uint32_t i = 0; i < task->execution.schedule->launches.count; i++) {
        const weft_scheduled_launch *launch = &task->execution.schedule->launches.items[i];
        if (!task->execution.logs[i] || launch->replayed_call)
            continue;
        weft_give_log(launch->shared, task->execution.logs[i]);
        task->execution.logs[i] = NULL;
    }
    if (status != WEFT_OK && error)
        *error = task->error;
    weft_task_destroy(task);
    return status;
}

weft_status weft_task_run_as_call(weft_task *task, weft_error *error) {
    task->status = launch_until_sound(task, false);
    return weft_task_complete(task, error);
}
