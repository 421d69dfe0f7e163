/* Starts the library's own threads. */
#ifndef WEFT_OS_THREAD_H
#define WEFT_OS_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* Starts a thread that blocks all signals, which belong to the program's own threads. */
bool weft_start_thread(pthread_t *thread, void *(*work)(void *context), void *context);

#endif
