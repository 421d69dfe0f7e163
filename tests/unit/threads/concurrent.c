/* Starts several threads at a barrier, and has each repeat a piece of work. */
#include "concurrent.h"

#include <pthread.h>

typedef struct member {
    pthread_t thread;
    pthread_barrier_t *start;
    concurrent_work *work;
    void *shared;
    int number, rounds_left;
} member;

static void *take_part(void *context) {
    member *self = context;
    pthread_barrier_wait(self->start);
    while (self->rounds_left > 0 && self->work(self->shared, self->number))
        self->rounds_left--;
    return NULL;
}

void assert_succeeds_concurrently(concurrent_work *work, void *shared, int rounds) {
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, CONCURRENT_THREADS);
    member members[CONCURRENT_THREADS];
    for (int i = 0; i < CONCURRENT_THREADS; i++) {
        members[i] =
            (member){.start = &start, .work = work, .shared = shared, .number = i, .rounds_left = rounds};
        assert_int_equal(pthread_create(&members[i].thread, NULL, take_part, &members[i]), 0);
    }
    for (int i = 0; i < CONCURRENT_THREADS; i++)
        pthread_join(members[i].thread, NULL);
    pthread_barrier_destroy(&start);
    for (int i = 0; i < CONCURRENT_THREADS; i++)
        assert_int_equal(members[i].rounds_left, 0);
}
