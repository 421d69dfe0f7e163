/* Tests the choice between the CPU and a GPU, on made-up times, so that no clock has a part in it. */
#include "runtime/cost/history.h"
#include "testing.h"

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* A job as the model sees it, and how many times as long it really takes on each side. */
typedef struct job {
    weft_estimate estimates[WEFT_SIDE_COUNT];
    double errors[WEFT_SIDE_COUNT];
} job;

static weft_side run_job(weft_history *history, const job *j) {
    weft_choice choice = weft_choose_side(history, j->estimates, false, true);
    if (choice.is_timed)
        weft_note_time(history, choice.side, j->errors[choice.side]);
    return choice.side;
}

/* Returns the time of a thousand jobs, over that of the better side. */
static double slowdown_of(job j) {
    weft_history *history = weft_history_create();
    double total = 0, times[WEFT_SIDE_COUNT];
    for (int side = 0; side < WEFT_SIDE_COUNT; side++)
        times[side] = j.estimates[side].computing * j.errors[side];
    for (int i = 0; i < 1000; i++)
        total += times[run_job(history, &j)];
    weft_history_release(history);
    return total / 1000 / (times[0] < times[1] ? times[0] : times[1]);
}

TEST(measurements_correct_a_model_that_is_wrong) {
    static const double errors[] = {0.4, 1, 2.5, 20};
    for (int on_gpu = 100000; on_gpu < 1000000000; on_gpu *= 2)
        for (size_t i = 0; i < 16; i++)
            assert_true(slowdown_of((job){{{.computing = 1e7}, {.computing = on_gpu}},
                                          {errors[i / 4], errors[i % 4]}}) < 1.2);
}

TEST(compiling_is_paid_for_once_it_has_been_lost) {
    weft_history *history = weft_history_create();
    job j = {{{.computing = 11e6}, {1e6, .compiling = 100e6}}, {1, 1}};
    int on_cpu = 0;
    while (run_job(history, &j) == WEFT_ON_CPU)
        on_cpu++;
    assert_in_range(on_cpu, 9, 12);
    weft_history_release(history);
}

TEST(job_that_repays_compiling_goes_at_once) {
    weft_history *history = weft_history_create();
    assert_int_equal(run_job(history, &(job){{{.computing = 1e9}, {1e6, .compiling = 100e6}}, {1, 1}}),
                     WEFT_ON_GPU);
    weft_history_release(history);
}

/* Another kernel puts this one's input back on the GPU each time. */
TEST(kernel_that_keeps_pulling_a_buffer_back_gives_up) {
    weft_history *history = weft_history_create();
    job j = {{{1e3, .moving = 100e3}, {.computing = 21e3}}, {1, 1}};
    int moves = 0;
    for (int i = 0; i < 10000; i++)
        moves += run_job(history, &j) == WEFT_ON_CPU;
    assert_in_range(moves, 1, 14);
    weft_history_release(history);
}

TEST(result_that_is_wanted_on_the_other_side_counts) {
    for (int wanted = 0; wanted < WEFT_SIDE_COUNT; wanted++) {
        weft_history *history = weft_history_create();
        job j = {{{1e6, .delivering = 9e6}, {1e6, .delivering = 9e6}}, {1, 1}};
        for (int i = 0; i < 10; i++) {
            run_job(history, &j);
            weft_note_use(history, (weft_side)wanted);
        }
        assert_int_equal(run_job(history, &j), wanted);
        weft_history_release(history);
    }
}

TEST(gpu_that_was_busy_for_a_while_is_returned_to) {
    weft_history *history = weft_history_create();
    job j = {{{.computing = 10e6}, {.computing = 1e6}}, {1, 50}};
    for (int i = 0; i < 20; i++)
        run_job(history, &j);
    assert_int_equal(run_job(history, &j), WEFT_ON_CPU);
    j.errors[WEFT_ON_GPU] = 1;
    for (int i = 0; i < 2000; i++)
        run_job(history, &j);
    assert_int_equal(run_job(history, &j), WEFT_ON_GPU);
    weft_history_release(history);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(measurements_correct_a_model_that_is_wrong),
        cmocka_unit_test(compiling_is_paid_for_once_it_has_been_lost),
        cmocka_unit_test(job_that_repays_compiling_goes_at_once),
        cmocka_unit_test(kernel_that_keeps_pulling_a_buffer_back_gives_up),
        cmocka_unit_test(result_that_is_wanted_on_the_other_side_counts),
        cmocka_unit_test(gpu_that_was_busy_for_a_while_is_returned_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
