/* The process's pool of worker threads. They start when they are first needed, and never end. */
#ifndef WEFT_BACKEND_CPU_POOL_H
#define WEFT_BACKEND_CPU_POOL_H

#include "backend/cpu/shares.h"

/* Processes `count` items, fewer than 2^32, on this thread and up to `thread_count - 1` others. A batch has
 * at least `min_batch` items, except for the last of each thread's share. Any number of threads may call this
 * at once. If no worker can be started, this thread does all the work.
 *
 * Returns whether each item was processed exactly once. That is false only in WebAssembly, where the items of
 * a worker that is lost are processed again, perhaps while it is still at them. Work that cannot bear that
 * must then start again from its inputs. */
bool weft_pool_run(weft_pool_task *task, void *context, size_t count, size_t min_batch,
                   uint32_t thread_count);

#endif
