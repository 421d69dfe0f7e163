/* Tests the functions that a caller adds to a kernel, and kernel maps, whose functions give further
 * results. */
#include <stdio.h>

#include "support.h"

static weft_status define(weft_kernel *kernel, weft_definition function) {
    return weft_kernel_define(kernel, &function, &last_error);
}

static weft_status map(weft_kernel *kernel, const char *name, const char *source) {
    return define(kernel, (weft_definition){name, source, WEFT_FUNCTION_MAPPED, 0});
}

static weft_status run_map(weft_kernel *kernel, const weft_value *results, size_t count) {
    return weft_kernel_run_map(kernel, NO_ARGUMENTS, results, count, &last_error);
}

/* Returns a kernel map whose results are 2x + 1, [x, -x] and 2x. */
static weft_kernel *make_map(void) {
    weft_kernel *kernel =
        make_kernel("function () { const v = twice(this.thread.x); pair(v / 2); return next(v); }");
    assert_ok(map(kernel, "pair", "v => [v, -v]"));
    assert_ok(weft_kernel_add_function(kernel, "next", "v => v + 1", &last_error));
    assert_ok(map(kernel, NULL, "function twice(v) { return 2 * v; }"));
    return kernel;
}

static weft_value pairs_at(float *data, size_t width) {
    weft_value pairs = weft_array_1d(WEFT_FLOAT32, data, width);
    pairs.as.array.components = 2;
    return pairs;
}

TEST(definitions_of_one_text_truncate_as_each_says) {
    static const struct {
        unsigned flags, integer_parameters;
        float expected;
    } ways[] = {
        {0, 0, -4.375f}, {0, 1, -3.5f}, {0, 2, -2.5f}, {0, 3, -2}, {WEFT_FUNCTION_RETURNS_INTEGER, 0, -4}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        weft_kernel *kernel = make_kernel("(a, b) => times(a, b)");
        assert_ok(define(kernel, (weft_definition){"times", "(a, b) => a * b", ways[i].flags,
                                                   ways[i].integer_parameters}));
        assert_true(run_cell(kernel, ARGUMENTS(weft_number(2.5), weft_number(-1.75))) == ways[i].expected);
        weft_kernel_destroy(kernel);
    }
}

TEST(glsl_function_is_refused_only_if_it_is_called) {
    skip_on_gl("it runs GLSL");
    weft_definition glsl = {"half", "float half(float v) { return v / 2.0; }", WEFT_FUNCTION_GLSL, 0};
    weft_kernel *ignorer = make_kernel("() => 3"), *caller = make_kernel("() => half(3)");
    assert_ok(define(ignorer, glsl));
    assert_ok(define(caller, glsl));
    float out[1] = {0};
    assert_true(run_cell(ignorer, NO_ARGUMENTS) == 3);
    assert_fails(run(caller, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_DEVICE, "`half`, which is GLSL");
    weft_kernel_destroy(ignorer);
    weft_kernel_destroy(caller);
}

TEST(bad_definition_leaves_the_kernel_as_it_was) {
    weft_kernel *kernel = make_kernel("() => 3");
    assert_fails(weft_kernel_define(kernel, NULL, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(map(NULL, "f", "v => v"), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(map(kernel, "f", NULL), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(map(kernel, NULL, "v => v"), WEFT_ERROR_ARGUMENT, "no name");
    assert_fails(define(kernel, (weft_definition){"f", "v => v", 1024, 0}), WEFT_ERROR_ARGUMENT, "flags");
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 3);
    weft_kernel_destroy(kernel);
}

TEST(results_come_in_the_order_of_adding) {
    enum { WIDTH = 133 };
    float own[WIDTH] = {0}, pairs[WIDTH][2] = {0}, twice[WIDTH] = {0};
    weft_kernel *kernel = make_map();
    weft_buffer *buffer = make_buffer(FLOATS(twice));
    assert_ok(run_map(kernel, RESULTS(FLOATS(own), pairs_at(pairs[0], WIDTH), weft_buffer_value(buffer))));
    assert_ok(weft_buffer_read(buffer, twice, sizeof twice, &last_error));
    for (int x = 0; x < WIDTH; x++)
        assert_true(own[x] == 2 * x + 1 && pairs[x][0] == x && pairs[x][1] == -x && twice[x] == 2 * x);
    weft_buffer_release(buffer);
    weft_kernel_destroy(kernel);
}

TEST(mapped_result_is_the_last_return_or_zero) {
    weft_kernel *kernel =
        make_kernel("function () { for (let i = 0; i < this.thread.x; i++) f(i); return 1; }");
    assert_ok(map(kernel, "f", "i => i + 10"));
    float own[3] = {0}, last[] = {7, 7, 7};
    assert_ok(run_map(kernel, RESULTS(FLOATS(own), FLOATS(last))));
    assert_floats(last, 0, 10, 11);
    weft_kernel_destroy(kernel);
}

TEST(only_the_first_result_may_have_gaps) {
    weft_kernel *kernel =
        make_kernel("function () { return -f(this.thread.x + 2 * this.thread.y + 4 * this.thread.z); }");
    assert_ok(map(kernel, "f", "v => v + 1"));
    float own[12] = {0}, mapped[12] = {0};
    weft_value results[] = {weft_array_3d(WEFT_FLOAT32, own, 2, 2, 2),
                            weft_array_3d(WEFT_FLOAT32, mapped, 2, 2, 2)};
    results[0].as.array.row_stride = 3;
    results[0].as.array.plane_stride = 7;
    assert_ok(run_map(kernel, results, 2));
    assert_floats(own, -1, -2, 0, -3, -4, 0, 0, -5, -6, 0, -7, -8);
    assert_floats(mapped, 1, 2, 3, 4, 5, 6, 7, 8, 0);
    results[1].as.array.row_stride = 3;
    assert_fails(run_map(kernel, results, 2), WEFT_ERROR_ARGUMENT, "no gaps");
    weft_kernel_destroy(kernel);
}

TEST(prepare_describes_every_result) {
    weft_kernel *kernel = make_map();
    weft_array layouts[3] = {weft_array_2d(WEFT_FLOAT64, NULL, 5, 2).as.array};
    assert_fails(weft_kernel_prepare_map(kernel, NO_ARGUMENTS, layouts, 2, &last_error), WEFT_ERROR_ARGUMENT,
                 "3 results");
    assert_fails(weft_kernel_prepare_map(kernel, NO_ARGUMENTS, layouts, 0, &last_error), WEFT_ERROR_ARGUMENT,
                 "output");
    assert_int_equal(layouts[0].components + layouts[1].components, 0);
    assert_ok(weft_kernel_prepare_map(kernel, NO_ARGUMENTS, layouts, 3, &last_error));

    weft_value results[3];
    for (int i = 0; i < 3; i++) {
        results[i] = weft_buffer_value(NULL);
        assert_ok(weft_buffer_allocate(device, &layouts[i], &results[i].as.buffer, &last_error));
        assert_int_equal(weft_buffer_bytes(results[i].as.buffer), (i == 1 ? 20 : 10) * sizeof(double));
    }
    uint64_t before = weft_compile_count();
    assert_ok(run_map(kernel, results, 3));
    assert_int_equal(weft_compile_count(), before);
    for (int i = 0; i < 3; i++)
        weft_buffer_release(results[i].as.buffer);
    weft_kernel_destroy(kernel);
}

TEST(results_that_do_not_fit_are_refused) {
    float own[2] = {0}, pairs[4] = {0}, twice[2] = {0};
    double wide[2];
    weft_value first = FLOATS(own), second = pairs_at(pairs, 2);
    weft_kernel *kernel = make_map();
    assert_fails(run(kernel, NO_ARGUMENTS, first), WEFT_ERROR_ARGUMENT, "3 results, but the call is for 1");
    assert_fails(run_map(kernel, NULL, 3), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(run_map(kernel, &first, 0), WEFT_ERROR_ARGUMENT, "1 to 64");
    assert_fails(run_map(kernel, RESULTS(first, second, weft_number(0))), WEFT_ERROR_ARGUMENT,
                 "array or a buffer");
    assert_fails(run_map(kernel, RESULTS(first, FLOATS(twice), second)), WEFT_ERROR_ARGUMENT,
                 "mapped function returns 2");
    assert_fails(run_map(kernel, RESULTS(first, pairs_at(pairs, 1), FLOATS(twice))), WEFT_ERROR_ARGUMENT,
                 "Result 2");
    assert_fails(run_map(kernel, RESULTS(first, second, weft_array_1d(WEFT_FLOAT64, wide, 2))),
                 WEFT_ERROR_ARGUMENT, "Result 3");
    assert_fails(run_map(kernel, RESULTS(first, second, weft_array_1d(WEFT_FLOAT32, NULL, 2))),
                 WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(run_map(kernel, RESULTS(first, second, first)), WEFT_ERROR_ARGUMENT, "1 and 3 overlap");
    assert_floats(own, 0, 0);
    weft_kernel_destroy(kernel);
}

TEST(uncalled_mapped_function_is_refused_unless_like_cpu_mode) {
    weft_kernel *kernel = make_kernel("() => 1");
    assert_ok(map(kernel, "idle", "v => v"));
    float own[1] = {0}, idle[] = {7};
    assert_fails(run_map(kernel, RESULTS(FLOATS(own), FLOATS(idle))), WEFT_ERROR_SOURCE, "idle never called");
    weft_kernel_set_flags(kernel, WEFT_LIKE_CPU_MODE);
    assert_ok(run_map(kernel, RESULTS(FLOATS(own), FLOATS(idle))));
    assert_floats(idle, 0);

    weft_kernel_clear_functions(kernel);
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 1);
    weft_kernel_destroy(kernel);
}

TEST(kernel_may_have_63_mapped_functions) {
    enum { RESULT_COUNT = 64 };
    char source[1024] = "function () { let v = 0; ";
    size_t length = sizeof "function () { let v = 0;";
    for (int i = 1; i < RESULT_COUNT; i++)
        length += (size_t)snprintf(source + length, sizeof source - length, "v = f%d(v); ", i);
    snprintf(source + length, sizeof source - length, "return 0; }");

    weft_kernel *kernel = make_kernel(source);
    float cells[RESULT_COUNT] = {7};
    weft_value results[RESULT_COUNT];
    for (int i = 0; i < RESULT_COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%d", i);
        if (i > 0)
            assert_ok(map(kernel, name, "v => v + 1"));
        results[i] = weft_array_1d(WEFT_FLOAT32, &cells[i], 1);
    }
    assert_fails(map(kernel, "extra", "v => v"), WEFT_ERROR_LIMIT, "63");
    assert_ok(run_map(kernel, results, RESULT_COUNT));
    for (int i = 0; i < RESULT_COUNT; i++)
        assert_true(cells[i] == i);
    weft_kernel_destroy(kernel);
}

static void call_that_may_mean_another_function_is_refused(void **state) {
    (void)state;
    static const struct {
        const char *source, *earlier;
        unsigned flags;
        bool is_refused;
    } ways[] = {{"() => f(2)", "v => v + 1", 0, false},
                {"() => a.f(2)", "v => v + 1", 0, true},
                {"() => a.f(2)", "v => v * 10", 0, false},
                {"() => a.f(1) + b.f(1)", "v => v * 10", 0, true},
                {"() => f(2)", "v => v * 10", WEFT_FUNCTION_UNQUALIFIED, false},
                {"() => a.f(2)", "v => v * 10", WEFT_FUNCTION_UNQUALIFIED, true},
                {"() => f(2)", "v => v * 10", WEFT_FUNCTION_AMBIGUOUS, true}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        weft_kernel *kernel = make_kernel(ways[i].source);
        assert_ok(weft_kernel_add_function(kernel, "f", ways[i].earlier, &last_error));
        assert_ok(define(kernel, (weft_definition){"f", "v => v * 10", ways[i].flags, 0}));
        float cell = 0;
        weft_value result = weft_array_1d(WEFT_FLOAT32, &cell, 1);
        if (ways[i].is_refused) {
            assert_fails(run_map(kernel, &result, 1), WEFT_ERROR_SOURCE, "ambiguous");
        } else {
            assert_ok(run_map(kernel, &result, 1));
            assert_true(cell == 20);
        }
        weft_kernel_destroy(kernel);
    }
}

int run_definition_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(definitions_of_one_text_truncate_as_each_says),
        cmocka_unit_test(glsl_function_is_refused_only_if_it_is_called),
        cmocka_unit_test(bad_definition_leaves_the_kernel_as_it_was),
        cmocka_unit_test(results_come_in_the_order_of_adding),
        cmocka_unit_test(mapped_result_is_the_last_return_or_zero),
        cmocka_unit_test(only_the_first_result_may_have_gaps),
        cmocka_unit_test(prepare_describes_every_result),
        cmocka_unit_test(results_that_do_not_fit_are_refused),
        cmocka_unit_test(uncalled_mapped_function_is_refused_unless_like_cpu_mode),
        cmocka_unit_test(kernel_may_have_63_mapped_functions),
        cmocka_unit_test(call_that_may_mean_another_function_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
