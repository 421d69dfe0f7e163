/* The process's worker threads. They start when first needed and then stay. */
#ifndef WEFT_BACKEND_CPU_POOL_H
#define WEFT_BACKEND_CPU_POOL_H

#include <stddef.h>
#include <stdint.h>

/* Does the items in [first, end). No two threads on one run have the same `seat`, which is below its thread
 * count. */
typedef void weft_pool_task(void *context, size_t first, size_t end, uint32_t worker);

/* Does `count` items, fewer than 2^32, on this thread and up to `thread_count - 1` others. A batch has at
 * least `min_batch`, but for the last of each thread's share. Any number of threads may call it at once. If
 * no worker can be started, this thread does it all. */
void weft_pool_run(weft_pool_task *task, void *context, size_t count, size_t min_batch,
                   uint32_t thread_count);

#endif
