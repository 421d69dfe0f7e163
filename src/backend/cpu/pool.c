/* The thread pool over POSIX threads. Several runs may be posted at once, and an idle worker joins any that
 * has room. */
#include "backend/cpu/pool.h"

#include <stdatomic.h>

#include "os/clock.h"
#include "os/host.h"
#include "os/thread.h"

/* Waking a thread takes about this long, so a thread that runs out of work spins for as long before it
 * sleeps. */
enum { SPIN_NANOSECONDS = 60000, LOCK_TRIES = 64 };

typedef struct run {
    struct run *next;
    weft_shared_work shared;
    uint32_t thread_count, joined_count;
    atomic_uint active_workers; /* how many pool threads are working on it */
} run;

static struct {
    pthread_mutex_t lock;
    pthread_cond_t has_run, has_left;
    run *runs;
    atomic_uint runs_posted;
    uint32_t worker_count, numbered_count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER,
          .has_run = PTHREAD_COND_INITIALIZER,
          .has_left = PTHREAD_COND_INITIALIZER};

/* Spins until `*value == wanted` has the truth value `is_equal`, or until the time to spin is up. */
static void spin_until(const atomic_uint *value, unsigned wanted, bool is_equal) {
    for (int64_t end = weft_nanoseconds() + SPIN_NANOSECONDS;
         (atomic_load(value) == wanted) != is_equal && weft_nanoseconds() < end;)
        weft_relax();
}

/* The lock is held only for moments, and to sleep on it would take longer than a small launch does. */
static void take_lock(void) {
    for (int i = 0; i < LOCK_TRIES; i++) {
        if (pthread_mutex_trylock(&pool.lock) == 0)
            return;
        weft_relax();
    }
    pthread_mutex_lock(&pool.lock);
}

/* Returns a run that has work left and room for another thread, or NULL. The caller holds the lock. */
static run *find_run(void) {
    run *r = pool.runs;
    while (r && (r->joined_count == r->thread_count || atomic_load(&r->shared.is_drained)))
        r = r->next;
    return r;
}

/* Returns a run to join, or else waits until one is posted and returns NULL. The caller holds the lock, which
 * is released during the wait. */
static run *wait_for_run(void) {
    run *r = find_run();
    if (r)
        return r;
    unsigned posted = atomic_load(&pool.runs_posted);
    pthread_mutex_unlock(&pool.lock);
    spin_until(&pool.runs_posted, posted, false);
    take_lock();
    while (atomic_load(&pool.runs_posted) == posted)
        pthread_cond_wait(&pool.has_run, &pool.lock);
    return NULL;
}

static void *work(void *unused) {
    take_lock();
    uint32_t home = ++pool.numbered_count;
    for (;;) {
        run *r = wait_for_run();
        if (!r)
            continue;
        uint32_t worker = r->joined_count++;
        atomic_fetch_add(&r->active_workers, 1);
        pthread_mutex_unlock(&pool.lock);
        weft_drain_shares(&r->shared, home, worker);
        atomic_fetch_sub(&r->active_workers, 1); /* The run may be gone after this. */
        take_lock();
        pthread_cond_broadcast(&pool.has_left);
    }
    return unused;
}

/* Resets the pool in a forked child, which has none of the workers and may have inherited a lock that one of
 * them held. */
static void forget_workers(void) {
    pthread_mutex_init(&pool.lock, NULL);
    pthread_cond_init(&pool.has_run, NULL);
    pthread_cond_init(&pool.has_left, NULL);
    pool.runs = NULL;
    pool.worker_count = pool.numbered_count = 0;
}

/* Starts threads until there are `wanted`, or the system refuses one. The caller holds the lock. */
static void start_workers(uint32_t wanted) {
    static bool watches_forks;
    watches_forks = watches_forks || pthread_atfork(NULL, NULL, forget_workers) == 0;
    for (pthread_t thread; pool.worker_count < wanted && weft_start_thread(&thread, work, NULL);
         pool.worker_count++)
        pthread_detach(thread);
}

static void post(run *r) {
    take_lock();
    if (pool.worker_count < r->thread_count - 1)
        start_workers(r->thread_count - 1);
    r->next = pool.runs;
    pool.runs = r;
    pthread_cond_broadcast(&pool.has_run);
    atomic_fetch_add(&pool.runs_posted, 1);
    pthread_mutex_unlock(&pool.lock);
}

static void withdraw(run *r) {
    spin_until(&r->active_workers, 0, true);
    take_lock();
    run **link = &pool.runs;
    while (*link != r)
        link = &(*link)->next;
    *link = r->next;
    while (atomic_load(&r->active_workers) > 0)
        pthread_cond_wait(&pool.has_left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

bool weft_pool_run(weft_pool_task *task, void *context, size_t count, size_t min_batch,
                   uint32_t thread_count) {
    weft_share shares[WEFT_MAX_SHARES];
    run r = {.thread_count = thread_count, .joined_count = 1};
    weft_share_out(&r.shared, shares, (weft_work){task, context, 0, count, min_batch}, thread_count,
                   atomic_load(&pool.runs_posted));
    post(&r);
    weft_drain_shares(&r.shared, 0, 0);
    withdraw(&r);
    return true;
}
