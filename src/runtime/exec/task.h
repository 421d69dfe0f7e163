/* A task: one run of a schedule, with a reference to all that it needs. */
#ifndef WEFT_RUNTIME_EXEC_TASK_H
#define WEFT_RUNTIME_EXEC_TASK_H

#include "runtime/exec/schedule.h"

typedef struct weft_buffer_slot {
    const void *data;
    weft_buffer *buffer; /* NULL for the caller's memory */
    bool is_written;
} weft_buffer_slot;

struct weft_task {
    weft_job storage;
    weft_schedule *schedule;
    weft_buffer_slot *slots;
    uint32_t slot_count;   /* that have been added */
    uint64_t *random_keys; /* by launch */

    double *params; /* this and the next two are of the launch in hand */
    const void **arrays;
    weft_origin *origins;

    uint32_t launched_count;
    weft_status status;
    weft_error error;
    weft_cancellation cancellation;
    bool is_queued; /* so any thread may stop it */
    atomic_bool is_done;
    struct weft_task *next; /* in its queue */
};

/* The caller then adds `place_count` places. Each launch uses up one run of its kernel's random numbers. */
weft_status weft_task_create(weft_schedule *schedule, uint32_t slot_count, weft_task **task,
                             weft_error *error);
void weft_task_destroy(weft_task *task);

/* These retain the buffers. The second adds a place for each array of the call. */
void weft_task_add_slot(weft_task *task, weft_buffer_slot slot);
void weft_task_add_arrays(weft_task *task, const weft_call *call);

/* A task for just the call whose variant the kernel has selected. */
weft_status weft_task_of_call(const weft_kernel *kernel, const weft_output *outputs, size_t count,
                              weft_task **task, weft_error *error);

/* Runs the launches on this thread, and notes how they ended, or that they have paused. */
void weft_task_execute(weft_task *task);

/* Gives the warnings and the error of a task that has been executed, and destroys it. */
weft_status weft_task_complete(weft_task *task, weft_error *error);

/* In queue.c. If `status`, of making the task, is WEFT_OK, queues it and hands it out; otherwise destroys it,
 * unless it is NULL. Returns `status`. */
weft_status weft_task_submit(weft_task *task, weft_status status, weft_queue *queue, weft_task **out);

#endif
