/* Starts a POSIX thread with every signal blocked. */
#include "os/thread.h"

#include <signal.h>

bool weft_start_thread(pthread_t *thread, void *(*work)(void *context), void *context) {
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool has_started = pthread_create(thread, NULL, work, context) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return has_started;
}
