/* What follows a run or a task from outside: it may be told how far that has come, and may stop it. */
#ifndef WEFT_BACKEND_CANCELLATION_H
#define WEFT_BACKEND_CANCELLATION_H

#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "os/clock.h"

typedef struct weft_listener {
    weft_progress_handler *handler; /* may be NULL */
    void *user;
} weft_listener;

typedef struct weft_cancellation {
    atomic_bool is_stopped; /* once it is set, a launch may skip its remaining cells */
    weft_listener listener;
    double done, share; /* fractions of the whole: before the launch in hand, and in it */
    int64_t reported_at;

    /* Where there are no threads, a task runs a piece at a time. */
    int64_t pause_at; /* when the piece should end; 0 if it must go on to the task's end */
    void *paused;     /* what the backend needs to go on with the launch in hand, or NULL before its start */
    bool is_cpu_retry;    /* the launch that has paused is the CPU's second try; see runtime/compile/cpu_retry.h */
} weft_cancellation;

/* Not a failure: the launch or task is to be made again, with the same values, and goes on from where it was.
 * NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): no caller of the library meets it */
static const weft_status WEFT_PAUSED = (weft_status)(WEFT_ERROR_STOPPED + 1);

static inline bool weft_may_pause(const weft_cancellation *cancellation) {
    return cancellation && cancellation->pause_at;
}

static inline bool weft_is_due_to_pause(const weft_cancellation *cancellation) {
    return weft_may_pause(cancellation) && weft_nanoseconds() >= cancellation->pause_at;
}

static inline bool weft_has_listener(const weft_cancellation *cancellation) {
    return cancellation && cancellation->listener.handler;
}

/* Keeps a copy of `state`, which the backend is to free. */
static inline weft_status weft_pause(weft_cancellation *cancellation, const void *state, size_t bytes,
                                     weft_error *error) {
    cancellation->paused = weft_allocate(bytes);
    if (!cancellation->paused)
        return weft_fail_memory(error);
    memcpy(cancellation->paused, state, bytes);
    return WEFT_PAUSED;
}

/* `fraction` is of the launch in hand. Only the thread that launches may call this. */
static inline void weft_tell_progress(weft_cancellation *cancellation, double fraction) {
    enum { NANOSECONDS_BETWEEN = 20000000 };
    if (!weft_has_listener(cancellation) || weft_nanoseconds() - cancellation->reported_at < NANOSECONDS_BETWEEN)
        return;
    if (!cancellation->listener.handler(cancellation->listener.user,
                                        cancellation->done + cancellation->share * fraction))
        atomic_store(&cancellation->is_stopped, true);
    cancellation->reported_at = weft_nanoseconds();
}

#endif
