/* Tests arguments and results in the caller's memory: strides, element types, edges and overlap. */
#include <string.h>
#include <unistd.h>

#include "support.h"

TEST(argument_strides_skip_padding) {
    const float padded[] = {1, 2, -1, 3, 4, -1, -1, 5, 6, -1, 7, 8};
    weft_value volume = weft_array_3d(WEFT_FLOAT32, padded, 2, 2, 2);
    volume.as.array.row_stride = 3;
    volume.as.array.plane_stride = 7;
    float out[12] = {0};
    assert_ok(run_source("function (v) { return v[this.thread.z][this.thread.y][this.thread.x]; }",
                         ARGUMENTS(volume), weft_array_3d(WEFT_FLOAT32, out, 3, 2, 2)));
    assert_floats(out, 1, 2, 0, 3, 4, 0, 5, 6, 0, 7, 8, 0);
}

TEST(flat_indexing_skips_padding) {
    const float padded[] = {1, 2, -1, 3, 4};
    weft_value rows = weft_array_2d(WEFT_FLOAT32, padded, 2, 2);
    rows.as.array.row_stride = 3;
    float out[5] = {0};
    assert_ok(run_source(DOUBLE_SOURCE, ARGUMENTS(rows), FLOATS(out)));
    assert_floats(out, 2, 4, 6, 8, 0);
}

TEST(rows_may_lie_anywhere) {
    static const char *const sources[] = {
        "function (a) { return a[this.thread.x][2] + a[1][this.thread.x]; }",
        "function (a) { return a[this.thread.x * 3 + 2] + a[3 + this.thread.x]; }"};
    float first[] = {1, 2, 3}, second[] = {40, 50, 60}, result[2];
    float *rows[] = {first, second};
    weft_value list = weft_array_2d(WEFT_FLOAT32, (void *)rows, 3, 2);
    list.as.array.flags = WEFT_ARRAY_OF_ROWS;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        weft_kernel *kernel = make_kernel(sources[i]);
        assert_ok(run(kernel, ARGUMENTS(list), FLOATS(result)));
        assert_floats(result, 43, 110);
        weft_plan *plan = make_plan();
        add_result(plan, add_step(plan, kernel, ARGUMENTS((weft_value){WEFT_PLAN_INPUT, .as.index = 0}), 2));
        result[0] = result[1] = 0;
        assert_ok(run_plan(plan, ARGUMENTS(list), RESULTS(FLOATS(result))));
        assert_floats(result, 43, 110);
        weft_plan_destroy(plan);
        weft_kernel_destroy(kernel);
    }
    assert_fails(run_source("() => 1", NO_ARGUMENTS, list), WEFT_ERROR_ARGUMENT, "list of rows");
    rows[1] = NULL;
    assert_fails(run_source(sources[0], ARGUMENTS(list), FLOATS(result)), WEFT_ERROR_ARGUMENT, "NULL");
    list.as.array.row_stride = 4;
    assert_fails(run_source(sources[0], ARGUMENTS(list), FLOATS(result)), WEFT_ERROR_ARGUMENT, "no strides");
}

TEST(result_strides_leave_padding_alone) {
    float out[12] = {0};
    weft_value result = weft_array_3d(WEFT_FLOAT32, out, 2, 2, 2);
    result.as.array.row_stride = 3;
    result.as.array.plane_stride = 7;
    assert_ok(run_source("function () { const { x, y, z } = this.thread; return 1 + x + y * 2 + z * 4; }",
                         NO_ARGUMENTS, result));
    assert_floats(out, 1, 2, 0, 3, 4, 0, 0, 5, 6, 0, 7, 8);
}

TEST(strides_of_vectors_count_elements) {
    const float padded[] = {1, 2, -1, 3, 4};
    float out[6] = {0};
    weft_value column = weft_array_2d(WEFT_FLOAT32, padded, 1, 2),
               result = weft_array_2d(WEFT_FLOAT32, out, 1, 2);
    column.as.array.components = result.as.array.components = 2;
    column.as.array.row_stride = 3;
    result.as.array.row_stride = 4;
    assert_ok(run_source("function (m) { const p = m[this.thread.y][0]; return [p[1], p[0]]; }",
                         ARGUMENTS(column), result));
    assert_floats(out, 2, 1, 0, 0, 4, 3);
}

TEST(result_type_is_independent_of_precision) {
    weft_kernel *kernel = make_kernel("function (v) { return v / 3; }");
    double wide = 0;
    assert_ok(run(kernel, ARGUMENTS(weft_number(1)), weft_array_1d(WEFT_FLOAT64, &wide, 1)));
    assert_true(wide == 1.0f / 3);

    weft_kernel_set_precision(kernel, WEFT_PRECISION_DOUBLE);
    if (is_on_gl()) {
        assert_fails(run(kernel, ARGUMENTS(weft_number(1)), weft_array_1d(WEFT_FLOAT64, &wide, 1)),
                     WEFT_ERROR_DEVICE, "float64");
    } else {
        assert_ok(run(kernel, ARGUMENTS(weft_number(1)), weft_array_1d(WEFT_FLOAT64, &wide, 1)));
        assert_true(wide == 1.0 / 3);
        assert_true(run_cell(kernel, ARGUMENTS(weft_number(1))) == (float)(1.0 / 3));
    }
    weft_kernel_destroy(kernel);
}

TEST(prepare_reports_components_and_writes_nothing) {
    weft_kernel *kernel = make_kernel("function (v) { return [v, v, v]; }");
    float out[3] = {0};
    weft_array layout = weft_array_1d(WEFT_FLOAT32, out, 1).as.array;
    assert_ok(weft_kernel_prepare(kernel, ARGUMENTS(weft_number(7)), &layout, &last_error));
    assert_int_equal(layout.components, 3);
    assert_floats(out, 0, 0, 0);
    weft_kernel_destroy(kernel);
}

TEST(nothing_past_the_ends_is_touched) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    char *in = map_fenced(page_bytes), *out = map_fenced(page_bytes);
    memset(in, 1, page_bytes);
    weft_kernel *kernel = make_kernel("function (head, tail) {\n"
                                      "  const x = this.thread.x;\n"
                                      "  return head[x - 1] + tail[x] + tail[x + 1] + tail[x * 2];\n"
                                      "}");
    const size_t widths[] = {1, 17, 67, 131};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        size_t width = widths[i];
        float *result = (float *)(out + page_bytes) - width;
        assert_ok(run(kernel,
                      ARGUMENTS(weft_array_1d(WEFT_UINT8, in, width),
                                weft_array_1d(WEFT_UINT8, in + page_bytes - width, width)),
                      weft_array_1d(WEFT_FLOAT32, result, width)));
        for (size_t x = 0; x < width; x++)
            assert_true(result[x] == (x > 0) + 1 + (x + 1 < width) + (x * 2 < width));
    }
    weft_kernel_destroy(kernel);
    unmap_fenced(in, page_bytes);
    unmap_fenced(out, page_bytes);
}

TEST(result_may_overlap_an_argument) {
    float memory[] = {1, 2, 3, 4, 5, 6};
    weft_value first_half = weft_array_1d(WEFT_FLOAT32, memory, 3);
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_ok(run(kernel, ARGUMENTS(first_half), weft_array_1d(WEFT_FLOAT32, memory + 3, 3)));
    assert_floats(memory, 1, 2, 3, 2, 4, 6);
    assert_ok(run(kernel, ARGUMENTS(first_half), weft_array_1d(WEFT_FLOAT32, memory + 1, 3)));
    assert_floats(memory, 1, 2, 4, 6, 4, 6);
    weft_kernel_destroy(kernel);
}

TEST(result_may_overlap_a_constant) {
    float memory[] = {1, 2};
    weft_kernel *kernel = make_kernel("function () { return this.constants.table[1 - this.thread.x] + 1; }");
    assert_ok(set_constant(kernel, "table", FLOATS(memory)));
    for (int round = 0; round < 3; round++)
        assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(memory)));
    assert_floats(memory, 5, 4);
    weft_kernel_destroy(kernel);
}

TEST(arguments_may_overlap_each_other) {
    const float a[] = {2, 3};
    float out[2] = {0};
    assert_ok(run_source("function (a, b) { return a[this.thread.x] * b[0]; }",
                         ARGUMENTS(FLOATS(a), FLOATS(a)), FLOATS(out)));
    assert_floats(out, 4, 6);
}

int run_array_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(argument_strides_skip_padding),
        cmocka_unit_test(flat_indexing_skips_padding),
        cmocka_unit_test(rows_may_lie_anywhere),
        cmocka_unit_test(result_strides_leave_padding_alone),
        cmocka_unit_test(strides_of_vectors_count_elements),
        cmocka_unit_test(result_type_is_independent_of_precision),
        cmocka_unit_test(prepare_reports_components_and_writes_nothing),
        cmocka_unit_test(nothing_past_the_ends_is_touched),
        cmocka_unit_test(result_may_overlap_an_argument),
        cmocka_unit_test(result_may_overlap_a_constant),
        cmocka_unit_test(arguments_may_overlap_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
