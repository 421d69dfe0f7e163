/* Divides the items of a run among threads, with work stealing.
 *
 * Each thread has a share of the items. It takes batches from one end of that, and when it has finished,
 * steals from the other end of those that stay behind. So in a chain of runs each thread finds most of what
 * it reads in its own cache. */
#ifndef WEFT_BACKEND_CPU_SHARES_H
#define WEFT_BACKEND_CPU_SHARES_H

#include <stdatomic.h>

#include "os/host.h"

enum { WEFT_MAX_SHARES = 64 };

/* Processes the items in [first, end). `worker` is below the run's thread count, and no two threads in one
 * run have the same. */
typedef void weft_pool_task(void *context, size_t first, size_t end, uint32_t worker);

/* The items from `first` up to `end`, which is below 2^32. A batch has at least `min_batch`, except for the
 * last of each share. */
typedef struct weft_work {
    weft_pool_task *task;
    void *context;
    size_t first, end, min_batch;
} weft_work;

typedef struct weft_share {
    _Alignas(WEFT_CACHE_LINE_BYTES)
        atomic_uint_fast64_t left; /* The first item in the low half, and the end in the high. */
    uint64_t whole;                /* What `left` held at first. */
} weft_share;

typedef struct weft_shared_work {
    weft_work work;
    weft_share *shares;
    uint32_t share_count;
    bool is_backward;
    atomic_bool is_drained;
} weft_shared_work;

/* Gives each thread its share. `shares` has room for WEFT_MAX_SHARES, and `run_number` counts the pool's
 * runs. */
void weft_share_out(weft_shared_work *shared, weft_share *shares, weft_work work, uint32_t thread_count,
                    unsigned run_number);

/* Processes batches until no share has any left. `home` selects the thread's own share. */
void weft_drain_shares(weft_shared_work *shared, uint32_t home, uint32_t worker);

#endif
