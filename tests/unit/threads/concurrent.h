/* A helper for the tests that do one thing on several threads at once. */
#ifndef WEFT_TESTS_THREADS_CONCURRENT_H
#define WEFT_TESTS_THREADS_CONCURRENT_H

#include "../../api-c/api/support.h"

enum { CONCURRENT_THREADS = 6 };

/* Returns whether all went well, since cmocka's checks work only on the main thread. `member` is the
 * thread's number, from 0. */
typedef bool concurrent_work(void *shared, int member);

/* Runs `work` on CONCURRENT_THREADS threads that start together. Each must succeed `rounds` times. */
void assert_succeeds_concurrently(concurrent_work *work, void *shared, int rounds);

int run_cache_tests(void);
int run_pool_tests(void);
int run_sharing_tests(void);

#endif
