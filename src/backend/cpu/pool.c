/* A work-stealing thread pool. Each thread takes batches from its own share of the items, and then from the
 * shares of the others. */
#include "backend/cpu/pool.h"

#include <stdatomic.h>

#include "os/clock.h"
#include "os/host.h"
#include "os/thread.h"

/* Waking a thread takes about this long, so a thread that runs out of work spins for as long before it
 * sleeps. */
enum { SPIN_NANOSECONDS = 60000 };

/* A batch is one third of what is left of a share. So batches are large at first and small at the end, where
 * uneven cells would otherwise leave threads idle. */
enum { BATCHES_A_SHARE = 3, MAX_SHARES = 64 };

/* A share is a range of the items. Its owner takes them from one end, and other threads steal from the other
 * end once they have finished their own. So in a chain of runs each thread finds most of what it reads in its
 * own cache. */
typedef struct share {
    _Alignas(WEFT_CACHE_LINE_BYTES)
        atomic_uint_fast64_t left; /* the first item in the low half, and the end in the high half */
} share;

typedef struct run {
    struct run *next;
    weft_pool_task *task;
    void *context;
    uint64_t min_batch;
    uint32_t thread_count, joined_count, share_count;
    share *shares;
    bool is_backward; /* Directions alternate, so a run starts on what the last left in the cache. */
    atomic_bool is_drained;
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

static uint64_t pack_range(uint64_t first, uint64_t end) {
    return first | end << 32;
}

static void drain_share(const run *r, share *s, bool from_front, uint32_t worker) {
    uint_fast64_t left = atomic_load(&s->left);
    for (;;) {
        uint64_t first = left & UINT32_MAX, end = left >> 32;
        if (first == end)
            return;
        uint64_t batch = (end - first) / BATCHES_A_SHARE;
        batch = batch > r->min_batch ? batch : r->min_batch < end - first ? r->min_batch : end - first;
        uint64_t cut = from_front ? first + batch : end - batch;
        if (atomic_compare_exchange_weak(&s->left, &left,
                                         from_front ? pack_range(cut, end) : pack_range(first, cut))) {
            r->task(r->context, from_front ? first : cut, from_front ? cut : end, worker);
            left = atomic_load(&s->left);
        }
    }
}

/* Processes batches until no share has any left. `home` is the thread's number in the pool, or 0 for the
 * caller, and selects its own share. */
static void drain(run *r, uint32_t home, uint32_t worker) {
    for (uint32_t i = 0; i < r->share_count && !atomic_load(&r->is_drained); i++)
        drain_share(r, &r->shares[(home + i) % r->share_count], (i == 0) != r->is_backward, worker);
    atomic_store(&r->is_drained, true);
}

/* Returns a run that has work left and room for another thread, or NULL. The caller holds the lock. */
static run *find_run(void) {
    run *r = pool.runs;
    while (r && (r->joined_count == r->thread_count || atomic_load(&r->is_drained)))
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
    pthread_mutex_lock(&pool.lock);
    while (atomic_load(&pool.runs_posted) == posted)
        pthread_cond_wait(&pool.has_run, &pool.lock);
    return NULL;
}

static void *work(void *unused) {
    pthread_mutex_lock(&pool.lock);
    uint32_t home = ++pool.numbered_count;
    for (;;) {
        run *r = wait_for_run();
        if (!r)
            continue;
        uint32_t worker = r->joined_count++;
        atomic_fetch_add(&r->active_workers, 1);
        pthread_mutex_unlock(&pool.lock);
        drain(r, home, worker);
        atomic_fetch_sub(&r->active_workers, 1); /* The run may be gone after this. */
        pthread_mutex_lock(&pool.lock);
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

/* Returns whether the run has so many costly items that the cache's contents at its start do not matter. Such
 * a run always goes forward, so that what it has done when it is stopped does not depend on earlier runs. */
static bool is_long(const run *r) {
    enum { LONG_SHARE = 1 << 12 };
    return r->min_batch == 1 && atomic_load(&r->shares[0].left) >> 32 >= LONG_SHARE;
}

static void post(run *r) {
    pthread_mutex_lock(&pool.lock);
    if (pool.worker_count < r->thread_count - 1)
        start_workers(r->thread_count - 1);
    r->is_backward = atomic_load(&pool.runs_posted) % 2 && !is_long(r);
    r->next = pool.runs;
    pool.runs = r;
    pthread_cond_broadcast(&pool.has_run);
    atomic_fetch_add(&pool.runs_posted, 1);
    pthread_mutex_unlock(&pool.lock);
}

static void withdraw(run *r) {
    spin_until(&r->active_workers, 0, true);
    pthread_mutex_lock(&pool.lock);
    run **link = &pool.runs;
    while (*link != r)
        link = &(*link)->next;
    *link = r->next;
    while (atomic_load(&r->active_workers) > 0)
        pthread_cond_wait(&pool.has_left, &pool.lock);
    pthread_mutex_unlock(&pool.lock);
}

void weft_pool_run(weft_pool_task *task, void *context, size_t count, size_t min_batch,
                   uint32_t thread_count) {
    share shares[MAX_SHARES];
    run r = {.task = task,
             .context = context,
             .min_batch = min_batch,
             .thread_count = thread_count,
             .joined_count = 1,
             .share_count = thread_count < MAX_SHARES ? thread_count : MAX_SHARES,
             .shares = shares};
    for (uint64_t i = 0; i < r.share_count; i++)
        atomic_init(&shares[i].left, pack_range(count * i / r.share_count, count * (i + 1) / r.share_count));
    post(&r);
    drain(&r, 0, 0);
    withdraw(&r);
}
