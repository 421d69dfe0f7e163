/* Tests queues and tasks: their order, what they keep alive, and stopping them. */
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

/* Each test has a queue that starts nothing until the test opens it, because the completion handler of an
 * earlier task waits at this gate. */
static weft_queue *queue;
static sem_t gate;
static int tasks_done;

static void pass_gate(void *user) {
    sem_wait(user);
    tasks_done++;
    sem_post(user);
}

static void open_queue(void) {
    sem_post(&gate);
}

static int hold_queue(__attribute__((unused)) void **state) {
    sem_init(&gate, 0, 0);
    tasks_done = 0;
    weft_plan *empty = make_plan();
    weft_task *task = NULL;
    assert_ok(weft_queue_create(pass_gate, &gate, &queue, &last_error));
    assert_ok(weft_plan_submit(empty, NULL, 0, NULL, 0, queue, &task, &last_error));
    assert_ok(finish(task));
    weft_plan_destroy(empty);
    return 0;
}

static int end_queue(__attribute__((unused)) void **state) {
    open_queue();
    weft_queue_destroy(queue);
    return sem_destroy(&gate);
}

static weft_task *submit_plan(weft_plan *plan, weft_value input, weft_value result) {
    weft_task *task = NULL;
    assert_ok(weft_plan_submit(plan, &input, 1, &result, 1, queue, &task, &last_error));
    return task;
}

static weft_status read_floats(weft_value buffer, float *out, size_t count) {
    return weft_buffer_read(buffer.as.buffer, out, count * sizeof *out, &last_error);
}

static weft_value make_pair(float first, float second) {
    return weft_buffer_value(make_buffer(weft_array_1d(WEFT_FLOAT32, (float[]){first, second}, 2)));
}

TEST(task_needs_nothing_that_it_was_made_from) {
    weft_kernel *kernel =
        make_kernel("function (a, b) { const x = this.thread.x; return a[x] + b[x] + this.constants.c[x]; }");
    float padded[] = {1, -1, 2}, table[] = {100, 200}, out[2] = {0};
    weft_value rows = weft_array_2d(WEFT_FLOAT32, padded, 1, 2), buffer = make_pair(10, 20);
    rows.as.array.row_stride = 2;
    assert_ok(set_constant(kernel, "c", FLOATS(table)));
    weft_task *task = submit(kernel, ARGUMENTS(rows, buffer), FLOATS(out), queue);
    assert_true(weft_buffer_is_shared(buffer.as.buffer));
    memset(padded, 0, sizeof padded);
    memset(table, 0, sizeof table);
    weft_buffer_release(buffer.as.buffer);
    weft_kernel_destroy(kernel);
    weft_release_caches();
    assert_false(weft_task_is_done(task));
    assert_floats(out, 0, 0);

    open_queue();
    weft_task_wait(task);
    assert_true(weft_task_is_done(task));
    assert_floats(out, 111, 222);
    assert_ok(finish(task));
}

TEST(plan_task_needs_neither_the_plan_nor_its_inputs) {
    weft_kernel *kernel = make_kernel("function (a, b) { return a[this.thread.x] * b[this.thread.x]; }");
    float in[] = {2, 3}, out[2] = {0};
    weft_plan *plan = make_plan();
    weft_value product = add_step(plan, kernel, ARGUMENTS(weft_plan_input(0), FLOATS(in)), 2);
    add_result(plan, add_step(plan, kernel, ARGUMENTS(product, weft_plan_input(0)), 2));
    weft_value unread = make_pair(0, 0);
    weft_task *first = submit_plan(plan, FLOATS(in), FLOATS(out));
    in[0] = in[1] = 0;
    weft_task *second = submit_plan(plan, FLOATS(in), unread);
    weft_buffer_release(unread.as.buffer);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
    weft_release_caches();
    open_queue();
    assert_ok(finish(second));
    assert_ok(finish(first));
    assert_floats(out, 8, 27);
}

TEST(tasks_run_in_order_and_outlive_their_queue) {
    enum { TASK_COUNT = 6 };
    weft_kernel *kernel = make_kernel("function (a, digit) { return a[1 - this.thread.x] * 10 + digit; }");
    weft_value buffers[] = {make_pair(0, 1), make_pair(0, 0)};
    weft_task *tasks[TASK_COUNT];
    for (int i = 0; i < TASK_COUNT; i++)
        tasks[i] = submit(kernel, ARGUMENTS(buffers[i % 2], weft_number(i + 1)), buffers[1 - i % 2], queue);
    open_queue();
    weft_queue_destroy(queue);
    queue = NULL;
    assert_int_equal(tasks_done, 1 + TASK_COUNT);
    for (int i = TASK_COUNT - 1; i >= 0; i--) {
        assert_true(weft_task_is_done(tasks[i]));
        assert_ok(finish(tasks[i]));
    }
    float out[2] = {0};
    assert_ok(read_floats(buffers[0], out, 2));
    assert_floats(out, 123456, 1123456);
    for (int i = 0; i < 2; i++) {
        assert_false(weft_buffer_is_shared(buffers[i].as.buffer));
        weft_buffer_release(buffers[i].as.buffer);
    }
    weft_kernel_destroy(kernel);
}

TEST(task_gives_mapped_results) {
    weft_kernel *kernel = make_kernel("function () { return -f(this.thread.x); }");
    assert_ok(weft_kernel_define(kernel, &(weft_definition){"f", "x => x + 1", WEFT_FUNCTION_MAPPED, 0},
                                 &last_error));
    float own[2] = {0}, mapped[2] = {0};
    weft_task *task = NULL;
    assert_ok(weft_kernel_submit(kernel, NO_ARGUMENTS, RESULTS(FLOATS(own), FLOATS(mapped)), queue, &task,
                                 &last_error));
    weft_kernel_clear_functions(kernel);
    open_queue();
    assert_ok(finish(task));
    assert_floats(own, -1, -2);
    assert_floats(mapped, 1, 2);
    weft_kernel_destroy(kernel);
}

TEST(stopped_task_spoils_all_that_depends_on_it_and_no_more) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_value source = make_pair(1, 2), first = make_pair(0, 0), second = make_pair(0, 0);
    float out[2] = {0};
    weft_plan *plan = make_plan();
    add_result(plan, add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), 2));
    weft_task *stopped = submit(kernel, &source, 1, first, queue);
    weft_task *dependent = submit_plan(plan, first, second);
    weft_task *independent = submit(kernel, &source, 1, FLOATS(out), queue);
    weft_task_stop(stopped);
    open_queue();
    assert_fails(finish(stopped), WEFT_ERROR_STOPPED, "stopped");
    assert_fails(finish(dependent), WEFT_ERROR_ARGUMENT, "no contents");
    assert_ok(finish(independent));

    assert_fails(read_floats(first, out, 2), WEFT_ERROR_ARGUMENT, "no contents");
    assert_fails(read_floats(second, out, 2), WEFT_ERROR_ARGUMENT, "no contents");
    assert_fails(run(kernel, &second, 1, FLOATS(out)), WEFT_ERROR_ARGUMENT, "no contents");
    assert_fails(run_plan(plan, &second, 1, RESULTS(FLOATS(out))), WEFT_ERROR_ARGUMENT, "no contents");
    assert_floats(out, 2, 4);

    assert_ok(run(kernel, &source, 1, first));
    assert_ok(finish(submit_plan(plan, first, second)));
    assert_ok(read_floats(second, out, 2));
    assert_floats(out, 4, 8);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
    weft_buffer_release(source.as.buffer);
    weft_buffer_release(first.as.buffer);
    weft_buffer_release(second.as.buffer);
}

/* If it were not stopped, this task would take minutes at the least. */
TEST(running_task_stops_before_its_last_cell) {
    enum { CELL_COUNT = 1 << 24 };
    skip_on_gl("a result shows only when it is whole; gl_test stops a task between bands");
    if (is_on_cuda()) {
        print_message("Not for CUDA: a launch cannot be stopped\n");
        skip();
    }
    weft_kernel *kernel = make_kernel("function () { let v = this.thread.x; "
                                      "for (let i = 0; i < 100000; i++) v = Math.sqrt(v + i); return v; }");
    float *out = calloc(CELL_COUNT, sizeof *out);
    assert_non_null(out);
    weft_task *task = submit(kernel, NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT32, out, CELL_COUNT), queue);
    open_queue();
    while (*(volatile float *)out == 0)
        sched_yield();
    weft_task_stop(task);
    assert_fails(finish(task), WEFT_ERROR_STOPPED, "stopped");
    assert_true(out[CELL_COUNT - 1] == 0);
    free(out);
    weft_kernel_destroy(kernel);
}

TEST(stopping_a_task_that_is_done_changes_nothing) {
    weft_kernel *kernel = make_kernel("() => 3");
    float out[1] = {0};
    weft_task *task = submit(kernel, NO_ARGUMENTS, FLOATS(out), queue);
    open_queue();
    weft_task_wait(task);
    weft_task_stop(task);
    assert_int_equal(weft_task_finish(task, NULL), WEFT_OK);
    assert_floats(out, 3);
    weft_kernel_destroy(kernel);
}

TEST(task_draws_its_random_numbers_when_it_is_submitted) {
    float direct[2][4] = {0}, mixed[2][4] = {0};
    weft_kernel *kernel = make_kernel("() => Math.random()");
    weft_kernel_set_seed(kernel, 4);
    for (int i = 0; i < 2; i++)
        assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(direct[i])));
    weft_kernel_set_seed(kernel, 4);
    weft_task *task = submit(kernel, NO_ARGUMENTS, FLOATS(mixed[0]), queue);
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(mixed[1])));
    weft_kernel_set_seed(kernel, 5);
    open_queue();
    assert_ok(finish(task));
    assert_memory_equal(mixed, direct, sizeof direct);
    weft_kernel_destroy(kernel);
}

TEST(warning_comes_once_when_a_task_is_finished) {
    int warnings = 0;
    float out[1] = {0};
    weft_kernel *kernel = make_kernel(WARNING_SOURCE);
    weft_kernel_on_warning(kernel, count_warning, &warnings);
    weft_task *first = submit(kernel, NO_ARGUMENTS, FLOATS(out), queue);
    weft_task *second = submit(kernel, NO_ARGUMENTS, FLOATS(out), queue);
    weft_kernel_destroy(kernel);
    weft_release_caches();
    open_queue();
    weft_task_wait(second);
    assert_int_equal(warnings, 0);
    assert_ok(finish(first));
    assert_int_equal(warnings, 1);
    assert_ok(finish(second));
    assert_int_equal(warnings, 1);
}

TEST(bad_submission_fails_at_once) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_value buffer = make_pair(1, 2), number = weft_number(1);
    weft_plan *plan = make_plan();
    add_result(plan, add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), 2));
    weft_task *task = NULL;
    weft_error *error = &last_error;
    assert_fails(weft_queue_create(NULL, NULL, NULL, error), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(finish(NULL), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_kernel_submit(NULL, NULL, 0, &buffer, 1, queue, &task, error), WEFT_ERROR_ARGUMENT,
                 "NULL");
    assert_fails(weft_kernel_submit(kernel, NULL, 0, &buffer, 1, NULL, &task, error), WEFT_ERROR_ARGUMENT,
                 "NULL");
    assert_fails(weft_kernel_submit(kernel, NULL, 0, &buffer, 1, queue, NULL, error), WEFT_ERROR_ARGUMENT,
                 "NULL");
    assert_fails(weft_kernel_submit(kernel, &buffer, 1, &buffer, 1, queue, &task, error), WEFT_ERROR_ARGUMENT,
                 "overlaps");
    assert_fails(weft_kernel_submit(kernel, &number, 1, &buffer, 1, queue, &task, error), WEFT_ERROR_SOURCE,
                 "number");
    assert_fails(weft_plan_submit(NULL, NULL, 0, &buffer, 1, queue, &task, error), WEFT_ERROR_ARGUMENT,
                 "NULL");
    assert_fails(weft_plan_submit(plan, &number, 1, &buffer, 1, NULL, &task, error), WEFT_ERROR_ARGUMENT,
                 "NULL");
    assert_fails(weft_plan_submit(plan, &buffer, 1, &buffer, 1, queue, &task, error), WEFT_ERROR_ARGUMENT,
                 "overlaps");
    assert_fails(weft_plan_submit(plan, &number, 1, &buffer, 1, queue, &task, error), WEFT_ERROR_SOURCE,
                 "number");
    assert_null(task);
    assert_false(weft_buffer_is_shared(buffer.as.buffer));
    float out[2] = {0};
    assert_ok(read_floats(buffer, out, 2));
    weft_buffer_release(buffer.as.buffer);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

#define WITH_QUEUE(test) cmocka_unit_test_setup_teardown(test, hold_queue, end_queue)

int run_task_tests(void) {
    const struct CMUnitTest tests[] = {
        WITH_QUEUE(task_needs_nothing_that_it_was_made_from),
        WITH_QUEUE(plan_task_needs_neither_the_plan_nor_its_inputs),
        WITH_QUEUE(tasks_run_in_order_and_outlive_their_queue),
        WITH_QUEUE(task_gives_mapped_results),
        WITH_QUEUE(stopped_task_spoils_all_that_depends_on_it_and_no_more),
        WITH_QUEUE(running_task_stops_before_its_last_cell),
        WITH_QUEUE(stopping_a_task_that_is_done_changes_nothing),
        WITH_QUEUE(task_draws_its_random_numbers_when_it_is_submitted),
        WITH_QUEUE(warning_comes_once_when_a_task_is_finished),
        WITH_QUEUE(bad_submission_fails_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
