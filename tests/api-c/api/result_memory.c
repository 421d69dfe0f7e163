/* Tests the calls that help a caller to allocate a result: weft_reduction_layout and weft_buffer_reuse. */
#include "support.h"

static const weft_grid VOLUME = {3, {5, 3, 2}};

TEST(reduction_layout_has_the_other_axes) {
    static const size_t left[][2] = {[WEFT_AXIS_X] = {3, 2}, [WEFT_AXIS_Y] = {5, 2}, [WEFT_AXIS_Z] = {5, 3}};
    for (weft_axis axis = WEFT_AXIS_X; axis <= WEFT_AXIS_Z; axis++) {
        weft_array layout = weft_reduction_layout(WEFT_FOLD_SUM, axis, VOLUME, WEFT_PRECISION_AUTOMATIC);
        assert_int_equal(layout.rank, 2);
        assert_memory_equal(layout.size, left[axis], sizeof left[axis]);
        assert_int_equal(layout.element, WEFT_FLOAT32);
    }
    assert_int_equal(weft_reduction_layout(WEFT_FOLD_MAX, WEFT_AXIS_X, VOLUME, WEFT_PRECISION_DOUBLE).element,
                     WEFT_FLOAT64);
    assert_int_equal(
        weft_reduction_layout(WEFT_FOLD_ARGMIN, WEFT_AXIS_X, VOLUME, WEFT_PRECISION_DOUBLE).element,
        WEFT_INT32);
}

TEST(reduction_that_leaves_no_axis_has_one_float64) {
    const weft_array layouts[] = {
        weft_reduction_layout(WEFT_FOLD_ARGMAX, WEFT_AXIS_ALL, VOLUME, WEFT_PRECISION_SINGLE),
        weft_reduction_layout(WEFT_FOLD_SUM, WEFT_AXIS_X, (weft_grid){1, {9}}, WEFT_PRECISION_SINGLE)};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        assert_int_equal(layouts[i].rank, 1);
        assert_int_equal(layouts[i].size[0], 1);
        assert_int_equal(layouts[i].element, WEFT_FLOAT64);
    }
}

static bool is_reused(weft_buffer *earlier, weft_value wanted) {
    weft_buffer *next = NULL;
    assert_ok(weft_buffer_reuse(device, &wanted.as.array, earlier, &next, &last_error));
    assert_int_equal(weft_buffer_layout(next).size[0], wanted.as.array.size[0]);
    bool is_same = next == earlier;
    weft_buffer_release(next);
    return is_same;
}

TEST(buffer_is_reused_only_if_it_fits_and_is_not_shared) {
    weft_value floats = weft_array_1d(WEFT_FLOAT32, NULL, 4);
    weft_buffer *earlier = make_buffer(floats);
    assert_true(is_reused(earlier, floats));
    assert_false(is_reused(NULL, floats));
    assert_false(is_reused(earlier, weft_array_1d(WEFT_FLOAT32, NULL, 3)));
    assert_false(is_reused(earlier, weft_array_1d(WEFT_INT32, NULL, 4)));
    assert_false(is_reused(earlier, weft_array_2d(WEFT_FLOAT32, NULL, 4, 1)));
    assert_fails(weft_buffer_reuse(device, &floats.as.array, earlier, NULL, &last_error), WEFT_ERROR_ARGUMENT,
                 "NULL");

    weft_buffer_retain(earlier);
    assert_false(is_reused(earlier, floats));
    weft_buffer_release(earlier);
    weft_buffer_release(earlier);
}

int run_result_memory_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reduction_layout_has_the_other_axes),
        cmocka_unit_test(reduction_that_leaves_no_axis_has_one_float64),
        cmocka_unit_test(buffer_is_reused_only_if_it_fits_and_is_not_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
