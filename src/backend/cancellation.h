/* The cancellation token of a run or a task. Through it the caller hears of progress and stops the work, and
 * the browser's queue asks the work to pause. */
#ifndef WEFT_BACKEND_CANCELLATION_H
#define WEFT_BACKEND_CANCELLATION_H

#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "os/clock.h"

typedef struct weft_listener {
    weft_progress_handler *handler; /* NULL if nobody listens */
    void *user;
} weft_listener;

typedef struct weft_cancellation {
    atomic_bool is_stopped; /* Once this is set, a launch may skip its remaining cells. */
    weft_listener listener;
    double done, share; /* the fractions of the whole work before the current launch, and in it */
    int64_t reported_at;

    /* The rest are for WebAssembly, where a task runs one time slice at a time. */
    int64_t pause_at;   /* when the slice ends, or 0 if the task must run to its end */
    void *paused;       /* the backend's state for resuming the current launch, or NULL */
    bool has_set_fence; /* whether the pause is in a wait for a GPU, which has been given a fence to pass */
} weft_cancellation;

/* This status is not a failure. The launch or task is to be run again with the same values, and then resumes.
 * NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): no caller of the library meets it */
static const weft_status WEFT_PAUSED = (weft_status)(WEFT_ERROR_STOPPED + 1);

/* Nor is this. It says that WebAssembly's pool has lost a worker in work that cannot be repeated, which has
 * spoilt what the launch writes. The task then starts again from its beginning.
 * NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): no caller of the library meets it */
static const weft_status WEFT_SPOILT = (weft_status)(WEFT_ERROR_STOPPED + 2);

static inline bool weft_may_pause(const weft_cancellation *cancellation) {
    return cancellation && cancellation->pause_at;
}

static inline bool weft_is_due_to_pause(const weft_cancellation *cancellation) {
    return weft_may_pause(cancellation) && weft_nanoseconds() >= cancellation->pause_at;
}

static inline bool weft_has_listener(const weft_cancellation *cancellation) {
    return cancellation && cancellation->listener.handler;
}

/* Saves a copy of `state` in the token, and returns WEFT_PAUSED. The backend frees it on resuming. */
static inline weft_status weft_pause(weft_cancellation *cancellation, const void *state, size_t bytes,
                                     weft_error *error) {
    cancellation->paused = weft_allocate(bytes);
    if (!cancellation->paused)
        return weft_fail_memory(error);
    memcpy(cancellation->paused, state, bytes);
    return WEFT_PAUSED;
}

static inline bool weft_has_paused(const weft_cancellation *cancellation) {
    return cancellation && cancellation->paused;
}

/* If the launch has paused, takes back the state that weft_pause saved. */
static inline void weft_resume(weft_cancellation *cancellation, void *state, size_t bytes) {
    if (!weft_has_paused(cancellation))
        return;
    memcpy(state, cancellation->paused, bytes);
    weft_free(cancellation->paused);
    cancellation->paused = NULL;
}

/* Tells the listener, at most every 20 ms, that `fraction` of the current launch is done. Only the thread
 * that launches may call this. */
static inline void weft_tell_progress(weft_cancellation *cancellation, double fraction) {
    enum { NANOSECONDS_BETWEEN = 20000000 };
    weft_progress_handler *handler = cancellation ? cancellation->listener.handler : NULL;
    if (!handler || weft_nanoseconds() - cancellation->reported_at < NANOSECONDS_BETWEEN)
        return;
    if (!handler(cancellation->listener.user, cancellation->done + cancellation->share * fraction))
        atomic_store(&cancellation->is_stopped, true);
    cancellation->reported_at = weft_nanoseconds();
}

#endif
