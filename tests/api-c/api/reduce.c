/* Reductions, against loops in C. The values are small whole numbers, so the order of a sum does not show. */
#include <math.h>
#include <stdlib.h>

#include "support.h"

enum { MOST_CELLS = 40000 };

static const char READ_SOURCE[] = "function (a) {"
                                  "  const { x, y, z } = this.thread;"
                                  "  return a[(z * this.output.y + y) * this.output.x + x];"
                                  "}";

static float values[MOST_CELLS];

/* Each has a way of its own: in one launch, interleaved or by rows, in two launches or in three. */
static const weft_grid grids[] = {{1, {1, 1, 1}},    {1, {37, 1, 1}},   {1, {39001, 1, 1}}, {2, {3, 5001, 1}},
                                  {2, {301, 67, 1}}, {3, {5, 7, 1003}}, {3, {70, 9, 11}}};

static bool is_better(weft_fold fold, double value, double best) {
    return !isnan(best) && (isnan(value) || (fold == WEFT_FOLD_ARGMIN ? value < best : value > best));
}

static double fold_line(weft_fold fold, const float *line, size_t stride, size_t length) {
    double folded = line[0];
    size_t best = 0;
    for (size_t i = 1; i < length; i++) {
        folded = fold_in_c(fold, folded, line[i * stride]);
        best = is_better(fold, line[i * stride], line[best * stride]) ? i : best;
    }
    return fold >= WEFT_FOLD_ARGMIN ? (double)best : folded;
}

static void check_fold(weft_kernel *kernel, weft_fold fold, weft_axis axis, weft_grid grid) {
    static double actual[MOST_CELLS], expected[MOST_CELLS];
    const size_t *size = grid.size, strides[] = {1, size[0], size[0] * size[1], 1};
    size_t cells = size[0] * size[1] * size[2], length = axis == WEFT_AXIS_ALL ? cells : size[axis];
    for (size_t i = 0; i < cells / length; i++)
        expected[i] = fold_line(fold, &values[i / strides[axis] * strides[axis] * length + i % strides[axis]],
                                strides[axis], length);
    size_t width = axis == WEFT_AXIS_ALL ? 1 : size[axis == WEFT_AXIS_X];
    assert_ok(weft_kernel_set_reduce(kernel, fold, axis, grid, &last_error));
    assert_ok(run(kernel, ARGUMENTS(FLOATS(values)),
                  weft_array_2d(WEFT_FLOAT64, actual, width, cells / length / width)));
    assert_doubles(actual, expected, cells / length);
}

static void check_every_shape(weft_fold fold, unsigned flags, bool has_nan) {
    skip_on_gl("it has no folds");
    for (uint32_t i = 0; i < MOST_CELLS; i++)
        values[i] = has_nan && i % 1777 == 30 ? NAN : (float)((i * 0x9e3779b1) >> 22) - 500;
    weft_kernel *kernel = make_kernel(READ_SOURCE);
    weft_kernel_set_flags(kernel, flags);
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        for (int axis = 0; axis <= WEFT_AXIS_ALL; axis++)
            if (axis == WEFT_AXIS_ALL || axis < grids[i].rank)
                check_fold(kernel, fold, (weft_axis)axis, grids[i]);
    weft_kernel_destroy(kernel);
}

TEST(sums_of_every_shape) {
    check_every_shape(WEFT_FOLD_SUM, 0, false);
}

TEST(first_least_of_every_shape) {
    check_every_shape(WEFT_FOLD_ARGMIN, WEFT_DYNAMIC_OUTPUT, false);
}

TEST(nan_wins_every_fold) {
    check_every_shape(WEFT_FOLD_ARGMAX, 0, true);
    weft_kernel *kernel = make_kernel(READ_SOURCE);
    for (weft_fold fold = WEFT_FOLD_SUM; fold <= WEFT_FOLD_ARGMIN; fold++)
        check_fold(kernel, fold, WEFT_AXIS_X, (weft_grid){2, {301, 67, 1}});
    weft_kernel_destroy(kernel);
}

static weft_kernel *make_reduction(const char *source, weft_fold fold, size_t length) {
    skip_on_gl("it has no folds");
    weft_kernel *kernel = make_kernel(source);
    assert_ok(weft_kernel_set_reduce(kernel, fold, WEFT_AXIS_ALL, (weft_grid){1, {length}}, &last_error));
    return kernel;
}

TEST(vectors_are_folded_by_component_and_wholes_stay_exact) {
    double out[3];
    weft_value result = weft_array_1d(WEFT_FLOAT64, out, 1);
    weft_kernel *kernel = make_reduction("function () { const { x } = this.thread; return [1, x * x, 0.1]; }",
                                         WEFT_FOLD_SUM, 10001);
    assert_ok(weft_kernel_prepare(kernel, NO_ARGUMENTS, &result.as.array, &last_error));
    assert_int_equal(result.as.array.components, 3);
    assert_ok(run(kernel, NO_ARGUMENTS, result));
    assert_doubles(out, ((double[]){10001, 333383335000, 10001.0 * 0.1F}), 3);
    weft_kernel_destroy(kernel);
}

TEST(each_cell_has_fresh_locals_and_the_random_numbers_of_the_grid) {
    static const char source[] = "function () {"
                                 "  const seen = new Float32Array(7);"
                                 "  seen[this.thread.x % 7] += Math.random();"
                                 "  return seen[this.thread.x % 5] + seen[3];"
                                 "}";
    double sum = 0, expected = 0;
    weft_kernel *kernel = make_reduction(source, WEFT_FOLD_SUM, MOST_CELLS);
    weft_kernel_set_seed(kernel, 5);
    assert_ok(run(kernel, NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT64, &sum, 1)));
    assert_ok(weft_kernel_set_reduce(kernel, WEFT_FOLD_NONE, WEFT_AXIS_ALL, (weft_grid){0}, &last_error));
    weft_kernel_set_seed(kernel, 5);
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(values)));
    for (size_t i = 0; i < MOST_CELLS; i++)
        expected += values[i];
    assert_true(sum == expected && sum > 1000);
    weft_kernel_destroy(kernel);
}

TEST(reduction_is_a_step_of_a_plan_and_a_task) {
    float in[] = {1, 3, 4}, out[3];
    weft_kernel *total = make_reduction("function (a) { return a[this.thread.x]; }", WEFT_FOLD_SUM, 3);
    weft_kernel *share = make_kernel("function (a, total) { return a[this.thread.x] / total[0]; }");
    weft_plan *plan = make_plan();
    weft_value sum = add_step(plan, total, ARGUMENTS(weft_plan_input(0)), 1);
    add_result(plan, add_step(plan, share, ARGUMENTS(weft_plan_input(0), sum), 3));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    assert_floats(out, 0.125F, 0.375F, 0.5F);
    int16_t whole = 0;
    weft_queue *queue = NULL;
    assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    assert_ok(finish(submit(total, ARGUMENTS(FLOATS(in)), weft_array_1d(WEFT_INT16, &whole, 1), queue)));
    assert_int_equal(whole, 8);
    weft_queue_destroy(queue);
    weft_plan_destroy(plan);
    weft_kernel_destroy(total);
    weft_kernel_destroy(share);
}

TEST(bad_reductions_are_refused) {
    float out[2];
    weft_value cell = weft_array_1d(WEFT_FLOAT32, out, 1);
    weft_kernel *kernel = make_kernel("() => [1, 2]");
    weft_grid line = {1, {5}};
    assert_fails(weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_Y, line, &last_error),
                 WEFT_ERROR_ARGUMENT, "no axis y");
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the fault */
    assert_fails(weft_kernel_set_reduce(kernel, (weft_fold)9, WEFT_AXIS_X, line, &last_error),
                 WEFT_ERROR_ARGUMENT, "weft_fold");
    assert_fails(weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_X, (weft_grid){1, {0}}, &last_error),
                 WEFT_ERROR_ARGUMENT, "at least 1");
    assert_ok(weft_kernel_set_reduce(kernel, WEFT_FOLD_ARGMIN, WEFT_AXIS_X, line, &last_error));
    assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_ARGUMENT, "leaves 1 by 1");
    assert_fails(run(kernel, NO_ARGUMENTS, cell), is_on_gl() ? WEFT_ERROR_DEVICE : WEFT_ERROR_SOURCE,
                 is_on_gl() ? "cannot reduce" : "single numbers");
    weft_kernel_destroy(kernel);
}

int run_reduce_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_of_every_shape),
        cmocka_unit_test(first_least_of_every_shape),
        cmocka_unit_test(nan_wins_every_fold),
        cmocka_unit_test(vectors_are_folded_by_component_and_wholes_stay_exact),
        cmocka_unit_test(each_cell_has_fresh_locals_and_the_random_numbers_of_the_grid),
        cmocka_unit_test(reduction_is_a_step_of_a_plan_and_a_task),
        cmocka_unit_test(bad_reductions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
