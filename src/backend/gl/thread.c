/* The thread that owns a device's context. */
#include "os/thread.h"

#include <stdlib.h>
#include <unistd.h>

#include "backend/gl/context.h"
#include "base/memory.h"

typedef struct visit {
    weft_gl_work *work;
    void *context;
    weft_error *error;
    weft_status status;
    bool is_done;
    struct visit *next;
} visit;

typedef struct weft_gl_host {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_done;
    visit *first, **end;
    void (*chore)(weft_gl *gl);
    weft_gl *started_before;
} host;

static _Atomic(weft_gl *) last_started;

/* A driver takes itself apart when the process exits, and must not be in use then. Threads hold this to read
 * while they work, and the one that exits takes it to write. */
static pthread_rwlock_t working = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static atomic_bool is_closing;

static void wait_for_visits(void) {
    if (atomic_exchange(&is_closing, true))
        return;
    pthread_rwlock_wrlock(&working);
    pthread_rwlock_unlock(&working);
}

/* glibc's means to C++'s thread_local objects. NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*,*-naming) */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *address_in_library);

static void end_main_thread(void *unused) {
    (void)unused;
    wait_for_visits();
}

/* Exit handlers run last first, and a driver goes on adding its own as it first does each thing, even in the
 * visit that is in hand at the exit. Only the destructors of the main thread are sure to run before them all.
 */
static void watch_main_thread(void) {
    static _Thread_local bool has_visited;
    if (!has_visited && gettid() == getpid())
        (void)__cxa_thread_atexit_impl(end_main_thread, NULL, &is_closing);
    has_visited = true;
}

/* The next best, for when another thread exits or the main one has made no visit: a handler is added again
 * after each of the first visits, and each whose number is a power of two. */
static void watch_for_exit(uint64_t visit_count) {
    enum { EARLY_VISITS = 16 };
    if (visit_count < EARLY_VISITS || (visit_count & (visit_count - 1)) == 0)
        (void)atexit(wait_for_visits);
}

/* The child of a fork has none of the threads, and would wait for them for ever. */
static void lose_devices(void) {
    working = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    for (weft_gl *gl = atomic_load(&last_started); gl; gl = gl->host->started_before)
        atomic_store(&gl->device->is_lost, true);
}

static void watch_for_forks(weft_gl *gl) {
    gl->host->started_before = atomic_load(&last_started);
    atomic_store(&last_started, gl);
    if (!gl->host->started_before)
        (void)pthread_atfork(NULL, NULL, lose_devices);
}

static weft_status attend(weft_gl *gl, const visit *next, void (*chore)(weft_gl *gl)) {
    weft_status status = WEFT_OK;
    pthread_rwlock_rdlock(&working);
    if (chore && !atomic_load(&is_closing))
        chore(gl);
    if (next)
        status = atomic_load(&is_closing)
                     ? weft_fail(next->error, WEFT_ERROR_STOPPED, "The process is exiting")
                 : weft_gl_is_lost(gl) ? weft_gl_fail_lost(next->error)
                                       : next->work(gl, next->context, next->error);
    pthread_rwlock_unlock(&working);
    return status;
}

static void *serve(void *context) {
    weft_gl *gl = context;
    host *h = gl->host;
    pthread_mutex_lock(&h->lock);
    for (uint64_t count = 1;; count++) {
        while (!h->first && !h->chore)
            pthread_cond_wait(&h->has_work, &h->lock);
        visit *next = h->first;
        void (*chore)(weft_gl *gl) = h->chore;
        h->chore = NULL;
        h->first = next ? next->next : NULL;
        h->end = h->first ? h->end : &h->first;
        pthread_mutex_unlock(&h->lock);
        weft_status status = attend(gl, next, chore);
        bool has_failed_to_start = count == 1 && status != WEFT_OK;
        if (!has_failed_to_start && !atomic_load(&is_closing))
            watch_for_exit(count);
        pthread_mutex_lock(&h->lock);
        if (next) {
            next->status = status;
            next->is_done = true;
            pthread_cond_broadcast(&h->has_done);
        }
        if (has_failed_to_start)
            break;
    }
    pthread_mutex_unlock(&h->lock);
    return NULL;
}

weft_status weft_gl_visit(weft_gl *gl, weft_gl_work *work, void *context, weft_error *error) {
    if (weft_gl_is_lost(gl))
        return weft_gl_fail_lost(error);
    watch_main_thread();
    host *h = gl->host;
    visit mine = {.work = work, .context = context, .error = error};
    pthread_mutex_lock(&h->lock);
    *h->end = &mine;
    h->end = &mine.next;
    pthread_cond_signal(&h->has_work);
    while (!mine.is_done)
        pthread_cond_wait(&h->has_done, &h->lock);
    pthread_mutex_unlock(&h->lock);
    return mine.status; /* NOLINT(clang-analyzer-core.StackAddressEscape): the thread has unlinked it */
}

void weft_gl_post(weft_gl *gl, void (*chore)(weft_gl *gl)) {
    pthread_mutex_lock(&gl->host->lock);
    gl->host->chore = chore;
    pthread_cond_signal(&gl->host->has_work);
    pthread_mutex_unlock(&gl->host->lock);
}

weft_status weft_gl_start(weft_gl *gl, weft_gl_work *first, void *context, weft_error *error) {
    host *h = gl->host = weft_allocate(sizeof *h);
    if (!h)
        return weft_fail_memory(error);
    *h = (host){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
                .end = &h->first};
    pthread_t thread;
    if (!weft_start_thread(&thread, serve, gl)) {
        weft_free(h);
        return weft_fail(error, WEFT_ERROR_MEMORY, "The system would not start a thread for the GL device");
    }
    weft_status status = weft_gl_visit(gl, first, context, error);
    if (status == WEFT_OK) {
        pthread_detach(thread);
        watch_for_forks(gl);
    } else {
        pthread_join(thread, NULL);
        weft_free(h);
    }
    return status;
}
