/* A task is one run of a schedule. It holds a reference to everything that the run needs, including its
 * position, so it can pause between two launches or inside one and go on later. */
#ifndef WEFT_RUNTIME_EXEC_TASK_H
#define WEFT_RUNTIME_EXEC_TASK_H

#include "runtime/device/placement.h"
#include "runtime/exec/schedule.h"

/* The memory that a task supplies for one slot of its schedule. */
typedef struct weft_buffer_slot {
    const void *data;
    weft_buffer *buffer; /* the buffer that owns the data, or NULL for the caller's memory */
    bool is_written;
} weft_buffer_slot;

/* A schedule with the memory to run it, and how far it has come. */
typedef struct weft_execution {
    weft_job storage;
    weft_schedule *schedule;
    weft_buffer_slot *slots;
    uint32_t slot_count;   /* the number of slots added so far */
    uint64_t *random_keys; /* the key of each launch */
    char **logs;           /* the lines that each launch has logged, as in weft_bound_launch */

    /* A scratch buffer exists only while its collective runs, so a task that waits in a queue has none. */
    weft_buffer *scratch[WEFT_MAX_SCRATCH_SLOTS];

    /* These three tables are filled in again for each launch. They have room for a chain of launches. */
    double *params;
    const void **arrays;
    weft_origin *origins;

    uint32_t launched_count; /* the number of launches that have ended */
    bool was_spoilt;         /* whether it has had to start again; see WEFT_SPOILT */
} weft_execution;

struct weft_task {
    weft_execution execution;
    weft_placement placement; /* The task holds a reference to its history. */
    struct weft_task
        *fallback; /* the same job for the CPU, whose execution it takes if a GPU fails; or NULL */
    weft_status status;
    weft_error error;
    weft_cancellation cancellation;
    bool is_queued; /* whether it was submitted to a queue, and so may be stopped from any thread */
    atomic_bool is_done;
    /* These are for a task of a deferred device; see runtime/api/webgpu.h. */
    struct weft_recording *recording;
    struct weft_trial *trial;
    struct weft_task *next; /* the next task in its queue */
};

/* Creates a task, to which the caller then adds `slot_count` slots. Each call in the schedule advances its
 * kernel's stream of random numbers. */
weft_status weft_task_create(weft_schedule *schedule, uint32_t slot_count, weft_task **task,
                             weft_error *error);
void weft_task_destroy(weft_task *task);

/* Adds a slot, and retains its buffer. */
void weft_task_add_slot(weft_task *task, weft_buffer_slot slot);

/* Adds a slot for each array of the call. */
void weft_task_add_arrays(weft_task *task, const weft_call *call);

/* Records where the automatic device has placed the task, which must have all its slots. */
void weft_task_place(weft_task *task, const weft_placement *placement);

/* Takes back the task's draws from its kernels' streams of random numbers, so that the next task that is
 * created gets the same. */
void weft_task_share_random_keys(const weft_task *task);

/* Runs the remaining launches on this thread, and sets the task's status, which may be WEFT_PAUSED. Unless
 * the task may pause, it waits for the GPU. After a failure, it marks the buffers that it writes
 * as invalid. */
void weft_task_execute(weft_task *task);

/* If the CPU should run again a task that has ended with its status, makes it that task and returns true. */
bool weft_task_fall_back(weft_task *task);

/* Returns the deferred device that has all the task's launches, or NULL. Such a task enters no queue. */
const weft_device *weft_task_deferred_to(const weft_task *task);

/* Gives the warnings and the error of a task that has been executed, destroys it, and returns its status. */
weft_status weft_task_complete(weft_task *task, weft_error *error);

/* Runs and completes a task that stands for a synchronous call of one kernel. Like a plain launch, it does
 * not wait for the GPU, and leaves it to the caller to check and to mark the validity of buffers. */
weft_status weft_task_run_as_call(weft_task *task, weft_error *error);

#endif
