/* Implements thread.h on Linux: one thread for each GL device owns the context and serves a queue of
 * requests. This file also keeps those threads safe across exit() and fork(). */
#include "backend/gl/thread.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/thread.h"

typedef struct request {
    weft_gl_work *work;
    void *context;
    weft_error *error;
    weft_status status;
    bool is_done;
    struct request *next;
} request;

typedef struct weft_gl_host {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_done;
    request *first, **end;
    void (*deferred)(weft_gl *gl);
    weft_gl *started_before;
} host;

static _Atomic(weft_gl *) last_started;

/* A driver tears itself down when the process exits, and must not be in use then. Device threads hold this
 * lock for reading while they work, and the exiting thread takes it for writing. */
static pthread_rwlock_t working = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static atomic_bool is_closing;

static void wait_for_requests(void) {
    if (atomic_exchange(&is_closing, true))
        return;
    pthread_rwlock_wrlock(&working);
    pthread_rwlock_unlock(&working);
}

/* glibc provides this for the destructors of C++'s thread_local objects.
 * NOLINTNEXTLINE(*-reserved-identifier,cert-dcl*,*-naming) */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *address_in_library);

static void end_main_thread(void *unused) {
    (void)unused;
    wait_for_requests();
}

/* Registers a thread-local destructor on the main thread. Exit handlers run in reverse order, and a driver
 * keeps adding its own as it first uses each feature, even during the request that is running at the exit.
 * Only the main thread's destructors are sure to run before all of them. */
static void hook_main_thread_exit(void) {
    static _Thread_local bool has_requested;
    if (!has_requested && syscall(SYS_gettid) == getpid())
        (void)__cxa_thread_atexit_impl(end_main_thread, NULL, &is_closing);
    has_requested = true;
}

/* This is the fallback for when another thread calls exit(), or the main thread has made no request. It
 * registers an exit handler again after each of the first requests, and after each one whose number is a
 * power of two. */
static void hook_process_exit(uint64_t request_count) {
    enum { EARLY_REQUESTS = 16 };
    if (request_count < EARLY_REQUESTS || (request_count & (request_count - 1)) == 0)
        (void)atexit(wait_for_requests);
}

/* Marks every device as lost in the child of a fork, which has none of the device threads and would wait for
 * them for ever. */
static void lose_devices(void) {
    working = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    for (weft_gl *gl = atomic_load(&last_started); gl; gl = gl->host->started_before)
        atomic_store(&gl->device->is_lost, true);
}

static void hook_forks(weft_gl *gl) {
    gl->host->started_before = atomic_load(&last_started);
    atomic_store(&last_started, gl);
    if (!gl->host->started_before)
        (void)pthread_atfork(NULL, NULL, lose_devices);
}

weft_status weft_gl_fail_lost(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_DEVICE, WEFT_GL_LOST_MESSAGE "or removed, or the process forked");
}

static weft_status run_request(weft_gl *gl, const request *next, void (*deferred)(weft_gl *gl)) {
    weft_status status = WEFT_OK;
    pthread_rwlock_rdlock(&working);
    if (deferred && !atomic_load(&is_closing))
        deferred(gl);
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
        while (!h->first && !h->deferred)
            pthread_cond_wait(&h->has_work, &h->lock);
        request *next = h->first;
        void (*deferred)(weft_gl *gl) = h->deferred;
        h->deferred = NULL;
        h->first = next ? next->next : NULL;
        h->end = h->first ? h->end : &h->first;
        pthread_mutex_unlock(&h->lock);
        weft_status status = run_request(gl, next, deferred);
        bool has_failed_to_start = count == 1 && status != WEFT_OK;
        if (!has_failed_to_start && !atomic_load(&is_closing))
            hook_process_exit(count);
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

weft_status weft_gl_with_context(weft_gl *gl, weft_gl_work *work, void *context, weft_error *error) {
    if (weft_gl_is_lost(gl))
        return weft_gl_fail_lost(error);
    hook_main_thread_exit();
    host *h = gl->host;
    request mine = {.work = work, .context = context, .error = error};
    pthread_mutex_lock(&h->lock);
    *h->end = &mine;
    h->end = &mine.next;
    pthread_cond_signal(&h->has_work);
    while (!mine.is_done)
        pthread_cond_wait(&h->has_done, &h->lock);
    pthread_mutex_unlock(&h->lock);
    return mine.status; /* NOLINT(clang-analyzer-core.StackAddressEscape): the thread has unlinked it */
}

void weft_gl_post(weft_gl *gl, void (*deferred)(weft_gl *gl)) {
    pthread_mutex_lock(&gl->host->lock);
    gl->host->deferred = deferred;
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
    weft_status status = weft_gl_with_context(gl, first, context, error);
    if (status == WEFT_OK) {
        pthread_detach(thread);
        hook_forks(gl);
    } else {
        pthread_join(thread, NULL);
        weft_free(h);
    }
    return status;
}
