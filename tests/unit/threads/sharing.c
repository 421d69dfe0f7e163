/* Tests several threads that share one device, one buffer or one queue. */
#include <sched.h>
#include <stdlib.h>

#include "concurrent.h"

enum { WIDTH = 515, HEIGHT = 131 /* large enough to be shared out */ };

static bool fills_grid(weft_kernel *kernel, weft_buffer *ramp, int member, float *out) {
    if (weft_kernel_set_constant(kernel, "gain", weft_number(member % 3), NULL) != WEFT_OK ||
        weft_kernel_run(kernel, ARGUMENTS(weft_buffer_value(ramp), weft_number(member)),
                        weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT), NULL) != WEFT_OK)
        return false;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (out[y * WIDTH + x] != x * (member % 3) + y + member)
                return false;
    return true;
}

/* Threads race to compile the same source, and to free it. Every third one has the same constant. */
static bool runs_own_kernel(void *ramp, int member) {
    static const char source[] =
        "function (a, n) { return a[this.thread.x] * this.constants.gain + this.thread.y + n; }";
    float *out = calloc((size_t)WIDTH * HEIGHT, sizeof *out);
    weft_kernel *kernel = NULL;
    weft_buffer_retain(ramp);
    bool is_right = out && weft_kernel_create(device, source, &kernel, NULL) == WEFT_OK &&
                    fills_grid(kernel, ramp, member, out);
    weft_buffer_release(ramp);
    weft_kernel_destroy(kernel);
    if (member == 0)
        weft_release_caches();
    free(out);
    return is_right;
}

TEST(threads_share_a_device_a_buffer_and_code) {
    float ramp[WIDTH];
    for (int x = 0; x < WIDTH; x++)
        ramp[x] = (float)x;
    weft_buffer *shared = make_buffer(FLOATS(ramp));
    assert_succeeds_concurrently(runs_own_kernel, shared, 3);
    weft_buffer_release(shared);
}

/* A tiny launch runs the baseline tier, and a large one compiles the final code while other threads still run
 * the baseline. */
static bool outgrows_baseline(void *unused, int member) {
    (void)unused;
    const size_t widths[] = {4, 4, member % 2 ? (size_t)WIDTH * HEIGHT : 4, 4};
    float *out = calloc((size_t)WIDTH * HEIGHT, sizeof *out);
    weft_kernel *kernel = NULL;
    bool is_right =
        out && weft_kernel_create(device, "() => Math.sqrt(this.thread.x * 3)", &kernel, NULL) == WEFT_OK;
    if (kernel)
        weft_kernel_set_flags(kernel, WEFT_DYNAMIC_OUTPUT);
    for (size_t i = 0; is_right && i < COUNT_OF(widths); i++)
        is_right = weft_kernel_run(kernel, NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT32, out, widths[i]), NULL) ==
                       WEFT_OK &&
                   out[3] == 3;
    weft_kernel_destroy(kernel);
    free(out);
    return is_right;
}

TEST(threads_share_code_while_it_is_replaced) {
    assert_succeeds_concurrently(outgrows_baseline, NULL, 3);
}

/* Some threads read the result on the device that holds it, and the others race to bring it to the host. */
static bool reads_result(void *result, int member) {
    weft_device *own = NULL;
    weft_kernel *kernel = NULL;
    float read[2] = {0}, doubled[2] = {0};
    bool has_read =
        weft_device_open(member % 2 ? "interpreter" : weft_device_name(device), &own, NULL) == WEFT_OK &&
        weft_kernel_create(own, DOUBLE_SOURCE, &kernel, NULL) == WEFT_OK &&
        weft_buffer_read(result, read, sizeof read, NULL) == WEFT_OK &&
        weft_kernel_run(kernel, ARGUMENTS(weft_buffer_value(result)), FLOATS(doubled), NULL) == WEFT_OK;
    weft_kernel_destroy(kernel);
    weft_device_close(own);
    return has_read && read[1] == 4 && doubled[1] == 8;
}

TEST(threads_read_one_result_on_several_devices) {
    const float pair[] = {1, 2};
    weft_buffer *result = make_buffer(FLOATS(pair));
    for (int i = 0; i < 10; i++) {
        assert_ok(run_source(DOUBLE_SOURCE, ARGUMENTS(FLOATS(pair)), weft_buffer_value(result)));
        assert_succeeds_concurrently(reads_result, result, 2);
    }
    weft_buffer_release(result);
}

enum { CHAIN_LENGTH = 8, ROUND_COUNT = 20 };

static const char NEXT_SOURCE[] = "function (a) { return a[0] + 1; }";

/* Each task adds 1 to the buffer that the one before it filled. The tasks are left with the only references.
 */
static bool submit_chain(weft_queue *queue, float start, float *end, weft_task **tasks) {
    weft_kernel *kernel = NULL;
    weft_value from = weft_array_1d(WEFT_FLOAT32, &start, 1);
    const weft_array layout = from.as.array;
    bool is_right = weft_kernel_create(device, NEXT_SOURCE, &kernel, NULL) == WEFT_OK;
    for (int i = 0; is_right && i < CHAIN_LENGTH; i++) {
        weft_value to = i + 1 < CHAIN_LENGTH ? weft_buffer_value(NULL) : weft_array_1d(WEFT_FLOAT32, end, 1);
        is_right = (to.kind == WEFT_ARRAY ||
                    weft_buffer_allocate(device, &layout, &to.as.buffer, NULL) == WEFT_OK) &&
                   weft_kernel_submit(kernel, &from, 1, &to, 1, queue, &tasks[i], NULL) == WEFT_OK;
        if (from.kind == WEFT_BUFFER)
            weft_buffer_release(from.as.buffer);
        from = to;
    }
    weft_kernel_destroy(kernel);
    return is_right;
}

static bool runs_chain(void *queue, int member) {
    weft_task *tasks[CHAIN_LENGTH] = {0};
    float end = 0;
    bool is_right = submit_chain(queue, (float)member, &end, tasks);
    for (int i = 0; i < CHAIN_LENGTH; i++)
        is_right &= weft_task_finish(tasks[i], NULL) == WEFT_OK;
    return is_right && end == member + CHAIN_LENGTH;
}

static void count_task(void *user) {
    ++*(int *)user;
}

TEST(threads_submit_to_one_queue) {
    int tasks_done = 0;
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(count_task, &tasks_done, &queue, &last_error));
    assert_succeeds_concurrently(runs_chain, queue, ROUND_COUNT);
    weft_queue_destroy(queue);
    assert_int_equal(tasks_done, CONCURRENT_THREADS * ROUND_COUNT * CHAIN_LENGTH);
}

/* The stop may come too late. If it does not, every later task fails. */
static bool stops_chain_on_own_queue(__attribute__((unused)) void *shared, int member) {
    weft_queue *queue = NULL;
    weft_task *tasks[CHAIN_LENGTH] = {0};
    float end = 0;
    if (weft_queue_create(NULL, NULL, &queue, NULL) != WEFT_OK || !submit_chain(queue, 0, &end, tasks))
        return false;
    weft_task_stop(tasks[member]);
    weft_queue_destroy(queue);
    bool is_stopped = false, is_right = true;
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        weft_status status = weft_task_finish(tasks[i], NULL);
        if (i == member && status == WEFT_ERROR_STOPPED)
            is_stopped = true;
        else
            is_right &= status == (is_stopped ? WEFT_ERROR_ARGUMENT : WEFT_OK);
    }
    return is_right && end == (is_stopped ? 0 : CHAIN_LENGTH);
}

TEST(queues_are_made_stopped_and_destroyed_at_once) {
    assert_succeeds_concurrently(stops_chain_on_own_queue, NULL, ROUND_COUNT);
}

typedef struct watched {
    weft_task *task;
    float result[1];
} watched;

static bool sees_result(void *shared, int member) {
    const watched *w = shared;
    if (member % 2)
        weft_task_wait(w->task);
    while (!weft_task_is_done(w->task))
        sched_yield();
    weft_task_stop(w->task);
    return w->result[0] == 2000;
}

TEST(any_thread_may_wait_for_a_plan_while_its_kernel_runs) {
    weft_kernel *kernel = make_kernel(NEXT_SOURCE);
    weft_plan *plan = make_plan();
    const float zero[] = {0};
    weft_value value = FLOATS(zero);
    for (int i = 0; i < 2000; i++)
        value = add_step(plan, kernel, ARGUMENTS(value), 1);
    add_result(plan, value);
    weft_queue *queue = NULL;
    watched w = {0};
    assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    assert_ok(weft_plan_submit(plan, NO_ARGUMENTS, RESULTS(FLOATS(w.result)), queue, &w.task, &last_error));
    assert_true(run_cell(kernel, ARGUMENTS(FLOATS(zero))) == 1);
    assert_succeeds_concurrently(sees_result, &w, 1);
    assert_ok(finish(w.task));
    weft_queue_destroy(queue);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

int run_sharing_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_a_device_a_buffer_and_code),
        cmocka_unit_test(threads_share_code_while_it_is_replaced),
        cmocka_unit_test(threads_read_one_result_on_several_devices),
        cmocka_unit_test(threads_submit_to_one_queue),
        cmocka_unit_test(queues_are_made_stopped_and_destroyed_at_once),
        cmocka_unit_test(any_thread_may_wait_for_a_plan_while_its_kernel_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
