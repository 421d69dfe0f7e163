#include "backend/cpu/pool.h"

#include <stdatomic.h>
#include <time.h>

#include "base/host.h"
#include "base/thread.h"

/* Waking a thread takes about this long, so one that has just finished waits awake for as long. */
enum { SPIN_NANOSECONDS = 60000 };

/* A batch is this fraction of a thread's share of what is left: large at first, and small at the end, where
 * uneven cells would otherwise leave threads idle. */
enum { BATCHES_A_SHARE = 4 };

typedef struct run {
    struct run *next;
    weft_pool_task *task;
    const void *context;
    size_t count, min_batch;
    uint32_t thread_count, seats_taken;
    atomic_size_t claimed;
    atomic_uint helpers; /* workers that are inside it */
} run;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_run, has_left;
    run *runs;
    atomic_uint runs_posted;
    uint32_t worker_count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_run = PTHREAD_COND_INITIALIZER,
          .has_left = PTHREAD_COND_INITIALIZER};

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* Waits awake, for a while, until `value == wanted` is `is_equal`. */
static void spin_until(const atomic_uint *value, unsigned wanted, bool is_equal) {
    for (int64_t end = now() + SPIN_NANOSECONDS; (atomic_load(value) == wanted) != is_equal && now() < end;)
        weft_relax();
}

static void drain(run *r, uint32_t seat) {
    size_t first = atomic_load(&r->claimed);
    while (first < r->count) {
        size_t left = r->count - first;
        size_t batch = left / ((size_t)BATCHES_A_SHARE * r->thread_count);
        batch = batch > r->min_batch ? batch : r->min_batch;
        size_t end = batch < left ? first + batch : r->count;
        if (atomic_compare_exchange_weak(&r->claimed, &first, end)) {
            r->task(r->context, first, end, seat);
            first = atomic_load(&r->claimed);
        }
    }
}

/* With the lock held. */
static run *find_run(void) {
    run *r = pool.runs;
    while (r && (r->seats_taken == r->thread_count || atomic_load(&r->claimed) == r->count))
        r = r->next;
    return r;
}

/* With the lock held, which it lets go of while it waits. */
static run *wait_for_run(void) {
    run *r = find_run();
    if (r)
        return r;
    unsigned posted = atomic_load(&pool.runs_posted);
    pthread_mutex_unlock(&pool.lock);
    spin_until(&pool.runs_posted, posted, false);
    pthread_mutex_lock(&pool.lock);
    while (atomic_load(&pool.runs_posted) == posted)
        pthread_cond_wait(&pool.has_run, &pool.lock);
    return NULL;
}

static void *work(void *unused) {
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        run *r = wait_for_run();
        if (!r)
            continue;
        uint32_t seat = r->seats_taken++;
        atomic_fetch_add(&r->helpers, 1);
        pthread_mutex_unlock(&pool.lock);
        drain(r, seat);
        atomic_fetch_sub(&r->helpers, 1); /* the run may be gone after this */
        pthread_mutex_lock(&pool.lock);
        pthread_cond_broadcast(&pool.has_left);
    }
    return unused;
}

/* A forked child has none of the workers, and may have been left the lock by one. */
static void forget_workers(void) {
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.has_run, NULL);
    pthread_cond_init(&pool.has_left, NULL);
    pool.runs = NULL;
    pool.worker_count = 0;
}

/* With the lock held. */
static void start_workers(uint32_t wanted) {
    static bool watches_forks;
    watches_forks = watches_forks || pthread_atfork(NULL, NULL, forget_workers) == 0;
    for (pthread_t thread; pool.worker_count < wanted && weft_start_thread(&thread, work, NULL);
         pool.worker_count++)
        pthread_detach(thread);
}

static void post(run *r) {
    pthread_mutex_lock(&pool.lock);
    if (pool.worker_count < r->thread_count - 1)
        start_workers(r->thread_count - 1);
    r->next = pool.runs;
    pool.runs = r;
    pthread_cond_broadcast(&pool.has_run);
    atomic_fetch_add(&pool.runs_posted, 1);
    pthread_mutex_unlock(&pool.lock);
}

static void withdraw(run *r) {
    spin_until(&r->helpers, 0, true);
    pthread_mutex_lock(&pool.lock);
    run **link = &pool.runs;
    while (*link != r)
        link = &(*link)->next;
    *link = r->next;
    while (atomic_load(&r->helpers) > 0)
        pthread_cond_wait(&pool.has_left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void weft_pool_run(weft_pool_task *task, const void *context, size_t count, size_t min_batch,
                   uint32_t thread_count) {
    if (thread_count == 1) {
        task(context, 0, count, 0);
        return;
    }
    run r = {.task = task,
             .context = context,
             .count = count,
             .min_batch = min_batch,
             .thread_count = thread_count,
             .seats_taken = 1};
    post(&r);
    drain(&r, 0);
    withdraw(&r);
}
