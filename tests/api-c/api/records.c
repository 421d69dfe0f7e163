/* Records as arguments and as results, and arrays with more than 3 axes. */
#include "support.h"

static weft_value record(const char *const *names, const weft_value *values, size_t count) {
    return (weft_value){WEFT_RECORD, .as.items = {count, values, names}};
}

TEST(a_record_may_change_between_calls) {
    static const char *const names[] = {"a", "by"}, *const swapped[] = {"by", "a"},
                             *const unnamed[] = {"a", NULL};
    float first[] = {1, 2}, second[] = {10, 20};
    weft_kernel *kernel = make_kernel("function ({ a, by }, c) { return a[1] * by + c; }");
    assert_true(run_cell(kernel, ARGUMENTS(record(names, ARGUMENTS(FLOATS(first), weft_number(0.5))),
                                           weft_number(0.5))) == 1.5F);
    assert_true(run_cell(kernel, ARGUMENTS(record(names, ARGUMENTS(FLOATS(second), weft_number(1.5))),
                                           weft_number(0.25))) == 30.25F);
    assert_fails(run(kernel,
                     ARGUMENTS(record(unnamed, ARGUMENTS(FLOATS(first), weft_number(0.5))), weft_number(0.5)),
                     FLOATS(second)),
                 WEFT_ERROR_ARGUMENT, "NULL");
    assert_true(run_cell(kernel, ARGUMENTS(record(swapped, ARGUMENTS(weft_number(2.5), FLOATS(first))),
                                           weft_number(0.5))) == 5.5F);
    weft_kernel_destroy(kernel);
}

TEST(a_returned_record_is_a_result_for_each_field) {
    weft_kernel *kernel =
        make_kernel("function () { const { x } = this.thread; return { z: x, hit: { at: [x, -1] } }; }");
    float at[4], z[2];
    weft_array layouts[2] = {FLOATS(z).as.array};
    assert_ok(weft_kernel_prepare(kernel, NO_ARGUMENTS, layouts, &last_error));
    assert_string_equal(weft_kernel_field_name(kernel, 0), "hit.at");
    assert_string_equal(weft_kernel_field_name(kernel, 1), "z");
    assert_null(weft_kernel_field_name(kernel, 2));
    assert_ok(weft_kernel_prepare_map(kernel, NO_ARGUMENTS, layouts, 2, &last_error));
    assert_int_equal(layouts[0].components, 2);
    assert_int_equal(layouts[1].components, 1);
    weft_value pairs = weft_array_1d(WEFT_FLOAT32, at, 2);
    pairs.as.array.components = 2;
    assert_fails(run(kernel, NO_ARGUMENTS, pairs), WEFT_ERROR_ARGUMENT, "returns a record");
    assert_ok(weft_kernel_run_map(kernel, NO_ARGUMENTS, RESULTS(pairs, FLOATS(z)), &last_error));
    assert_floats(at, 0, -1, 1, -1);
    assert_floats(z, 0, 1);
    weft_kernel_destroy(kernel);
}

TEST(a_run_is_held_to_the_fields_that_were_prepared) {
    static const char *const x[] = {"x"}, *const y[] = {"y"};
    weft_kernel *kernel = make_kernel("given => given");
    weft_kernel_set_flags(kernel, WEFT_AS_PREPARED);
    weft_value seven = weft_number(7);
    float result[1] = {0};
    weft_array layout = FLOATS(result).as.array;
    assert_ok(weft_kernel_prepare(kernel, ARGUMENTS(record(x, &seven, 1)), &layout, &last_error));
    assert_fails(run(kernel, ARGUMENTS(record(y, &seven, 1)), FLOATS(result)), WEFT_ERROR_ARGUMENT,
                 "prepare it again");
    assert_fails(run(kernel, &seven, 1, FLOATS(result)), WEFT_ERROR_ARGUMENT, "prepare it again");
    assert_floats(result, 0);
    assert_true(run_cell(kernel, ARGUMENTS(record(x, &seven, 1))) == 7);
    weft_kernel_destroy(kernel);
}

TEST(an_array_has_up_to_six_axes) {
    static const size_t sizes[] = {2, 3, 4, 5, 2, 3, 1};
    static float numbers[2 * 3 * 4 * 5 * 2 * 3];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (float)i;
    float result[5];
    weft_array_parts parts;
    weft_value array = weft_array_nd(WEFT_FLOAT32, numbers, 6, sizes, &parts);
    assert_ok(run_source("function (a) { return a[2][0][3][this.thread.x][1][1] + 1000 * a[0][0].length; }",
                         &array, 1, FLOATS(result)));
    assert_floats(result, 5555, 5561, 5567, 5573, 5000);
    array = weft_array_nd(WEFT_FLOAT32, numbers, 2, sizes, NULL);
    assert_ok(run_source("function (a) { return a[this.thread.x][1]; }", &array, 1, FLOATS(result)));
    assert_floats(result, 1, 3, 5, 0, 0);
    array = weft_array_nd(WEFT_FLOAT32, numbers, 7, sizes, &parts);
    assert_fails(run_source("a => a.length", &array, 1, FLOATS(result)), WEFT_ERROR_ARGUMENT, "rank");
}

TEST(a_copy_of_floats_is_typed_only_if_the_input_says_so) {
    float numbers[] = {1, 2};
    weft_kernel *kernel = make_kernel("a => (a.map(() => true)[0] === true ? 1 : 2)");
    weft_value array = FLOATS(numbers);
    for (unsigned call = 0; call < 4; call++) {
        array.as.array.flags = call % 2 ? WEFT_ARRAY_TYPED : 0;
        assert_true(run_cell(kernel, &array, 1) == (float)(1 + call % 2));
    }
    weft_kernel_destroy(kernel);
}

int run_record_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_may_change_between_calls),
        cmocka_unit_test(a_returned_record_is_a_result_for_each_field),
        cmocka_unit_test(a_run_is_held_to_the_fields_that_were_prepared),
        cmocka_unit_test(an_array_has_up_to_six_axes),
        cmocka_unit_test(a_copy_of_floats_is_typed_only_if_the_input_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
