/* Tests kernel fusion: which steps of a plan are fused, and that they give the same bits as when run
 * apart. */
#include <stdio.h>
#include <string.h>

#include "support.h"

enum { SIDE = 512, CELLS = SIDE * SIDE, MOST_STEPS = 4 };

static float start[CELLS], apart[MOST_STEPS][4 * CELLS], together[4 * CELLS];

/* Returns a kernel in which `a` is the result of the step before and `b` is the plan's input. */
static weft_kernel *make_step(const char *body) {
    char source[320];
    snprintf(source, sizeof source, "function (a, b, k) { const {x, y} = this.thread; %s }", body);
    weft_kernel *kernel = make_kernel(source);
    weft_kernel_set_seed(kernel, 1);
    return kernel;
}

/* Returns how many more functions the plan compiled than its steps did by themselves. */
static uint64_t count_fusions_in(const char *const *bodies, size_t count) {
    for (int i = 0; i < CELLS; i++)
        start[i] = (float)(i % 1013) / 100 - 3;
    weft_value input = weft_array_2d(WEFT_FLOAT32, start, SIDE, SIDE), k = weft_number(0.3);
    weft_plan *plan = make_plan();
    weft_value last = input, last_step = weft_plan_input(0);
    for (size_t i = 0; i < count; i++) {
        weft_kernel *kernel = make_step(bodies[i]), *twin = make_step(bodies[i]);
        weft_value result = weft_array_2d(WEFT_FLOAT32, NULL, SIDE, SIDE);
        assert_ok(weft_kernel_prepare(kernel, ARGUMENTS(last, input, k), &result.as.array, &last_error));
        assert_ok(weft_plan_add_step(plan, twin, ARGUMENTS(last_step, weft_plan_input(0), weft_plan_input(1)),
                                     &result.as.array, &last_step, &last_error));
        result.as.array.data = apart[i];
        assert_ok(run(kernel, ARGUMENTS(last, input, k), result));
        last = result;
        weft_kernel_destroy(kernel);
        weft_kernel_destroy(twin);
    }
    add_result(plan, last_step);
    uint64_t before = weft_compile_count();
    last.as.array.data = together;
    assert_ok(run_plan(plan, ARGUMENTS(input, k), RESULTS(last)));
    assert_memory_equal(together, apart[count - 1], CELLS * sizeof(float) * (size_t)last.as.array.components);

    uint64_t compiled = weft_compile_count() - before;
    assert_ok(run_plan(plan, ARGUMENTS(input, weft_number(0.7)), RESULTS(last)));
    assert_int_equal(weft_compile_count() - before, compiled);
    weft_plan_destroy(plan);
    return compiled;
}

#define COUNT_FUSIONS(...) \
    count_fusions_in((const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static const char SCALE[] = "return a[y][x] * k;", ADD[] = "return a[y][x] + b[y][x];";

TEST(a_chain_becomes_one_function_with_each_rounding_kept) {
    assert_int_equal(COUNT_FUSIONS(SCALE, ADD, SCALE, ADD), 1);
}

TEST(reads_outside_the_producers_grid_give_zero) {
    assert_int_equal(COUNT_FUSIONS("return x + y + 1;", "return a[y - 1][x + 2] + a[y][2 * x];"), 1);
}

TEST(vectors_tables_and_loops_are_fused) {
    assert_int_equal(
        COUNT_FUSIONS("let s = 0; for (let i = 0; i < 3; i++) s += a[y][x + i] * [5, 7, 9, 2][i + (y & 1)];"
                      "return [s, k, x];",
                      "const v = a[y][x]; return [v[2] * [3, 1, 4][x % 3], v[0] + v[1]];"),
        1);
}

TEST(costly_work_is_not_repeated) {
    assert_int_equal(COUNT_FUSIONS("return Math.exp(a[y][x]);", "return a[y][x - 1] + a[y][x + 1];"), 0);
    assert_int_equal(
        COUNT_FUSIONS(SCALE, "let s = 0; for (let i = 0; i < 30; i++) s += a[y][x + i]; return s;"), 0);
    assert_int_equal(COUNT_FUSIONS(ADD, "return a[x][y];"), 0);
}

TEST(only_the_last_step_of_a_fusion_may_draw_random_numbers) {
    const char *noise = "return a[y][x] + Math.random();";
    assert_int_equal(COUNT_FUSIONS(noise, SCALE), 0);
    assert_int_equal(COUNT_FUSIONS(SCALE, noise), 1);
}

TEST(a_plan_with_more_fusions_than_are_kept_compiles_them_once) {
    enum { STEPS = 140 };
    weft_value cells = FLOATS(start), last = weft_plan_input(0);
    weft_array layout = {0};
    weft_plan *plan = make_plan();
    for (int i = 0; i < STEPS; i++) {
        /* The texts differ, so the variants do, but they share their machine code. */
        char source[80];
        snprintf(source, sizeof source, "function (a, k) { return a[this.thread.x] + k; /* %d */ }", i);
        weft_kernel *kernel = make_kernel(source);
        assert_ok(weft_plan_add_step(plan, kernel, ARGUMENTS(last, weft_plan_input(1)), &cells.as.array,
                                     &last, &last_error));
        weft_kernel_destroy(kernel);
    }
    add_result(plan, last);
    assert_ok(weft_plan_prepare(plan, ARGUMENTS(cells, weft_number(0.3)), &layout, 1, &last_error));
    uint64_t before = weft_compile_count();
    assert_ok(weft_plan_prepare(plan, ARGUMENTS(cells, weft_number(0.7)), &layout, 1, &last_error));
    assert_int_equal(weft_compile_count(), before);
    weft_plan_destroy(plan);
}

int run_fusion_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_becomes_one_function_with_each_rounding_kept),
        cmocka_unit_test(reads_outside_the_producers_grid_give_zero),
        cmocka_unit_test(vectors_tables_and_loops_are_fused),
        cmocka_unit_test(costly_work_is_not_repeated),
        cmocka_unit_test(only_the_last_step_of_a_fusion_may_draw_random_numbers),
        cmocka_unit_test(a_plan_with_more_fusions_than_are_kept_compiles_them_once),
    };
    return strcmp(weft_device_name(device), "cpu") == 0 ? cmocka_run_group_tests(tests, NULL, NULL) : 0;
}
