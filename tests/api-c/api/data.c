/* Tests data that is more than a grid of float32s: float64s, ragged rows, missing values and lists of
 * records. */
#include <string.h>

#include "support.h"

#define ITEMS(of_kind, ...)                                                                                 \
    (weft_value) {                                                                                          \
        of_kind, .as.items = { COUNT_OF(((weft_value[]){__VA_ARGS__})), (weft_value[]){__VA_ARGS__}, NULL } \
    }
#define INTEGERS(array) weft_array_1d(WEFT_INT32, array, COUNT_OF(array))

static weft_value named(weft_value record, const char *const *names) {
    record.as.items.names = names;
    return record;
}

TEST(precision_follows_the_data_unless_it_is_set) {
    skip_on_gl("it has no float64");
    double times[] = {1767225600000, 1767225601500};
    weft_kernel *kernel = make_kernel("function (t, start) { return t[1] - start; }");
    assert_true(run_cell(kernel, ARGUMENTS(DOUBLES(times), weft_number(times[0]))) == 1500);
    float small[] = {0, 0x1p24F};
    assert_true(run_cell(kernel, ARGUMENTS(FLOATS(small), weft_number(0.5))) == 0x1p24F);
    assert_true(run_cell(kernel, ARGUMENTS(FLOATS(small), weft_number(0x1p24 + 0.5))) == -0.5F);
    weft_kernel_set_precision(kernel, WEFT_PRECISION_SINGLE);
    assert_true(run_cell(kernel, ARGUMENTS(DOUBLES(times), weft_number(times[0]))) == 0);
    weft_kernel_destroy(kernel);
}

TEST(promised_whole_numbers_are_exact) {
    float factors[] = {46341, 46341}, result = 0;
    weft_value input = FLOATS(factors), output = weft_array_1d(WEFT_FLOAT32, &result, 1);
    weft_kernel *kernel = make_kernel("function (a) { return a[0] * a[1] % 1000; }");
    assert_true(run_cell(kernel, &input, 1) == 256);
    input.as.array.flags = output.as.array.flags = WEFT_ARRAY_WHOLES(16);
    assert_true(run_cell(kernel, &input, 1) == 281);
    assert_fails(run(kernel, &input, 1, output), WEFT_ERROR_ARGUMENT, "promised");
    weft_kernel_destroy(kernel);
}

static const char LAST_SOURCE[] =
    "function (a) { const r = a[this.thread.x]; return r[r.length - 1] ?? -1; }";

TEST(ragged_rows_have_their_lengths_and_kinds) {
    float elements[] = {7, 8, 9, 0}, out[4];
    uint8_t kinds[] = {WEFT_NUMBER, WEFT_NUMBER, WEFT_NUMBER, WEFT_NULL};
    int32_t starts[] = {0, 1, 1, 3, 4};
    weft_value rows =
        ITEMS(WEFT_IRREGULAR, FLOATS(elements), weft_array_1d(WEFT_UINT8, kinds, 4), INTEGERS(starts));
    assert_ok(run_source(LAST_SOURCE, &rows, 1, FLOATS(out)));
    assert_floats(out, 7, -1, 9, -1);
}

TEST(starts_that_are_wrong_read_nothing_outside) {
    float elements[] = {7, 8}, out[4];
    int32_t starts[] = {-5, -2, 1000000, 1, INT32_MIN};
    weft_value rows = ITEMS(WEFT_IRREGULAR, FLOATS(elements), weft_number(0), INTEGERS(starts));
    assert_ok(run_source(LAST_SOURCE, &rows, 1, FLOATS(out)));
    assert_floats(out, -1, -1, -1, -1);
}

TEST(malformed_composites_are_refused) {
    float numbers[] = {1, 2}, out[1];
    weft_value array = FLOATS(numbers), zero = weft_number(0);
    const weft_value malformed[] = {
        ITEMS(WEFT_IRREGULAR, array),
        ITEMS(WEFT_IRREGULAR, zero, zero),
        ITEMS(WEFT_IRREGULAR, array, array),
        ITEMS(WEFT_IRREGULAR, array, zero, array),
        ITEMS(WEFT_COLUMNS, array),
        ITEMS(WEFT_COLUMNS, named(ITEMS(WEFT_RECORD, zero), (const char *[]){"x"})),
        {WEFT_COLUMNS, .as.items = {0}}};
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        assert_fails(run_source("function (a) { return a.length; }", &malformed[i], 1, FLOATS(out)),
                     WEFT_ERROR_ARGUMENT, "WEFT_");
}

TEST(columns_are_a_list_of_records) {
    float masses[] = {1, 2, 3}, out[4];
    weft_value record = ITEMS(WEFT_RECORD, FLOATS(masses), {.kind = WEFT_OPAQUE});
    weft_value list = ITEMS(WEFT_COLUMNS, named(record, (const char *[]){"mass", "name"}));
    assert_ok(
        run_source("function (a) { return a[this.thread.x]?.mass ?? -a.length; }", &list, 1, FLOATS(out)));
    assert_floats(out, 1, 2, 3, -3);
    assert_fails(run_source("function (a) { return a[0].name ?? 0; }", &list, 1, FLOATS(out)),
                 WEFT_ERROR_SOURCE, "`name`");
}

/* Runs a kernel on a list of `count` records, and returns how many lines its IR has. */
static size_t run_on_records(size_t count) {
    enum { MOST = 2000 };
    static weft_value fields[MOST][3], records[MOST];
    static const char *const names[] = {"id", "weight", "parent"};
    for (size_t i = 0; i < count; i++) {
        fields[i][0] = weft_number(100000 + (double)i);
        fields[i][1] = weft_number((double)i / 4);
        fields[i][2] = i % 2 ? weft_number(0) : (weft_value){.kind = WEFT_NULL};
        records[i] = (weft_value){WEFT_RECORD, .as.items = {3, fields[i], names}};
    }
    weft_kernel *kernel = make_kernel("function () { const r = this.constants.list[this.thread.x + 20]; "
                                      "return r.id * r.id % 1000 + r.weight + (r.parent ?? 1000); }");
    assert_ok(set_constant(kernel, "list", (weft_value){WEFT_LIST, .as.items = {count, records, NULL}}));
    float out[2];
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(out)));
    assert_floats(out, 1405, 446.25F);
    char *text = NULL;
    assert_ok(
        weft_kernel_emit(kernel, NO_ARGUMENTS, (weft_array[]){FLOATS(out).as.array}, "ir", &text, NULL));
    size_t lines = 0;
    for (const char *at = strchr(text, '\n'); at; at = strchr(at + 1, '\n'))
        lines++;
    weft_text_free(text);
    weft_kernel_destroy(kernel);
    return lines;
}

TEST(the_code_for_a_list_of_records_does_not_grow_with_it) {
    assert_int_equal(run_on_records(2000), run_on_records(30));
}

int run_data_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precision_follows_the_data_unless_it_is_set),
        cmocka_unit_test(promised_whole_numbers_are_exact),
        cmocka_unit_test(ragged_rows_have_their_lengths_and_kinds),
        cmocka_unit_test(starts_that_are_wrong_read_nothing_outside),
        cmocka_unit_test(malformed_composites_are_refused),
        cmocka_unit_test(columns_are_a_list_of_records),
        cmocka_unit_test(the_code_for_a_list_of_records_does_not_grow_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
