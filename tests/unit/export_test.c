/* Tests the text that weft_kernel_emit gives for the format "js". tests/api-js/export*.test.js run that
 * text. */
#include <stdlib.h>
#include <string.h>

#include "testing.h"
#include "weft.h"

static weft_error error;

/* Exports a kernel with one argument and the constant `c`, on a grid of 4. */
static weft_status export_source(const char *source, weft_value argument, weft_value constant, char **text) {
    weft_device *device = NULL;
    weft_kernel *kernel = NULL;
    assert_int_equal(weft_device_open("interpreter", &device, &error), WEFT_OK);
    assert_int_equal(weft_kernel_create(device, source, &kernel, &error), WEFT_OK);
    assert_int_equal(weft_kernel_set_constant(kernel, "c", constant, &error), WEFT_OK);
    weft_array result = weft_array_1d(WEFT_FLOAT32, NULL, 4).as.array;
    weft_status status = weft_kernel_emit(kernel, &argument, 1, &result, "js", text, &error);
    weft_kernel_destroy(kernel);
    weft_device_close(device);
    return status;
}

static size_t count_in_export(const char *source, weft_value argument, weft_value constant,
                              const char *part) {
    char *text = NULL;
    assert_int_equal(export_source(source, argument, constant, &text), WEFT_OK);
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part))
        count++;
    weft_text_free(text);
    return count;
}

static weft_value record_of(const weft_value *field) {
    static const char *const names[] = {"field"};
    return (weft_value){WEFT_RECORD, .as.items = {1, field, names}};
}

/* One more version is always there, for calls in float64. */
static void has_versions_only_where_wholeness_matters(__attribute__((unused)) void **state) {
    const weft_value one = weft_number(1);
    const char *part = "function (params, arrays, results)";
    assert_int_equal(count_in_export("function (n) { return n * 0.1 + this.constants.c; }", one, one, part),
                     2);
    assert_int_equal(count_in_export("function (n) { return (n + 1) % 7 * 0.1; }", one, one, part), 3);
}

static void freezes_an_array_in_a_record_without_its_gaps(__attribute__((unused)) void **state) {
    const int16_t data[] = {-1, 2, 777, 3, 4};
    weft_value rows = weft_array_2d(WEFT_INT16, data, 2, 2);
    rows.as.array.row_stride = 3;
    const char *source = "function (n) { return this.constants.c.field[n][1]; }";
    assert_int_equal(count_in_export(source, weft_number(1), record_of(&rows), "Int16Array([-1, 2, 3, 4])"),
                     1);
    assert_true(count_in_export(source, weft_number(1), record_of(&rows), " * 2 + 1]") > 0);
}

static void refuses_a_record_argument(__attribute__((unused)) void **state) {
    const weft_value one = weft_number(1);
    char *text = NULL;
    assert_int_equal(export_source("function (r) { return r.field; }", record_of(&one), one, &text),
                     WEFT_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "Argument 1 is no number"));
    assert_null(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(has_versions_only_where_wholeness_matters),
                                       cmocka_unit_test(freezes_an_array_in_a_record_without_its_gaps),
                                       cmocka_unit_test(refuses_a_record_argument)};
    return cmocka_run_group_tests(tests, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}
