/* Tests constants, added functions, loop limits, seeds and warnings, each of which may change between
 * runs. */
#include "support.h"

TEST(constant_may_change_value_and_kind) {
    weft_kernel *kernel = make_kernel("function () { return this.constants.n + 1; }");
    assert_ok(set_constant(kernel, "n", weft_number(2)));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 3);
    assert_ok(set_constant(kernel, "n", weft_number(0.5)));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 1.5f);
    assert_ok(set_constant(kernel, "n", weft_boolean(true)));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 2);

    float out[1] = {0};
    weft_kernel_clear_constants(kernel);
    assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "constant");
    weft_kernel_destroy(kernel);
}

TEST(array_constant_is_read_at_each_run) {
    float table[] = {1, 2};
    weft_kernel *kernel = make_kernel("function () { return this.constants.table[1]; }");
    assert_ok(set_constant(kernel, "table", FLOATS(table)));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 2);
    table[1] = 5;
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 5);
    weft_kernel_destroy(kernel);
}

TEST(text_and_records_are_copied) {
    char source[] = "function () { return twice(this.constants.ball.mass); }", function[] = "v => v * 2";
    char function_name[] = "twice", constant_name[] = "ball", field_name[] = "mass";
    weft_value mass = weft_number(3);
    weft_value ball = {.kind = WEFT_RECORD, .as.items = {1, &mass, (const char *[]){field_name}}};
    weft_kernel *kernel = make_kernel(source);
    assert_ok(weft_kernel_add_function(kernel, function_name, function, &last_error));
    assert_ok(set_constant(kernel, constant_name, ball));

    source[0] = function[0] = function_name[0] = constant_name[0] = field_name[0] = '\0';
    mass.as.number = 100;
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 6);
    weft_kernel_destroy(kernel);
}

TEST(records_and_lists_may_be_arguments) {
    const weft_value items[] = {weft_number(3), weft_number(4)};
    weft_value point = {.kind = WEFT_RECORD, .as.items = {2, items, (const char *[]){"x", "y"}}};
    weft_value list = {.kind = WEFT_LIST, .as.items = {1, &point, NULL}};
    weft_kernel *kernel = make_kernel("(point, list) => point.x * 10 + list[0].y");
    assert_true(run_cell(kernel, ARGUMENTS(point, list)) == 34);
    weft_kernel_destroy(kernel);
}

TEST(later_function_of_a_name_wins) {
    weft_kernel *kernel = make_kernel("function () { return pick(); }");
    assert_ok(weft_kernel_add_function(kernel, NULL, "function pick() { return 1; }", &last_error));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 1);
    assert_ok(weft_kernel_add_function(kernel, "pick", "function other() { return 2; }", &last_error));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 2);
    weft_kernel_destroy(kernel);
}

TEST(loop_limit_changes_between_runs) {
    weft_kernel *kernel = make_kernel(ENDLESS_SOURCE);
    const uint32_t limits[] = {5, 2000, 1000, 1001, 7};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        weft_kernel_set_loop_limit(kernel, limits[i]);
        assert_int_equal(run_cell(kernel, NO_ARGUMENTS), limits[i]);
    }
    float out[1];
    weft_kernel_set_loop_limit(kernel, 0);
    assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_LIMIT, "loopMaxIterations");
    weft_kernel_destroy(kernel);
}

TEST(cpu_mode_caps_fewer_loops) {
    weft_kernel *kernel =
        make_kernel("function () { let n = 0; for (let i = -10; i < 10; i++) n++; return n; }");
    weft_kernel_set_loop_limit(kernel, 5);
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 5);
    weft_kernel_set_flags(kernel, WEFT_LIKE_CPU_MODE);
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 20);
    weft_kernel_destroy(kernel);
}

TEST(each_kernel_gets_a_warning_once) {
    /* The compiler finds the warning, but the second kernel of a source is not compiled again. */
    for (int i = 0; i < 2; i++) {
        int count = 0;
        float out[131] = {0};
        weft_kernel *kernel = make_kernel(WARNING_SOURCE);
        weft_kernel_on_warning(kernel, count_warning, &count);
        for (size_t width = COUNT_OF(out) - 1; width <= COUNT_OF(out); width++) {
            assert_ok(run(kernel, NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT32, out, width)));
            assert_int_equal(count, 1);
        }
        weft_kernel_destroy(kernel);
    }
}

enum { DRAW_COUNT = 4096 };
static const char RANDOM_SOURCE[] = "() => Math.random()";

static int count_equal(const float *first, const float *second) {
    int count = 0;
    for (int i = 0; i < DRAW_COUNT; i++)
        count += first[i] == second[i];
    return count;
}

TEST(seed_restarts_the_stream) {
    float first[DRAW_COUNT] = {0}, second[DRAW_COUNT] = {0};
    weft_kernel *kernel = make_kernel(RANDOM_SOURCE);
    weft_kernel_set_seed(kernel, 1);
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(first)));
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(second)));
    assert_in_range(count_equal(first, second), 0, 2);

    weft_kernel_set_seed(kernel, 1);
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(second)));
    assert_int_equal(count_equal(first, second), DRAW_COUNT);

    weft_kernel_set_seed(kernel, 1 + (UINT64_C(1) << 32));
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(second)));
    assert_in_range(count_equal(first, second), 0, 2);
    weft_kernel_destroy(kernel);
}

TEST(unseeded_kernels_have_their_own_streams) {
    float first[DRAW_COUNT] = {0}, second[DRAW_COUNT] = {0};
    assert_ok(run_source(RANDOM_SOURCE, NO_ARGUMENTS, FLOATS(first)));
    assert_ok(run_source(RANDOM_SOURCE, NO_ARGUMENTS, FLOATS(second)));
    assert_in_range(count_equal(first, second), 0, 2);
}

TEST(random_numbers_spread_evenly) {
    enum { BIN_COUNT = 16, MEAN = DRAW_COUNT / BIN_COUNT, SLACK = 80 /* five standard deviations */ };
    float draws[DRAW_COUNT] = {0};
    int bins[BIN_COUNT] = {0};
    weft_kernel *kernel = make_kernel(RANDOM_SOURCE);
    weft_kernel_set_seed(kernel, 2);
    assert_ok(run(kernel, NO_ARGUMENTS, weft_array_3d(WEFT_FLOAT32, draws, 4, 32, DRAW_COUNT / 128)));
    for (int i = 0; i < DRAW_COUNT; i++) {
        assert_true(draws[i] >= 0 && draws[i] < 1);
        bins[(int)(draws[i] * BIN_COUNT)]++;
    }
    for (int i = 0; i < BIN_COUNT; i++)
        assert_in_range(bins[i], MEAN - SLACK, MEAN + SLACK);
    weft_kernel_destroy(kernel);
}

TEST(constants_stay_right_as_the_arguments_before_them_change) {
    weft_kernel *kernel = make_kernel("function () { return this.constants.n + this.constants.grid[2]; }");
    const float with_gaps[] = {1, 2, -1, 3, 4};
    weft_value grid = weft_array_2d(WEFT_FLOAT32, with_gaps, 2, 2);
    grid.as.array.row_stride = 3;
    assert_ok(set_constant(kernel, "n", weft_number(10)));
    for (int has_gaps = 0; has_gaps < 2; has_gaps++) {
        assert_ok(
            set_constant(kernel, "grid", has_gaps ? grid : weft_array_1d(WEFT_FLOAT32, with_gaps + 1, 3)));
        for (int i = 0; i < 6; i++) {
            weft_value arguments[] = {weft_number(i), FLOATS(with_gaps)};
            float out = run_cell(kernel, arguments, (size_t)i / 2);
            assert_floats(&out, 13);
        }
    }
    weft_kernel_destroy(kernel);
}

int run_setting_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_stay_right_as_the_arguments_before_them_change),
        cmocka_unit_test(constant_may_change_value_and_kind),
        cmocka_unit_test(array_constant_is_read_at_each_run),
        cmocka_unit_test(text_and_records_are_copied),
        cmocka_unit_test(records_and_lists_may_be_arguments),
        cmocka_unit_test(later_function_of_a_name_wins),
        cmocka_unit_test(loop_limit_changes_between_runs),
        cmocka_unit_test(cpu_mode_caps_fewer_loops),
        cmocka_unit_test(each_kernel_gets_a_warning_once),
        cmocka_unit_test(seed_restarts_the_stream),
        cmocka_unit_test(unseeded_kernels_have_their_own_streams),
        cmocka_unit_test(random_numbers_spread_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
