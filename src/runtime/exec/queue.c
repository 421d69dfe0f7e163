/* A queue runs tasks in order on a background thread. This file also waits for tasks to finish. */
#include "runtime/exec/queue.h"
#include "base/memory.h"
#include "os/thread.h"

struct weft_queue {
    pthread_t thread;
    weft_queue_handler *on_done;
    void *user;

    pthread_mutex_t lock; /* It guards the fields below. */
    pthread_cond_t has_changed;
    weft_task *first, **end;
    bool is_closing;
};

/* All tasks share one lock and one condition, because a task may outlive its queue, and may be freed as soon
 * as it is done. */
static pthread_mutex_t done_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_done = PTHREAD_COND_INITIALIZER;

/* Waits for the next task. It returns NULL once the queue is closing and empty. */
static weft_task *next_task(weft_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && !queue->is_closing)
        pthread_cond_wait(&queue->has_changed, &queue->lock);
    weft_task *task = queue->first;
    if (task)
        queue->first = task->next;
    if (!queue->first)
        queue->end = &queue->first;
    pthread_mutex_unlock(&queue->lock);
    return task;
}

static void *serve(void *context) {
    weft_queue *queue = context;
    for (weft_task *task = next_task(queue); task; task = next_task(queue)) {
        weft_task_execute(task);
        pthread_mutex_lock(&done_lock);
        atomic_store(&task->is_done, true);
        pthread_cond_broadcast(&has_done);
        pthread_mutex_unlock(&done_lock);
        if (queue->on_done)
            queue->on_done(queue->user);
    }
    return NULL;
}

static void free_queue(weft_queue *queue) {
    pthread_cond_destroy(&queue->has_changed);
    pthread_mutex_destroy(&queue->lock);
    weft_free(queue);
}

weft_status weft_queue_create(weft_queue_handler *on_done, void *user, weft_queue **queue,
                              weft_error *error) {
    if (!queue)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The place for the queue is NULL");
    weft_queue *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->on_done = on_done;
    made->user = user;
    made->end = &made->first;
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->has_changed, NULL);
    if (!weft_start_thread(&made->thread, serve, made)) {
        free_queue(made);
        return weft_fail(error, WEFT_ERROR_MEMORY, "The system would not start a thread for the queue");
    }
    *queue = made;
    return WEFT_OK;
}

void weft_queue_destroy(weft_queue *queue) {
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_signal(&queue->has_changed);
    pthread_mutex_unlock(&queue->lock);
    pthread_join(queue->thread, NULL);
    free_queue(queue);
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
    pthread_mutex_lock(&queue->lock);
    *queue->end = task;
    queue->end = &task->next;
    pthread_cond_signal(&queue->has_changed);
    pthread_mutex_unlock(&queue->lock);
    return WEFT_OK;
}

void weft_task_wait(const weft_task *task) {
    pthread_mutex_lock(&done_lock);
    while (!weft_task_is_done(task))
        pthread_cond_wait(&has_done, &done_lock);
    pthread_mutex_unlock(&done_lock);
}

weft_status weft_task_finish(weft_task *task, weft_error *error) {
    if (!task)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The task is NULL");
    weft_task_wait(task);
    return weft_task_complete(task, error);
}
