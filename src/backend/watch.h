/* What follows a run or a task from outside: it may be told how far that has come, and may stop it. */
#ifndef WEFT_BACKEND_WATCH_H
#define WEFT_BACKEND_WATCH_H

#include <stdatomic.h>

#include "base/clock.h"
#include "weft.h"

typedef struct weft_listener {
    weft_progress_handler *handler; /* may be NULL */
    void *user;
} weft_listener;

typedef struct weft_watch {
    atomic_bool is_stopped; /* once it is set, a launch may skip its remaining cells */
    weft_listener listener;
    double done, share; /* fractions of the whole: before the launch in hand, and in it */
    int64_t told_at;
} weft_watch;

static inline bool weft_is_heard(const weft_watch *watch) {
    return watch && watch->listener.handler;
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
