/* `console.log` in a kernel. */
#include <stdio.h>
#include <string.h>

#include "support.h"

static char logged[1 << 16];

static void keep_line(void *user, const char *line) {
    ++*(int *)user;
    size_t length = strlen(logged);
    (void)snprintf(logged + length, sizeof logged - length, "%s\n", line);
}

static weft_kernel *make_logger(const char *source, int *line_count) {
    weft_kernel *kernel = make_kernel(source);
    logged[0] = '\0';
    weft_kernel_on_log(kernel, keep_line, line_count);
    return kernel;
}

static void skip_on_gpu(void) {
    if (is_on_gl() || is_on_cuda()) {
        print_message("A GPU cannot log\n");
        skip();
    }
}

TEST(values_are_printed_with_the_place_of_their_cell) {
    skip_on_gpu();
    int count = 0;
    weft_kernel *kernel =
        make_logger("function (m, big) {"
                    "  const { x, y } = this.thread;"
                    "  if (y === 1 && x < 1) {"
                    "    console.log('m', m, 'row ' + y + ':', m[y], m[5][0], [], big[0]);"
                    "    console.log('%d%% of %s', x + 0.5, 'all', { b: x > 0, a: [null, -0] });"
                    "  }"
                    "  return x;"
                    "}",
                    &count);
    float m[] = {1, 2, 3, 4}, result[4];
    assert_ok(run(
        kernel,
        ARGUMENTS(weft_array_2d(WEFT_FLOAT32, m, 2, 2), weft_array_1d(WEFT_INT32, &(int32_t){123456789}, 1)),
        weft_array_2d(WEFT_FLOAT32, result, 2, 2)));
    assert_string_equal(logged,
                        "cell [0, 1]: m [ [ 1, 2 ], [ 3, 4 ] ] row 1: [ 3, 4 ] undefined [] 123456789\n"
                        "cell [0, 1]: 0.5% of all { a: [ null, -0 ], b: false }\n");
    assert_floats(result, 0, 1, 0, 1);
    weft_kernel_destroy(kernel);
}

TEST(only_the_first_cells_are_printed) {
    skip_on_gpu();
    static float result[100000];
    int count = 0;
    weft_kernel *kernel =
        make_logger("function () { console.log(1); console.log(2); return this.thread.x; }", &count);
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(result)));
    assert_int_equal(count, 2 * 32 + 1);
    assert_non_null(strstr(logged, "cell [31]: 2\nThe rest is not shown"));
    assert_true(result[99999] == 99999);
    weft_kernel_destroy(kernel);
}

TEST(a_run_that_fails_gives_its_log) {
    skip_on_gpu();
    int count = 0;
    float result[3];
    weft_kernel *kernel = make_logger(
        "function () { const v = [0]; console.log('at'); v[this.thread.x] = 1; return v[0]; }", &count);
    assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(result)), WEFT_ERROR_LIMIT, "outside a local array");
    assert_string_equal(logged, "cell [0]: at\ncell [1]: at\n");
    weft_kernel_destroy(kernel);
}

TEST(a_task_and_a_reduction_log_each_cell_once) {
    skip_on_gpu();
    int count = 0;
    weft_kernel *kernel =
        make_logger("function () { if (this.thread.x % 333 === 0) console.log(); return 1; }", &count);
    assert_ok(
        weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_ALL, (weft_grid){1, {1000}}, &last_error));
    weft_queue *queue = NULL;
    float total[1];
    assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    assert_ok(finish(submit(kernel, NO_ARGUMENTS, FLOATS(total), queue)));
    assert_floats(total, 1000);
    assert_int_equal(count, 4);
    assert_non_null(strstr(logged, "cell [999]: \n"));
    weft_queue_destroy(queue);
    weft_kernel_destroy(kernel);
}

TEST(a_gpu_refuses_to_log) {
    weft_kernel *kernel = make_kernel("function () { console.log(1); return 1; }");
    char *text = NULL;
    weft_array layout = weft_array_1d(WEFT_FLOAT32, NULL, 1).as.array;
    assert_fails(weft_kernel_emit(kernel, NO_ARGUMENTS, &layout, "ptx", &text, &last_error),
                 WEFT_ERROR_DEVICE, "cannot use `console.log`");
    weft_kernel_destroy(kernel);
}

int run_log_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_printed_with_the_place_of_their_cell),
        cmocka_unit_test(only_the_first_cells_are_printed),
        cmocka_unit_test(a_run_that_fails_gives_its_log),
        cmocka_unit_test(a_task_and_a_reduction_log_each_cell_once),
        cmocka_unit_test(a_gpu_refuses_to_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
