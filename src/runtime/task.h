/* A task: launches to be run in order, with a reference to all that they need. */
#ifndef WEFT_RUNTIME_TASK_H
#define WEFT_RUNTIME_TASK_H

#include "runtime/bind.h"

typedef WEFT_VECTOR(weft_buffer *) weft_buffers;

struct weft_task {
    weft_job storage;
    WEFT_VECTOR(weft_bound) launches;
    weft_buffers read, written;
    uint32_t launched_count;
    weft_status status;
    weft_error error;
    atomic_bool is_stopped, is_done;
    struct weft_task *next; /* in its queue */
};

weft_status weft_task_create(weft_task **task, weft_error *error);
void weft_task_destroy(weft_task *task);

/* Binds the call whose variant the kernel has selected, as the task's next launch. */
weft_status weft_task_add(weft_task *task, weft_kernel *kernel, const weft_output *outputs, size_t count,
                          weft_error *error);

/* Runs the launches on this thread, and notes how they ended. */
void weft_task_execute(weft_task *task);

/* Gives the warnings and the error of a task that has been executed, and destroys it. */
weft_status weft_task_conclude(weft_task *task, weft_error *error);

/* In queue.c. If `status`, of making the task, is WEFT_OK, queues it and hands it out; otherwise destroys it.
 * Returns `status`. */
weft_status weft_task_submit(weft_task *task, weft_status status, weft_queue *queue, weft_task **out);

#endif
