/* Tests which GL device a name opens, and which kernels the device `gpu` gives to it. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "groups.h"

static const char WIDE_SOURCE[] = "function (a) { return (a[0] * 1000003 + this.thread.x) % 1000; }";

static void assert_doubles_on(weft_kernel *kernel, const char *name, const char *reason) {
    const float half[] = {21};
    assert_true(run_cell(kernel, ARGUMENTS(FLOATS(half))) == 42);
    assert_placed(kernel, name, reason);
}

static void assert_new_kernel_doubles_on(const char *name, const char *reason) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_doubles_on(kernel, name, reason);
    weft_kernel_destroy(kernel);
}

static weft_kernel *make_glsl_kernel(void) {
    static const weft_definition twice = {"twice", "float twice(float v) { return 2.0 * v; }",
                                          WEFT_FUNCTION_GLSL, 0};
    weft_kernel *kernel = make_kernel("function (a) { return twice(a[0]); }");
    assert_ok(weft_kernel_define(kernel, &twice, &last_error));
    return kernel;
}

TEST(devices_are_listed_best_first) {
    static const char *const names[] = {"cuda", "gl", "gl:1", "gl:2", "cpu", "interpreter"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(weft_device_listed(i), names[i]);
    assert_null(weft_device_listed(COUNT_OF(names)));
    assert_int_equal(tries_to_open(), 0);
}

TEST(each_device_opens_by_its_number) {
    weft_device *best = NULL, *first = NULL;
    assert_ok(weft_device_open("gl", &best, &last_error));
    assert_ok(weft_device_open("gl:0", &first, &last_error));
    assert_ptr_equal(best, first);
    use_device("gl:1");
    assert_new_kernel_doubles_on("gl:1", NULL);
    assert_fails(weft_device_open("gl:3", &first, &last_error), WEFT_ERROR_DEVICE, "`gl:2`");
    assert_fails(weft_device_open("gl:", &first, &last_error), WEFT_ERROR_DEVICE, "no device");
    assert_fails(weft_device_open("gl:-1", &first, &last_error), WEFT_ERROR_DEVICE, "no device");
}

TEST(gpu_comes_first_but_not_for_double_precision) {
    use_device("gpu");
    assert_string_equal(weft_device_name(device), "gl");
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_doubles_on(kernel, "gl", NULL);
    weft_kernel_set_precision(kernel, WEFT_PRECISION_DOUBLE);
    assert_doubles_on(kernel, "cpu", "float64");
    weft_kernel_set_precision(kernel, WEFT_PRECISION_SINGLE);
    assert_doubles_on(kernel, "gl", NULL);
    weft_kernel_destroy(kernel);
}

static void check_wide_numbers(const char *asked, const char *name, const char *reason, int due_warnings) {
    const int32_t large[] = {2000000011};
    int warnings = 0;
    use_device(asked);
    weft_kernel *kernel = make_kernel(WIDE_SOURCE);
    weft_kernel_on_warning(kernel, count_warning, &warnings);
    assert_true(run_cell(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, large, 1))) == 33);
    assert_placed(kernel, name, reason);
    assert_int_equal(warnings, due_warnings);
    weft_kernel_destroy(kernel);
}

TEST(wide_numbers_go_to_the_cpu_unless_gl_is_named) {
    check_wide_numbers("gpu", "cpu", "32 bits", 0);
    check_wide_numbers("gl", "gl", NULL, 1);
}

static void check_exact_on_cpu(const char *source, float whole, float expected) {
    float data[] = {whole, whole - 1, whole + 1};
    weft_value plain = FLOATS(data);
    plain.as.array.flags |= WEFT_ARRAY_WHOLES(14);
    weft_kernel *kernel = make_kernel(source);
    assert_true(run_cell(kernel, &plain, 1) == expected);
    assert_placed(kernel, "cpu", "32 bits");
    weft_kernel_destroy(kernel);
}

TEST(whole_arithmetic_that_float32_would_round_leaves_the_gpu) {
    use_device("gpu");
    check_exact_on_cpu("a => a[0] * a[0] * a[0] - a[1] * a[2] * a[0]", 10000, 10000);
    check_exact_on_cpu("a => Math.floor(Math.sqrt(a[0] * a[0] - 1))", 10000, 9999);
    check_exact_on_cpu("a => Math.floor(a[0] / 100 * 100)", 29, 28);
}

TEST(whole_arithmetic_within_32_bits_is_exact_on_the_gpu) {
    float data[] = {10000, 9999, 10001};
    weft_value plain = FLOATS(data);
    plain.as.array.flags |= WEFT_ARRAY_WHOLES(14);
    use_device("gpu");
    weft_kernel *kernel = make_kernel("a => a[0] * a[0] - a[1] * a[2]");
    assert_true(run_cell(kernel, &plain, 1) == 1);
    assert_placed(kernel, "gl", NULL);
    weft_kernel_destroy(kernel);
}

TEST(a_few_wide_integers_are_exact_on_the_gpu) {
    int32_t data[] = {2000000011, 2000000010, 2000000012};
    use_device("gpu");
    weft_kernel *kernel = make_kernel("a => ((a[0] >> 12) * a[0] - (a[1] >> 12) * a[1]) | 0");
    assert_true(run_cell(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, data, 3))) == 488281);
    assert_placed(kernel, "gl", NULL);
    weft_kernel_destroy(kernel);
}

TEST(fault_in_the_source_is_no_reason_to_move_on) {
    float out[1];
    use_device("gpu");
    assert_fails(run_source("() => missing", NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "missing");
}

TEST(buffers_cross_between_gl_devices) {
    static const char *const route[] = {"gl", "gl:1", "gl:1", "gl", "gl:1", "gl:2", "gl", "gl:1"};
    assert_sums_along(route, COUNT_OF(route));
}

TEST(child_of_a_fork_has_only_the_cpu) {
    use_device("gpu");
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_doubles_on(kernel, "gl", NULL);
    pid_t child = fork();
    if (child == 0) {
        float in[] = {21}, out[] = {0};
        bool has_run = run(kernel, ARGUMENTS(FLOATS(in)), FLOATS(out)) == WEFT_OK && out[0] == 42;
        _exit(has_run && strstr(weft_kernel_fallback_reason(kernel), "forked") ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_doubles_on(kernel, "gl", NULL);
    weft_kernel_destroy(kernel);
}

TEST(automatic_device_moves_on_after_a_loss) {
    float pair[] = {1, 2}, out[2] = {0};
    use_device("gpu");
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE), *glsl = make_glsl_kernel();
    weft_value given = weft_buffer_value(make_buffer(FLOATS(pair)));
    weft_value computed = weft_buffer_value(make_buffer(FLOATS(pair)));
    assert_ok(run(kernel, &given, 1, computed));
    inject_failure(LOSS_BY_STATUS, 1);
    assert_ok(run(kernel, &given, 1, FLOATS(out)));
    assert_floats(out, 2, 4);
    assert_true(end_failure());

    assert_ok(run(kernel, &given, 1, FLOATS(out)));
    assert_floats(out, 2, 4);
    assert_placed(kernel, "cpu", "lost");
    assert_ok(weft_device_wait(device, &last_error));
    assert_fails(run(kernel, &computed, 1, FLOATS(out)), WEFT_ERROR_DEVICE, "lost");
    assert_fails(run(glsl, &given, 1, FLOATS(out)), WEFT_ERROR_DEVICE, "lost");
    assert_ok(run(kernel, &given, 1, computed));
    assert_ok(run(kernel, &computed, 1, FLOATS(out)));
    assert_floats(out, 4, 8);
    weft_buffer_release(given.as.buffer);
    weft_buffer_release(computed.as.buffer);
    weft_kernel_destroy(kernel);
    weft_kernel_destroy(glsl);
    use_device("gl:1");
    assert_new_kernel_doubles_on("gl:1", NULL);
}

int run_gpu_choice_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_are_listed_best_first),
        cmocka_unit_test(each_device_opens_by_its_number),
        cmocka_unit_test(gpu_comes_first_but_not_for_double_precision),
        cmocka_unit_test(wide_numbers_go_to_the_cpu_unless_gl_is_named),
        cmocka_unit_test(whole_arithmetic_that_float32_would_round_leaves_the_gpu),
        cmocka_unit_test(whole_arithmetic_within_32_bits_is_exact_on_the_gpu),
        cmocka_unit_test(a_few_wide_integers_are_exact_on_the_gpu),
        cmocka_unit_test(fault_in_the_source_is_no_reason_to_move_on),
        cmocka_unit_test(buffers_cross_between_gl_devices),
        cmocka_unit_test(child_of_a_fork_has_only_the_cpu),
        cmocka_unit_test(automatic_device_moves_on_after_a_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

TEST(broken_and_emulated_devices_are_passed_over_once) {
    use_device("gl");
    assert_new_kernel_doubles_on("gl:2", NULL);
    use_device("gl");
    use_device("gpu");
    assert_new_kernel_doubles_on("gl:2", NULL);
    assert_int_equal(tries_to_open(), 3);
    weft_device *broken = NULL;
    assert_fails(weft_device_open("gl:0", &broken, &last_error), WEFT_ERROR_DEVICE, "failed to start");
}

int run_poor_choice_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(broken_and_emulated_devices_are_passed_over_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

TEST(software_is_opened_only_for_glsl) {
    use_device("gpu");
    assert_new_kernel_doubles_on("cpu", "software");
    assert_int_equal(tries_to_open(), 0);
    weft_kernel *kernel = make_glsl_kernel();
    assert_doubles_on(kernel, "gl", "software");
    weft_kernel_destroy(kernel);
}

int run_software_choice_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(software_is_opened_only_for_glsl)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

TEST(missing_driver_is_reported) {
    float in[] = {1}, out[1];
    weft_device *missing = NULL;
    assert_string_equal(weft_device_listed(1), "gl");
    assert_fails(weft_device_open("gl", &missing, &last_error), WEFT_ERROR_DEVICE, "no driver");
    use_device("gpu");
    assert_new_kernel_doubles_on("cpu", "no driver");
    weft_kernel *kernel = make_glsl_kernel();
    assert_fails(run(kernel, ARGUMENTS(FLOATS(in)), FLOATS(out)), WEFT_ERROR_DEVICE, "no driver");
    weft_kernel_destroy(kernel);
}

int run_no_choice_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(missing_driver_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
