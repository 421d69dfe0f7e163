/* Hands a task to a queue. queue.c implements queues with threads, and src/web/queue.c without them. */
#ifndef WEFT_RUNTIME_EXEC_QUEUE_H
#define WEFT_RUNTIME_EXEC_QUEUE_H

#include "runtime/exec/task.h"

/* `status` tells how the making of the task ended. If it is WEFT_OK, this queues the task and stores it in
 * `out`. Otherwise it destroys the task, which may be NULL. It returns `status`. */
weft_status weft_task_submit(weft_task *task, weft_status status, weft_queue *queue, weft_task **out);

#endif
