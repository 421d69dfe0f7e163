/* Scatters, against loops in C. */
#include <math.h>

#include "support.h"

enum { BINS = 23 };

static weft_kernel *make_scatter(const char *source, weft_fold fold, weft_grid grid) {
    skip_on_gl("it has no folds");
    weft_kernel *kernel = make_kernel(source);
    assert_ok(weft_kernel_set_scatter(kernel, fold, grid, &last_error));
    return kernel;
}

/* The loop earns a tile of several rows and vectors, which fits none of the grids. */
static void check_every_cell_once(weft_fold fold, weft_grid grid) {
    static const char source[] = "function (steps) {"
                                 "  const { x, y, z } = this.thread;"
                                 "  let sum = y;"
                                 "  for (let i = 0; i < 3; i++) sum += steps[x % 2 + i];"
                                 "  this.scatter(0, 1);"
                                 "  if ((x + z) % 3 > 0) this.scatter((x * 7 + y) % 30 - 2.5, sum - x);"
                                 "}";
    float steps[] = {1, 2, 4, 8};
    double actual[BINS], expected[BINS];
    for (int i = 0; i < BINS; i++)
        expected[i] = fold == WEFT_FOLD_SUM ? 0 : fold == WEFT_FOLD_MIN ? INFINITY : -INFINITY;
    for (size_t cell = 0; cell < grid.size[0] * grid.size[1] * grid.size[2]; cell++) {
        size_t x = cell % grid.size[0], y = cell / grid.size[0] % grid.size[1],
               z = cell / grid.size[0] / grid.size[1];
        int index = (int)((double)((x * 7 + y) % 30) - 2.5);
        expected[0] = fold_in_c(fold, expected[0], 1);
        if ((x + z) % 3 > 0 && index >= 0 && index < BINS)
            expected[index] = fold_in_c(fold, expected[index], (double)y + (x % 2 ? 14 : 7) - (double)x);
    }
    weft_kernel *kernel = make_scatter(source, fold, grid);
    assert_ok(run(kernel, ARGUMENTS(FLOATS(steps)), DOUBLES(actual)));
    assert_doubles(actual, expected, BINS);
    weft_kernel_destroy(kernel);
}

TEST(every_cell_scatters_once) {
    static const weft_grid grids[] = {
        {1, {1, 1, 1}}, {1, {37, 1, 1}}, {2, {3, 1001, 1}}, {2, {251, 67, 1}}, {3, {70, 9, 5}}};
    for (size_t i = 0; i < COUNT_OF(grids); i++)
        check_every_cell_once(WEFT_FOLD_SUM, grids[i]);
    check_every_cell_once(WEFT_FOLD_MIN, grids[3]);
    check_every_cell_once(WEFT_FOLD_MAX, grids[0]);
}

TEST(nan_is_kept_as_a_value_and_dropped_as_an_index) {
    float indices[] = {NAN, 1, 1, 1, INFINITY, 2, 4294967296.0F}, values[] = {5, 1, NAN, 9, 5, -3, 5};
    for (weft_fold fold = WEFT_FOLD_SUM; fold <= WEFT_FOLD_MAX; fold++) {
        double out[3], none = fold == WEFT_FOLD_SUM ? 0 : fold == WEFT_FOLD_MIN ? INFINITY : -INFINITY;
        weft_kernel *kernel =
            make_scatter("function (i, v) { this.scatter(i[this.thread.x], v[this.thread.x]); }", fold,
                         (weft_grid){1, {COUNT_OF(values)}});
        assert_ok(run(kernel, ARGUMENTS(FLOATS(indices), FLOATS(values)), DOUBLES(out)));
        assert_doubles(out, ((double[]){none, NAN, -3}), 3);
        weft_kernel_destroy(kernel);
    }
}

TEST(counts_go_past_float32_and_start_afresh) {
    uint32_t out[1] = {0};
    weft_kernel *kernel =
        make_scatter("function () { for (let i = 0; i < 3; i++) this.scatter(0, i ? 1 : 16777217); }",
                     WEFT_FOLD_SUM, (weft_grid){1, {101}});
    for (int round = 0; round < 2; round++) {
        assert_ok(run(kernel, NO_ARGUMENTS, weft_array_1d(WEFT_UINT32, out, 1)));
        assert_int_equal(out[0], 101 * 16777219U);
    }
    weft_kernel_destroy(kernel);
}

TEST(bad_scatters_are_refused) {
    float out[4];
    assert_fails(run_source("function () { this.scatter(0, 1); }", NO_ARGUMENTS, FLOATS(out)),
                 WEFT_ERROR_SOURCE, "setting");
    weft_grid line = {1, {5}};
    weft_kernel *idle = make_scatter("() => 1", WEFT_FOLD_SUM, line);
    weft_kernel *terse = make_scatter("function () { this.scatter(0); }", WEFT_FOLD_SUM, line);
    assert_fails(run(idle, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "never calls");
    assert_fails(run(terse, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "an index and a value");
    assert_fails(run(terse, NO_ARGUMENTS, weft_array_2d(WEFT_FLOAT32, out, 2, 2)), WEFT_ERROR_ARGUMENT,
                 "1 dimension");
    assert_fails(weft_kernel_set_scatter(idle, WEFT_FOLD_ARGMIN, line, &last_error), WEFT_ERROR_ARGUMENT,
                 "a sum");
    weft_kernel_destroy(idle);
    weft_kernel_destroy(terse);
}

int run_scatter_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_scatters_once),
        cmocka_unit_test(nan_is_kept_as_a_value_and_dropped_as_an_index),
        cmocka_unit_test(counts_go_past_float32_and_start_afresh),
        cmocka_unit_test(bad_scatters_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
