/* Doing one thing on several threads at once. */
#ifndef WEFT_TESTS_THREADS_CROWD_H
#define WEFT_TESTS_THREADS_CROWD_H

#include "../../api-c/api/support.h"

enum { CROWD_SIZE = 6 };

/* Returns whether all went well, since cmocka's checks work only on the main thread. `member` counts from 0.
 */
typedef bool crowd_work(void *shared, int member);

/* Each member starts together with the others, and must succeed `rounds` times. */
void assert_crowd_succeeds(crowd_work *work, void *shared, int rounds);

int run_cache_tests(void);
int run_pool_tests(void);
int run_sharing_tests(void);

#endif
