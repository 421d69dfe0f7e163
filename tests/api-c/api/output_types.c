/* Tests results of every element type, and cells of many components. */
#include <math.h>

#include "support.h"

static const char COPY_SOURCE[] = "function (a) { return a[this.thread.x]; }";

TEST(integers_are_converted_as_in_typed_arrays) {
    skip_on_gl("it has no integer results");
    double in[] = {-1.9, 300.5, 70000, 4294967301.0, -2147483649.0, NAN, INFINITY};
    int8_t bytes[COUNT_OF(in)];
    uint16_t shorts[COUNT_OF(in)];
    int32_t words[COUNT_OF(in)];
    weft_kernel *kernel = make_kernel(COPY_SOURCE);
    weft_kernel_set_precision(kernel, WEFT_PRECISION_DOUBLE);
    assert_ok(run(kernel, ARGUMENTS(DOUBLES(in)), weft_array_1d(WEFT_INT8, bytes, COUNT_OF(in))));
    assert_ok(run(kernel, ARGUMENTS(DOUBLES(in)), weft_array_1d(WEFT_UINT16, shorts, COUNT_OF(in))));
    assert_ok(run(kernel, ARGUMENTS(DOUBLES(in)), weft_array_1d(WEFT_INT32, words, COUNT_OF(in))));
    assert_memory_equal(bytes, ((int8_t[]){-1, 44, 112, 5, -1, 0, 0}), sizeof bytes);
    assert_memory_equal(shorts, ((uint16_t[]){65535, 300, 4464, 5, 65535, 0, 0}), sizeof shorts);
    assert_memory_equal(words, ((int32_t[]){-1, 300, 70000, 5, INT32_MAX, 0, 0}), sizeof words);
    weft_kernel_destroy(kernel);
}

TEST(clamped_bytes_round_halves_to_even) {
    skip_on_gl("it has no integer results");
    float in[] = {-3, 0.5F, 0.50001F, 1.5F, 2.5F, 254.5F, 254.6F, 1e30F, NAN};
    uint8_t out[COUNT_OF(in)];
    weft_value result = weft_array_1d(WEFT_UINT8, out, COUNT_OF(out));
    result.as.array.flags = WEFT_ARRAY_CLAMPED;
    assert_ok(run_source(COPY_SOURCE, ARGUMENTS(FLOATS(in)), result));
    assert_memory_equal(out, ((uint8_t[]){0, 0, 1, 2, 2, 254, 255, 255, 0}), sizeof out);
}

TEST(whole_numbers_come_back_exact_or_not_at_all) {
    static const char source[] = "function () { return Math.imul(this.thread.x + 1, 0x9e3779b1) >>> 0; }";
    uint32_t words[37] = {0};
    double numbers[COUNT_OF(words)] = {0};
    if (is_on_gl()) {
        assert_fails(run_source(source, NO_ARGUMENTS, weft_array_1d(WEFT_UINT32, words, 1)),
                     WEFT_ERROR_DEVICE, "integer");
        assert_fails(run_source(source, NO_ARGUMENTS, DOUBLES(numbers)), WEFT_ERROR_DEVICE, "whole numbers");
        return;
    }
    assert_ok(run_source(source, NO_ARGUMENTS, weft_array_1d(WEFT_UINT32, words, COUNT_OF(words))));
    assert_ok(run_source(source, NO_ARGUMENTS, DOUBLES(numbers)));
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        assert_true(words[i] == (i + 1) * 0x9e3779b1 && numbers[i] == words[i]);
}

static void check_wide_cells(int components, size_t width) {
    static float cells[40 * 128 + 1], picked[40];
    weft_kernel *kernel = make_kernel("function (n) {"
                                      "  const cell = new Float32Array(n);"
                                      "  for (let i = 0; i < n; i++) cell[i] = this.thread.x * n + i;"
                                      "  return cell;"
                                      "}");
    weft_value wide = weft_array_1d(WEFT_FLOAT32, cells, width);
    size_t count = width * (size_t)components;
    wide.as.array.components = components;
    cells[count] = -1;
    assert_ok(run(kernel, ARGUMENTS(weft_number(components)), wide));
    for (size_t i = 0; i <= count; i++)
        assert_true(cells[i] == (i < count ? (float)i : -1));
    assert_ok(run_source(
        "function (t) { const cell = t[this.thread.x]; return cell[cell.length - 1] + t[0][4] + t[99][4]; }",
        ARGUMENTS(wide), weft_array_1d(WEFT_FLOAT32, picked, width)));
    for (size_t x = 0; x < width; x++)
        assert_true(picked[x] == (float)((x + 1) * (size_t)components + 3));
    weft_kernel_destroy(kernel);
}

TEST(wide_cells_are_written_and_read) {
    skip_on_gl("a texel has 4 values");
    check_wide_cells(5, 3);
    check_wide_cells(11, 37);
    check_wide_cells(128, 17);
}

int run_output_type_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_converted_as_in_typed_arrays),
        cmocka_unit_test(clamped_bytes_round_halves_to_even),
        cmocka_unit_test(whole_numbers_come_back_exact_or_not_at_all),
        cmocka_unit_test(wide_cells_are_written_and_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
