/* Implements queues that have no thread of their own. JavaScript advances a queue by one time slice at a
 * time, between its other work. */
#include "runtime/exec/queue.h"
#include "base/memory.h"
#include "web/web.h"

struct weft_queue {
    weft_task *first, **end;
};

weft_status weft_queue_create(weft_queue_handler *on_done, void *user, weft_queue **queue,
                              weft_error *error) {
    (void)on_done, (void)user;
    weft_queue *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->end = &made->first;
    *queue = made;
    return WEFT_OK;
}

weft_status weft_task_submit(weft_task *task, weft_status status, weft_queue *queue, weft_task **out) {
    if (status != WEFT_OK) {
        weft_task_destroy(task);
        return status;
    }
    task->is_queued = true;
    *out = task;
    if (weft_task_deferred_to(task))
        return WEFT_OK;
    *queue->end = task;
    queue->end = &task->next;
    return WEFT_OK;
}

bool weft_web_advance_task(weft_task *task, uint32_t milliseconds) {
    task->cancellation.pause_at = milliseconds ? weft_nanoseconds() + milliseconds * 1000000LL : 0;
    weft_task_execute(task);
    atomic_store(&task->is_done, task->status != WEFT_PAUSED);
    return task->status != WEFT_PAUSED;
}

void weft_web_advance(weft_queue *queue, uint32_t milliseconds) {
    weft_task *task = queue->first;
    if (!weft_web_advance_task(task, milliseconds))
        return;
    queue->first = task->next;
    if (!queue->first)
        queue->end = &queue->first;
}

bool weft_web_task_uses_gpu(const weft_task *task) {
    const weft_schedule *schedule = task->execution.schedule;
    for (uint32_t i = 0; i < schedule->launches.count; i++)
        if (schedule->launches.items[i].variant->device->backend->memory)
            return true;
    return false;
}

/* JavaScript calls this only for a task that is done, so it need not wait. */
weft_status weft_task_finish(weft_task *task, weft_error *error) {
    return weft_task_complete(task, error);
}
