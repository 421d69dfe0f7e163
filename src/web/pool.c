/* The thread pool of the WebAssembly build. Each worker is an instance of this same module over the same
 * memory, which stays in weft_web_serve for as long as it lives. It needs no messages, so it can help a
 * synchronous call.
 *
 * A worker may never start, and may be terminated at any moment. So the caller does whatever no worker has
 * claimed, and if one is late, it does the whole run again. A task must therefore keep within its memory when
 * it is repeated, even if its results are then spoilt. On a worker it must not allocate, since the allocator
 * has no lock. */
#include "backend/cpu/pool.h"

#include "backend/cpu/shares.h"
#include "base/memory.h"
#include "os/clock.h"
#include "web/web.h"

enum { STACK_BYTES = 256 << 10 };

/* Waking a worker takes a good part of this time, so one that has run out of work spins for that long. */
enum { SPIN_NANOSECONDS = 100000 };

/* A worker that fails nearly always says so. One that is silent may only be held up, and would then go on to
 * write to memory that has been reused. So the caller waits far longer than a scheduler keeps a thread
 * waiting, and several times as long as its own work took. */
enum { LEAST_PATIENCE_SECONDS = 5, PATIENCE_FACTOR = 4 };

/* Starting a worker takes the caller a few milliseconds, so it does that much shareable work alone first. */
enum { NANOSECONDS_BEFORE_WORKERS = 3000000 };

/* How many workers that were lost are replaced. */
enum { MOST_REPLACEMENTS = 8 };

enum { IDLE, BUSY, FAILED };

/* A lost worker keeps its record and its stack for ever, since nothing tells when it has really ended. */
typedef struct weft_web_worker {
    _Alignas(WEFT_CACHE_LINE_BYTES) atomic_int state;
    uint32_t index; /* The caller's is 0. */
    char stack[STACK_BYTES];
} worker;

/* Starts a worker, with its stack below `stack_top`. It returns false if the host refuses. */
WEFT_IMPORT(workers, start) bool weft_js_start_worker(worker *record, void *stack_top);
WEFT_IMPORT(workers, terminate) void weft_js_terminate_worker(worker *record);

/* Returns whether the calling thread may sleep, which a page's main thread may not. */
WEFT_IMPORT(workers, mayBlock) bool weft_js_may_block(void);

static struct {
    weft_share shares[WEFT_MAX_SHARES];
    atomic_int runs_posted, sleeper_count;
    atomic_bool is_open; /* Workers may join the run. */
    weft_shared_work work;
    worker *workers[WEFT_MAX_SHARES];
    int64_t nanoseconds_alone;
    uint32_t lost_count;
    bool is_refused;
} pool;

static void sleep_while(atomic_int *value, int held, int64_t nanoseconds) {
    __builtin_wasm_memory_atomic_wait32((int *)value, held, nanoseconds);
}

static void wake_all(atomic_int *value) {
    __builtin_wasm_memory_atomic_notify((int *)value, UINT32_MAX);
}

/* Returns whether the value changed in time. Reading the clock is a call to JavaScript, so it is not done at
 * each turn. */
static bool spin_while(const atomic_int *value, int held, int64_t nanoseconds) {
    enum { TURNS_BETWEEN_CLOCKS = 2000 };
    for (int64_t end = 0;;) {
        for (int turn = 0; turn < TURNS_BETWEEN_CLOCKS; turn++)
            if (atomic_load(value) != held)
                return true;
        int64_t now = weft_nanoseconds();
        if (end && now >= end)
            return false;
        end = end ? end : now + nanoseconds;
    }
}

static bool change_state(worker *self, int from, int to) {
    return atomic_compare_exchange_strong(&self->state, &from, to);
}

/* The worker says that it is busy before it looks whether the run is open, and the caller closes the run
 * before it looks who is busy. So one of them sees the other. */
void weft_web_serve(worker *self) {
    for (int seen = -1;;) {
        if (!spin_while(&pool.runs_posted, seen, SPIN_NANOSECONDS)) {
            atomic_fetch_add(&pool.sleeper_count, 1);
            sleep_while(&pool.runs_posted, seen, -1);
            atomic_fetch_sub(&pool.sleeper_count, 1);
        }
        seen = atomic_load(&pool.runs_posted);
        if (!change_state(self, IDLE, BUSY))
            return;
        if (atomic_load(&pool.is_open) && self->index < pool.work.share_count)
            weft_drain_shares(&pool.work, self->index, self->index);
        if (!change_state(self, BUSY, IDLE))
            return;
        wake_all(&self->state);
    }
}

void weft_web_note_failure(worker *self) {
    atomic_store(&self->state, FAILED);
}

static void give_up(worker *lost) {
    atomic_store(&lost->state, FAILED);
    weft_js_terminate_worker(lost);
    pool.workers[lost->index] = NULL;
    pool.lost_count++;
}

/* Starts the worker with this index, unless there already is one that has not failed. */
static void ensure_worker(uint32_t index) {
    if (pool.workers[index] && atomic_load(&pool.workers[index]->state) == FAILED)
        give_up(pool.workers[index]);
    if (pool.workers[index] || pool.is_refused || pool.lost_count > MOST_REPLACEMENTS)
        return;
    worker *made = weft_allocate_bulk(sizeof *made);
    if (!made)
        return;
    made->index = index;
    atomic_init(&made->state, IDLE);
    pool.is_refused = !weft_js_start_worker(made, made + 1);
    if (pool.is_refused)
        weft_free(made);
    else
        pool.workers[index] = made;
}

/* Returns false if the worker has failed, or is still busy after far longer than the caller's work since
 * `start` took. The wait is counted in short steps, so that a machine which has slept does not seem to have
 * lost its workers. */
static bool wait_for(worker *other, int64_t start) {
    enum { STEP_NANOSECONDS = 10000000 };
    if (!spin_while(&other->state, BUSY, SPIN_NANOSECONDS)) {
        int64_t patience =
            LEAST_PATIENCE_SECONDS * (int64_t)1e9 + PATIENCE_FACTOR * (weft_nanoseconds() - start);
        for (; atomic_load(&other->state) == BUSY; patience -= STEP_NANOSECONDS) {
            if (patience < 0)
                return false;
            if (weft_js_may_block())
                sleep_while(&other->state, BUSY, STEP_NANOSECONDS);
            else
                spin_while(&other->state, BUSY, STEP_NANOSECONDS);
        }
    }
    return atomic_load(&other->state) != FAILED;
}

/* Does a run again in the place of a worker that is late, until that comes back. If it is merely slow, it
 * does so in about the same time. Otherwise it is given up. */
static void recover(worker *late) {
    int64_t start = weft_nanoseconds();
    const weft_work *work = &pool.work.work;
    for (size_t at = work->first; at < work->end && atomic_load(&late->state) != IDLE; at += work->min_batch)
        work->task(work->context, at, work->min_batch < work->end - at ? at + work->min_batch : work->end, 0);
    if (!wait_for(late, start))
        give_up(late);
}

/* Does ever larger pieces of the work on this thread, for as long as it is too soon to start workers. */
static void begin_alone(weft_work *work) {
    for (size_t piece = work->min_batch;
         pool.nanoseconds_alone < NANOSECONDS_BEFORE_WORKERS && work->first < work->end; piece *= 2) {
        int64_t start = weft_nanoseconds();
        size_t first = work->first;
        work->first = piece < work->end - first ? first + piece : work->end;
        work->task(work->context, first, work->first, 0);
        pool.nanoseconds_alone += weft_nanoseconds() - start;
    }
}

bool weft_pool_run(weft_pool_task *task, void *context, size_t count, size_t min_batch,
                   uint32_t thread_count) {
    weft_work work = {task, context, 0, count, min_batch};
    if (thread_count == 1) {
        task(context, 0, count, 0);
        return true;
    }
    begin_alone(&work);
    if (work.first == work.end)
        return true;
    weft_share_out(&pool.work, pool.shares, work, thread_count, (unsigned)atomic_load(&pool.runs_posted));
    for (uint32_t i = 1; i < pool.work.share_count; i++)
        ensure_worker(i);
    int64_t start = weft_nanoseconds();
    atomic_store(&pool.is_open, true);
    atomic_fetch_add(&pool.runs_posted, 1);
    if (atomic_load(&pool.sleeper_count))
        wake_all(&pool.runs_posted);
    weft_drain_shares(&pool.work, 0, 0);
    atomic_store(&pool.is_open, false);
    bool has_run_once = true;
    for (uint32_t i = 1; i < WEFT_MAX_SHARES; i++) {
        if (pool.workers[i] && !wait_for(pool.workers[i], start)) {
            recover(pool.workers[i]);
            has_run_once = false;
        }
    }
    return has_run_once;
}
