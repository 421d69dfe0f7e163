/* Tests the CPU backend's thread pool. Tasks write plain memory, so TSan sees any ordering that the pool
 * fails to give. */
#include "backend/cpu/pool.h"

#include <pthread.h>
#include <sched.h>

#include "concurrent.h"

enum { MAX_COUNT = 1000, MAX_THREADS = 5 };

typedef struct tally {
    size_t min_batch;
    uint32_t thread_count;
    int *visits;                              /* for each item, how often it was run */
    size_t *done_by_worker, *short_by_worker; /* for each worker slot, its items and its undersized batches */
} tally;

static void visit(void *context, size_t first, size_t end, uint32_t worker) {
    const tally *t = context;
    for (size_t i = first; i < end; i++)
        t->visits[i]++;
    if (worker < t->thread_count) {
        t->done_by_worker[worker] += end - first;
        t->short_by_worker[worker] += end - first < t->min_batch;
    }
    if (first == 0)
        sched_yield();
}

static bool visits_each_once(size_t count, size_t min_batch, uint32_t thread_count) {
    int visits[MAX_COUNT + 1] = {0};
    size_t done_by_worker[MAX_THREADS] = {0}, short_by_worker[MAX_THREADS] = {0}, done = 0, short_count = 0;
    weft_pool_run(visit, &(tally){min_batch, thread_count, visits, done_by_worker, short_by_worker}, count,
                  min_batch, thread_count);
    for (size_t i = 0; i <= count; i++)
        if (visits[i] != (i < count))
            return false;
    for (int worker = 0; worker < MAX_THREADS; worker++) {
        done += done_by_worker[worker];
        short_count += short_by_worker[worker];
    }
    return done == count && short_count <= thread_count;
}

static bool visits_in_every_way(__attribute__((unused)) void *shared, int member) {
    static const size_t counts[] = {0, 1, 2, 7, 64, MAX_COUNT}, min_batches[] = {1, 5, MAX_COUNT + 1};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (size_t j = 0; j < COUNT_OF(min_batches); j++)
            if (!visits_each_once(counts[i], min_batches[j], 1 + (uint32_t)member % MAX_THREADS))
                return false;
    return true;
}

TEST(each_item_is_done_once) {
    for (int member = 0; member < MAX_THREADS; member++)
        assert_true(visits_in_every_way(NULL, member));
}

TEST(many_threads_may_call_at_once) {
    assert_succeeds_concurrently(visits_in_every_way, NULL, 10);
}

typedef struct meeting {
    pthread_barrier_t *all_present;
    int *visits; /* for each worker slot, how many items it ran */
} meeting;

static void meet(void *context, size_t first, size_t end, uint32_t worker) {
    const meeting *m = context;
    pthread_barrier_wait(m->all_present);
    m->visits[worker] += (int)(end - first);
}

/* No item can end until every worker slot is running one. */
TEST(every_worker_slot_is_taken_by_a_thread_of_its_own) {
    pthread_barrier_t all_present;
    pthread_barrier_init(&all_present, NULL, MAX_THREADS);
    int visits[MAX_THREADS] = {0};
    for (int round = 0; round < 50; round++)
        weft_pool_run(meet, &(meeting){&all_present, visits}, MAX_THREADS, 1, MAX_THREADS);
    for (int worker = 0; worker < MAX_THREADS; worker++)
        assert_int_equal(visits[worker], 50);
    pthread_barrier_destroy(&all_present);
}

int run_pool_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_is_done_once),
        cmocka_unit_test(many_threads_may_call_at_once),
        cmocka_unit_test(every_worker_slot_is_taken_by_a_thread_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
