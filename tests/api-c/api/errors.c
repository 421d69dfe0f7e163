/* Tests that each fault in a source or a value is refused with its cause, and harms nothing. */
#include <string.h>

#include "support.h"

static const float INPUT[] = {1, 2, 3, 4};

TEST(source_error_shows_its_line_and_a_caret) {
    weft_kernel *kernel = make_kernel("function () {\n  return 1 + size;\n}");
    float out[] = {7};
    assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "constants");
    assert_int_equal(last_error.line, 2);
    assert_int_equal(last_error.column, 14);
    assert_non_null(strstr(last_error.message, "  return 1 + size;\n               ^"));
    assert_floats(out, 7);
    weft_kernel_destroy(kernel);
}

TEST(text_that_is_no_function_is_refused) {
    const char *const sources[] = {"", "42", "function (", "function () { return 1; } extra", "\xff\xfe"};
    float out[1] = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_fails(run_source(sources[i], NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "line 1");
}

TEST(deep_nesting_is_a_limit_not_a_crash) {
    enum { DEPTH = 100000 };
    static char source[2 * DEPTH + 16] = "() => ";
    char *end = source + strlen("() => ");
    memset(end, '(', DEPTH);
    end[DEPTH] = '1';
    memset(end + DEPTH + 1, ')', DEPTH);
    float out[1] = {0};
    assert_fails(run_source(source, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_LIMIT, "nested");
}

TEST(kernel_works_once_its_fault_is_fixed) {
    weft_kernel *kernel = make_kernel("function () { return twice(this.constants.n); }");
    float out[1] = {0};
    assert_ok(set_constant(kernel, "n", weft_number(4)));
    for (int i = 0; i < 2; i++)
        assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "twice");
    assert_ok(weft_kernel_add_function(kernel, "twice", "v => v * 2", &last_error));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 8);
    weft_kernel_destroy(kernel);
}

TEST(error_may_be_null) {
    weft_kernel *kernel = NULL;
    float out[1] = {0};
    assert_int_equal(weft_kernel_create(device, "function (a) { return a[0][0][0][0][0]; }", &kernel, NULL),
                     WEFT_OK);
    assert_int_equal(weft_kernel_run(kernel, ARGUMENTS(FLOATS(INPUT)), FLOATS(out), NULL), WEFT_ERROR_SOURCE);
    assert_int_equal(weft_kernel_run(kernel, ARGUMENTS(FLOATS(INPUT)), weft_number(1), NULL),
                     WEFT_ERROR_ARGUMENT);
    weft_kernel_destroy(kernel);
}

TEST(missing_pointers_are_refused) {
    weft_kernel *kernel = NULL;
    float out[1] = {0};
    assert_fails(weft_kernel_create(device, NULL, &kernel, &last_error), WEFT_ERROR_ARGUMENT, "source");
    assert_fails(weft_kernel_create(NULL, DOUBLE_SOURCE, &kernel, &last_error), WEFT_ERROR_ARGUMENT,
                 "device");
    assert_null(kernel);

    kernel = make_kernel(DOUBLE_SOURCE);
    assert_fails(set_constant(kernel, NULL, weft_number(1)), WEFT_ERROR_ARGUMENT, "name");
    assert_fails(weft_kernel_add_function(kernel, "f", NULL, &last_error), WEFT_ERROR_ARGUMENT, "source");
    assert_fails(run(kernel, NULL, 1, FLOATS(out)), WEFT_ERROR_ARGUMENT, "argument");
    assert_fails(run(kernel, ARGUMENTS(weft_buffer_value(NULL)), FLOATS(out)), WEFT_ERROR_ARGUMENT, "buffer");
    weft_kernel_destroy(kernel);
}

TEST(function_with_no_name_is_refused) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_fails(weft_kernel_add_function(kernel, NULL, "v => v", &last_error), WEFT_ERROR_ARGUMENT, "name");
    weft_kernel_destroy(kernel);
}

TEST(too_few_arguments_are_refused) {
    float out[1] = {0};
    assert_fails(run_source(DOUBLE_SOURCE, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_ARGUMENT, "argument");
    assert_int_equal(last_error.line, 1);
}

TEST(number_given_for_an_array_is_refused_where_it_is_indexed) {
    float out[1] = {0};
    assert_fails(run_source(DOUBLE_SOURCE, ARGUMENTS(weft_number(1)), FLOATS(out)), WEFT_ERROR_SOURCE,
                 "number");
}

TEST(malformed_arrays_are_refused_as_arguments_and_as_results) {
    float data[8] = {0}, out[1] = {0};
    const struct {
        weft_array array;
        weft_status status;
        const char *word;
    } faults[] = {
        {{.data = NULL, .rank = 1, .size = {2}}, WEFT_ERROR_ARGUMENT, "data"},
        {{.data = data, .rank = 4, .size = {1, 1, 1}}, WEFT_ERROR_ARGUMENT, "rank"},
        {{.data = data, .rank = -1, .size = {1}}, WEFT_ERROR_ARGUMENT, "rank"},
        {{.data = data, .rank = 1, .size = {1}, .components = 129}, WEFT_ERROR_ARGUMENT, "component"},
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the fault */
        {{.data = data, .rank = 1, .size = {1}, .element = WEFT_UINT32 + 1}, WEFT_ERROR_ARGUMENT, "element"},
        {{.data = data, .rank = 2, .size = {3, 2}, .row_stride = 2}, WEFT_ERROR_ARGUMENT, "stride"},
        {{.data = data, .rank = 3, .size = {2, 2, 2}, .plane_stride = 3}, WEFT_ERROR_ARGUMENT, "stride"},
        {{.data = data, .rank = 2, .size = {65536, 65536}}, WEFT_ERROR_LIMIT, "elements"},
        {{.data = data, .rank = 2, .size = {1, 3}, .row_stride = SIZE_MAX / 2 + 1},
         WEFT_ERROR_LIMIT,
         "elements"},
    };
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        weft_value value = {.kind = WEFT_ARRAY, .as.array = faults[i].array};
        assert_fails(run(kernel, ARGUMENTS(value), FLOATS(out)), faults[i].status, faults[i].word);
        assert_fails(run(kernel, ARGUMENTS(FLOATS(INPUT)), value), faults[i].status, faults[i].word);
    }
    assert_true(run_cell(kernel, ARGUMENTS(FLOATS(INPUT))) == 2);
    weft_kernel_destroy(kernel);
}

TEST(unsuitable_results_are_refused) {
    float out[2] = {0};
    weft_value clamped = FLOATS(out);
    clamped.as.array.flags = WEFT_ARRAY_CLAMPED;
    weft_value pair = weft_array_1d(WEFT_FLOAT32, out, 1);
    pair.as.array.components = 2;
    weft_kernel *kernel = make_kernel("function () { return 1; }");
    assert_fails(run(kernel, NO_ARGUMENTS, weft_number(1)), WEFT_ERROR_ARGUMENT, "output");
    assert_fails(run(kernel, NO_ARGUMENTS, clamped), WEFT_ERROR_ARGUMENT, "WEFT_UINT8");
    assert_fails(run(kernel, NO_ARGUMENTS, pair), WEFT_ERROR_ARGUMENT, "component");
    assert_fails(run_source("() => [1, 2, 3]", NO_ARGUMENTS, pair), WEFT_ERROR_ARGUMENT, "component");
    weft_kernel_destroy(kernel);
}

TEST(record_that_contains_itself_is_refused) {
    weft_value record = {.kind = WEFT_RECORD, .as.items = {1, &record, (const char *[]){"self"}}};
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_fails(set_constant(kernel, "cycle", record), WEFT_ERROR_LIMIT, "deep");
    weft_kernel_destroy(kernel);
}

int run_error_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_error_shows_its_line_and_a_caret),
        cmocka_unit_test(text_that_is_no_function_is_refused),
        cmocka_unit_test(deep_nesting_is_a_limit_not_a_crash),
        cmocka_unit_test(kernel_works_once_its_fault_is_fixed),
        cmocka_unit_test(error_may_be_null),
        cmocka_unit_test(missing_pointers_are_refused),
        cmocka_unit_test(function_with_no_name_is_refused),
        cmocka_unit_test(too_few_arguments_are_refused),
        cmocka_unit_test(number_given_for_an_array_is_refused_where_it_is_indexed),
        cmocka_unit_test(malformed_arrays_are_refused_as_arguments_and_as_results),
        cmocka_unit_test(unsuitable_results_are_refused),
        cmocka_unit_test(record_that_contains_itself_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
