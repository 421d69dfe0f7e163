/* Tests the gradients of kernels and of plans. The rules of differentiation are tested from JavaScript. */
#include "support.h"

static const weft_array THREE = {.element = WEFT_FLOAT32, .rank = 1, .size = {3}};

static weft_plan *make_gradient(const char *source, size_t argument_count, const size_t *wrt,
                                size_t wrt_count) {
    weft_kernel *kernel = make_kernel(source);
    weft_plan *gradient = NULL;
    assert_ok(
        weft_kernel_create_gradient(kernel, argument_count, &THREE, wrt, wrt_count, &gradient, &last_error));
    weft_kernel_destroy(kernel);
    return gradient;
}

TEST(kernel_gives_its_value_and_then_gradients_in_the_order_of_wrt) {
    weft_plan *gradient = make_gradient(
        "function (a, s) { return s * a[this.thread.x] * a[this.thread.x + 1]; }", 2, (size_t[]){1, 0}, 2);
    const float a[] = {1, 2, 3, 4}, seed[] = {1, 10, 100};
    float value[3], of_s[1], of_a[4];
    weft_array layouts[3];
    assert_ok(weft_plan_prepare(gradient, ARGUMENTS(FLOATS(a), weft_number(2), FLOATS(seed)), layouts, 3,
                                &last_error));
    assert_int_equal(layouts[2].size[0], 4);
    for (int s = 1; s <= 3; s++)
        assert_ok(run_plan(gradient, ARGUMENTS(FLOATS(a), weft_number(s), FLOATS(seed)),
                           RESULTS(FLOATS(value), FLOATS(of_s), FLOATS(of_a))));
    assert_floats(value, 6, 18, 36);
    assert_floats(of_s, 1262);
    assert_floats(of_a, 6, 93, 1260, 900);
    weft_plan_destroy(gradient);
}

TEST(read_at_an_index_from_data_is_scattered) {
    skip_on_gl("GL cannot scatter");
    weft_plan *gradient =
        make_gradient("function (a, at) { return a[at[this.thread.x]]; }", 2, (size_t[]){0}, 1);
    const float a[] = {5, 7}, at[] = {1, 0, 1}, seed[] = {1, 10, 100};
    float value[3], of_a[2];
    assert_ok(run_plan(gradient, ARGUMENTS(FLOATS(a), FLOATS(at), FLOATS(seed)),
                       RESULTS(FLOATS(value), FLOATS(of_a))));
    assert_floats(of_a, 10, 101);
    weft_plan_destroy(gradient);
}

TEST(long_plan_computes_its_steps_again_and_may_be_destroyed_first) {
    weft_kernel *kernel = make_kernel("function (a) { return 1 / a[this.thread.x]; }");
    weft_plan *plan = make_plan(), *gradient = NULL;
    weft_value step = weft_plan_input(0);
    for (int i = 0; i < 71; i++)
        step = add_step(plan, kernel, ARGUMENTS(step), 3);
    add_result(plan, step);
    assert_ok(weft_plan_create_gradient(plan, 1, (size_t[]){0}, 1, &gradient, &last_error));
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
    const float a[] = {1, 2, 4}, seed[] = {1, 1, 1};
    float value[3], of_a[3];
    assert_ok(run_plan(gradient, ARGUMENTS(FLOATS(a), FLOATS(seed)), RESULTS(FLOATS(value), FLOATS(of_a))));
    assert_floats(of_a, -1, -0.25F, -0.0625F);
    weft_plan_destroy(gradient);
}

TEST(bad_positions_seeds_and_uses_are_refused) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *gradient = make_gradient(DOUBLE_SOURCE, 1, (size_t[]){0}, 1), *other = NULL;
    assert_fails(weft_kernel_create_gradient(kernel, 1, &THREE, (size_t[]){1}, 1, &other, &last_error),
                 WEFT_ERROR_ARGUMENT, "position 1");
    assert_fails(weft_kernel_create_gradient(kernel, 1, &THREE, NULL, 0, &other, &last_error),
                 WEFT_ERROR_ARGUMENT, "at least one");
    assert_fails(weft_plan_create_gradient(gradient, 1, (size_t[]){0}, 1, &other, &last_error),
                 WEFT_ERROR_ARGUMENT, "of a gradient");
    assert_fails(weft_plan_add_step(gradient, kernel, NO_ARGUMENTS, &THREE, &(weft_value){0}, &last_error),
                 WEFT_ERROR_ARGUMENT, "No step");
    const float a[] = {1, 2, 3}, too_short[] = {1, 1};
    float value[3], of_a[3];
    assert_fails(run_plan(gradient, ARGUMENTS(FLOATS(a)), RESULTS(FLOATS(value), FLOATS(of_a))),
                 WEFT_ERROR_ARGUMENT, "not one number");
    assert_fails(
        run_plan(gradient, ARGUMENTS(FLOATS(a), FLOATS(too_short)), RESULTS(FLOATS(value), FLOATS(of_a))),
        WEFT_ERROR_ARGUMENT, "shape");
    assert_ok(run_plan(gradient, ARGUMENTS(FLOATS(a), FLOATS(a)), RESULTS(FLOATS(value), FLOATS(of_a))));
    assert_floats(of_a, 2, 4, 6);
    weft_plan_destroy(gradient);
    weft_kernel_destroy(kernel);
}

int run_gradient_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernel_gives_its_value_and_then_gradients_in_the_order_of_wrt),
        cmocka_unit_test(read_at_an_index_from_data_is_scattered),
        cmocka_unit_test(long_plan_computes_its_steps_again_and_may_be_destroyed_first),
        cmocka_unit_test(bad_positions_seeds_and_uses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
