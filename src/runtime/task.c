#include "runtime/task.h"

#include "base/memory.h"
#include "runtime/buffer.h"
#include "runtime/execute.h"

weft_status weft_task_create(weft_task **task, weft_error *error) {
    *task = weft_allocate(sizeof **task);
    return *task ? WEFT_OK : weft_fail_memory(error);
}

static void release_buffers(weft_buffers buffers) {
    for (uint32_t i = 0; i < buffers.count; i++)
        weft_buffer_release(buffers.items[i]);
}

void weft_task_destroy(weft_task *task) {
    for (uint32_t i = 0; i < task->launches.count; i++) {
        const weft_bound *bound = &task->launches.items[i];
        weft_variant_release(bound->variant);
        weft_program_release(bound->program);
        weft_lineage_release(bound->lineage);
    }
    release_buffers(task->read);
    release_buffers(task->written);
    weft_job_release(&task->storage);
    weft_free(task);
}

typedef struct addition {
    weft_task *task;
    const weft_call *call;
    const weft_output *outputs;
    size_t count;
    weft_bound bound;
} addition;

static void hold(weft_job *job, weft_buffers *buffers, weft_buffer *buffer) {
    if (buffer) {
        WEFT_PUSH(job, *buffers, buffer);
        weft_buffer_retain(buffer);
    }
}

static void keep_launch(weft_job *job, void *context) {
    addition *added = context;
    const weft_call *call = added->call;
    for (uint32_t i = 0; i < call->origins.count; i++)
        hold(job, &added->task->read, call->origins.items[i].buffer);
    for (size_t i = 0; i < added->count; i++)
        hold(job, &added->task->written, added->outputs[i].buffer);

    weft_bound *bound = &added->bound;
    bound->launch = (weft_launch){.params = WEFT_COPY(job, bound->launch.params, call->params.count),
                                  .arrays = WEFT_COPY(job, bound->launch.arrays, call->data.count),
                                  .results = WEFT_COPY(job, bound->launch.results, added->count),
                                  .reports = WEFT_NEW_ARRAY(job, bool, bound->variant->reports.count),
                                  .is_stopped = &added->task->is_stopped};
    bound->origins = WEFT_COPY(job, bound->origins, call->origins.count);
    bound->result_buffers = WEFT_COPY(job, bound->result_buffers, added->count);
    WEFT_PUSH(job, added->task->launches, *bound);
    weft_variant_retain(bound->variant);
    weft_program_retain(bound->program);
    weft_lineage_retain(bound->lineage);
}

weft_status weft_task_add(weft_task *task, weft_kernel *kernel, const weft_output *outputs, size_t count,
                          weft_error *error) {
    addition added = {.task = task, .call = &kernel->call, .outputs = outputs, .count = count};
    WEFT_TRY(weft_bind(kernel, outputs, count, &added.bound, error));
    task->storage.error = error;
    return weft_job_run(&task->storage, keep_launch, &added);
}

static void set_spoiled(weft_buffers buffers, bool is_spoiled) {
    for (uint32_t i = 0; i < buffers.count; i++)
        atomic_store_explicit(&buffers.items[i]->is_spoiled, is_spoiled, memory_order_relaxed);
}

static weft_status launch_all(weft_task *task) {
    for (uint32_t i = 0; i < task->read.count; i++)
        WEFT_TRY(weft_check_readable(task->read.items[i], &task->error));
    for (; task->launched_count < task->launches.count; task->launched_count++) {
        const weft_bound *bound = &task->launches.items[task->launched_count];
        WEFT_TRY(weft_execute(bound, &task->error));
        if (atomic_load(&task->is_stopped))
            return weft_fail(&task->error, WEFT_ERROR_STOPPED, "The task was stopped");
    }
    const weft_device *last =
        task->launches.count ? task->launches.items[task->launches.count - 1].variant->device : NULL;
    return last && last->backend->memory ? weft_device_wait(last, &task->error) : WEFT_OK;
}

/* A buffer that it both writes and reads is written first, so what that held before does not matter. */
void weft_task_execute(weft_task *task) {
    set_spoiled(task->written, false);
    task->status = launch_all(task);
    if (task->status != WEFT_OK)
        set_spoiled(task->written, true);
}

weft_status weft_task_conclude(weft_task *task, weft_error *error) {
    weft_status status = task->status;
    for (uint32_t i = 0; i < task->launched_count; i++)
        weft_give_warnings(&task->launches.items[i]);
    if (status != WEFT_OK && error)
        *error = task->error;
    weft_task_destroy(task);
    return status;
}
