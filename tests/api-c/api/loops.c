/* Tests that an endless loop fails its launch, however the kernel is run, and leaves everything else
 * usable. */
#include <string.h>

#include "support.h"

enum { WIDTH = 300, HEIGHT = 200 };

/* This kernel is endless in the cells from `first` on, and gives 2 in the others. */
static const char SOURCE[] = "function (first) {\n"
                             "  let v = this.thread.x < first ? 2 : 0;\n"
                             "  while (v < 1) v *= Math.exp(v);\n"
                             "  return v;\n"
                             "}";

static float out[HEIGHT][WIDTH];

static void assert_blames_the_loop(weft_status status, int line) {
    assert_int_equal(status, WEFT_ERROR_LIMIT);
    assert_int_equal(last_error.line, line);
    assert_non_null(strstr(last_error.message, "loopMaxIterations"));
}

TEST(kernel_runs_again_after_it_has_failed) {
    weft_kernel *kernel = make_kernel(SOURCE);
    weft_value grid = weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT);
    for (int first = 0; first < WIDTH; first += WIDTH - 1) {
        assert_blames_the_loop(run(kernel, ARGUMENTS(weft_number(first)), grid), 3);
        assert_ok(run(kernel, ARGUMENTS(weft_number(WIDTH)), grid));
        assert_floats(&out[HEIGHT - 1][WIDTH - 1], 2);
    }
    weft_kernel_destroy(kernel);
}

TEST(buffer_that_it_was_to_fill_has_no_contents) {
    weft_kernel *kernel = make_kernel(SOURCE);
    weft_buffer *buffer = make_buffer(FLOATS(out[0]));
    assert_blames_the_loop(run(kernel, ARGUMENTS(weft_number(9)), weft_buffer_value(buffer)), 3);
    assert_fails(weft_buffer_read(buffer, out[0], sizeof out[0], &last_error), WEFT_ERROR_ARGUMENT, "failed");
    assert_ok(run(kernel, ARGUMENTS(weft_number(WIDTH)), weft_buffer_value(buffer)));
    assert_ok(weft_buffer_read(buffer, out[0], sizeof out[0], &last_error));
    weft_buffer_release(buffer);
    weft_kernel_destroy(kernel);
}

TEST(task_fails_after_its_kernel_is_gone_and_the_queue_goes_on) {
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    weft_kernel *kernel = make_kernel(SOURCE);
    weft_task *endless = submit(kernel, ARGUMENTS(weft_number(9)), FLOATS(out[0]), queue);
    weft_task *next = submit(kernel, ARGUMENTS(weft_number(WIDTH)), FLOATS(out[1]), queue);
    weft_kernel_destroy(kernel);
    weft_release_caches();
    assert_blames_the_loop(finish(endless), 3);
    assert_ok(finish(next));
    assert_floats(out[1], 2, 2);
    weft_queue_destroy(queue);
}

TEST(plan_ends_at_the_step_that_fails) {
    weft_kernel *kernel = make_kernel(SOURCE), *twice = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_plan();
    weft_value first = add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), WIDTH);
    add_result(plan, add_step(plan, twice, &first, 1, WIDTH));
    out[0][0] = -1;
    assert_blames_the_loop(run_plan(plan, ARGUMENTS(weft_number(9)), RESULTS(FLOATS(out[0]))), 3);
    assert_floats(out[0], -1);
    assert_ok(run_plan(plan, ARGUMENTS(weft_number(WIDTH)), RESULTS(FLOATS(out[0]))));
    assert_floats(out[0], 4);
    weft_plan_destroy(plan);
    weft_kernel_destroy(twice);
    weft_kernel_destroy(kernel);
}

TEST(reduction_and_scatter_fail) {
    skip_on_gl("it has no collectives");
    const weft_grid grid = {2, {WIDTH, HEIGHT, 1}};
    float total[1];
    weft_kernel *sum = make_kernel(SOURCE);
    assert_ok(weft_kernel_set_reduce(sum, WEFT_FOLD_SUM, WEFT_AXIS_ALL, grid, &last_error));
    assert_blames_the_loop(run(sum, ARGUMENTS(weft_number(WIDTH - 1)), FLOATS(total)), 3);
    assert_true(run_cell(sum, ARGUMENTS(weft_number(WIDTH))) == 2 * WIDTH * HEIGHT);
    weft_kernel_destroy(sum);

    weft_kernel *count =
        make_kernel("function (v) {\n while (v < 1) v *= Math.exp(v);\n this.scatter(0, 1); }");
    assert_ok(weft_kernel_set_scatter(count, WEFT_FOLD_SUM, grid, &last_error));
    assert_blames_the_loop(run(count, ARGUMENTS(weft_number(0)), FLOATS(total)), 2);
    assert_true(run_cell(count, ARGUMENTS(weft_number(2))) == WIDTH * HEIGHT);
    weft_kernel_destroy(count);
}

/* On the CPU the loop is precomputed once for each row, and the main stage uses its result as an index. */
TEST(loop_that_cells_share_fails) {
    const float in[] = {2, 0, 2};
    assert_blames_the_loop(run_source("function (a) { let v = a[this.thread.y % 3];\n"
                                      "  while (v < 1) v *= Math.exp(v);\n"
                                      "  return a[v & 1] * this.thread.x; }",
                                      ARGUMENTS(FLOATS(in)), weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT)),
                           2);
}

int run_loop_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_runs_again_after_it_has_failed),
        cmocka_unit_test(buffer_that_it_was_to_fill_has_no_contents),
        cmocka_unit_test(task_fails_after_its_kernel_is_gone_and_the_queue_goes_on),
        cmocka_unit_test(plan_ends_at_the_step_that_fails),
        cmocka_unit_test(reduction_and_scatter_fail),
        cmocka_unit_test(loop_that_cells_share_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
