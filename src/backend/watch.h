/* What follows a run or a task from outside: it may be told how far that has come, and may stop it. */
#ifndef WEFT_BACKEND_WATCH_H
#define WEFT_BACKEND_WATCH_H

#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/memory.h"

typedef struct weft_listener {
    weft_progress_handler *handler; /* may be NULL */
    void *user;
} weft_listener;

typedef struct weft_watch {
    atomic_bool is_stopped; /* once it is set, a launch may skip its remaining cells */
    weft_listener listener;
    double done, share; /* fractions of the whole: before the launch in hand, and in it */
    int64_t told_at;

    /* Where there are no threads, a task runs a piece at a time. */
    int64_t pause_at; /* when the piece should end; 0 if it must go on to the task's end */
    void *paused;     /* what the backend needs to go on with the launch in hand, or NULL before its start */
    bool is_rerun;    /* the launch that has paused is the CPU's second try; see runtime/rerun.h */
} weft_watch;

/* Not a failure: the launch or task is to be made again, with the same values, and goes on from where it was.
 * NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): no caller of the library meets it */
static const weft_status WEFT_PAUSED = (weft_status)(WEFT_ERROR_STOPPED + 1);

static inline bool weft_may_pause(const weft_watch *watch) {
    return watch && watch->pause_at;
}

static inline bool weft_is_due_to_pause(const weft_watch *watch) {
    return weft_may_pause(watch) && weft_nanoseconds() >= watch->pause_at;
}

static inline bool weft_is_heard(const weft_watch *watch) {
    return watch && watch->listener.handler;
}

/* Keeps a copy of `state`, which the backend is to free. */
static inline weft_status weft_pause(weft_watch *watch, const void *state, size_t bytes, weft_error *error) {
    watch->paused = weft_allocate(bytes);
    if (!watch->paused)
        return weft_fail_memory(error);
    memcpy(watch->paused, state, bytes);
    return WEFT_PAUSED;
}

/* `fraction` is of the launch in hand. Only the thread that launches may call this. */
static inline void weft_tell_progress(weft_watch *watch, double fraction) {
    enum { NANOSECONDS_BETWEEN = 20000000 };
    if (!weft_is_heard(watch) || weft_nanoseconds() - watch->told_at < NANOSECONDS_BETWEEN)
        return;
    if (!watch->listener.handler(watch->listener.user, watch->done + watch->share * fraction))
        atomic_store(&watch->is_stopped, true);
    watch->told_at = weft_nanoseconds();
}

#endif
