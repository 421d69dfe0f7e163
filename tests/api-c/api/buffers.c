/* Tests buffers: creating and reading them, passing them between kernels, and their lifetime. */
#include "support.h"

TEST(buffer_holds_a_copy_without_gaps) {
    int16_t padded[] = {1, 2, -1, 3, 4};
    weft_value rows = weft_array_2d(WEFT_INT16, padded, 2, 2);
    rows.as.array.row_stride = 3;
    weft_buffer *buffer = make_buffer(rows);
    padded[0] = 9;

    weft_array layout = weft_buffer_layout(buffer);
    assert_null(layout.data);
    assert_int_equal(layout.element, WEFT_INT16);
    assert_int_equal(layout.rank, 2);
    assert_int_equal(layout.size[0], 2);
    assert_int_equal(layout.size[1], 2);

    int16_t out[4] = {0};
    assert_ok(weft_buffer_read(buffer, out, sizeof out, &last_error));
    assert_memory_equal(out, ((int16_t[]){1, 2, 3, 4}), sizeof out);
    weft_buffer_release(buffer);
}

TEST(buffer_without_data_is_zeros_even_in_reused_storage) {
    float out[] = {1, 2, 3};
    weft_buffer_release(make_buffer(FLOATS(out)));
    weft_buffer *buffer = make_buffer(weft_array_1d(WEFT_FLOAT32, NULL, 3));
    assert_ok(weft_buffer_read(buffer, out, sizeof out, &last_error));
    assert_floats(out, 0, 0, 0);
    weft_buffer_release(buffer);
}

TEST(read_into_too_little_room_writes_nothing) {
    float out[] = {7, 7, 7};
    weft_buffer *buffer = make_buffer(weft_array_1d(WEFT_FLOAT32, NULL, 3));
    assert_fails(weft_buffer_read(buffer, out, sizeof out - 1, &last_error), WEFT_ERROR_ARGUMENT, "12");
    assert_floats(out, 7, 7, 7);
    weft_buffer_release(buffer);
}

TEST(buffers_carry_results_from_run_to_run) {
    float data[] = {1, 2, 3};
    weft_buffer *buffers[] = {make_buffer(FLOATS(data)), make_buffer(FLOATS(data))};
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    for (int i = 0; i < 4; i++)
        assert_ok(
            run(kernel, ARGUMENTS(weft_buffer_value(buffers[i % 2])), weft_buffer_value(buffers[1 - i % 2])));
    assert_ok(weft_buffer_read(buffers[0], data, sizeof data, &last_error));
    assert_floats(data, 16, 32, 48);
    weft_kernel_destroy(kernel);
    weft_buffer_release(buffers[0]);
    weft_buffer_release(buffers[1]);
}

TEST(buffer_holds_vectors) {
    weft_value shape = weft_array_1d(WEFT_FLOAT32, NULL, 2);
    shape.as.array.components = 3;
    weft_buffer *buffer = make_buffer(shape);
    assert_int_equal(weft_buffer_layout(buffer).components, 3);
    assert_ok(
        run_source("function () { return [this.thread.x, 5, 7]; }", NO_ARGUMENTS, weft_buffer_value(buffer)));
    float out[2] = {0};
    assert_ok(run_source("function (a) { const p = a[this.thread.x]; return p[0] + p[2]; }",
                         ARGUMENTS(weft_buffer_value(buffer)), FLOATS(out)));
    assert_floats(out, 7, 8);
    weft_buffer_release(buffer);
}

TEST(buffer_lasts_while_it_is_retained_or_a_constant) {
    const float data[] = {4, 5}, other[] = {8, 9};
    weft_buffer *buffer = make_buffer(FLOATS(data));
    assert_ptr_equal(weft_buffer_retain(buffer), buffer);
    weft_buffer_release(buffer);

    weft_kernel *kernel = make_kernel("function () { return this.constants.table[1]; }");
    assert_ok(set_constant(kernel, "table", weft_buffer_value(buffer)));
    weft_buffer_release(buffer);
    /* A new buffer would reuse the storage if it had been freed. */
    weft_buffer *successor = make_buffer(FLOATS(other));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 5);
    weft_buffer_release(successor);
    weft_kernel_destroy(kernel);
}

TEST(allocated_buffer_has_the_layout_and_takes_a_result) {
    weft_array layout = weft_array_2d(WEFT_FLOAT64, NULL, 2, 3).as.array;
    layout.components = 2;
    layout.row_stride = 100;
    weft_buffer *buffer = NULL;
    assert_ok(weft_buffer_allocate(device, &layout, &buffer, &last_error));
    double out[3][2][2] = {0};
    assert_int_equal(weft_buffer_bytes(buffer), sizeof out);
    assert_ok(run_source("function () { return [this.thread.x, this.thread.y]; }", NO_ARGUMENTS,
                         weft_buffer_value(buffer)));
    assert_ok(weft_buffer_read(buffer, out, sizeof out, &last_error));
    assert_memory_equal(out, ((double[]){0, 0, 1, 0, 0, 1, 1, 1, 0, 2, 1, 2}), sizeof out);
    weft_buffer_release(buffer);
}

TEST(bad_layout_is_not_allocated) {
    weft_array layout = weft_array_1d(WEFT_FLOAT32, NULL, 2).as.array;
    weft_buffer *buffer = NULL;
    assert_fails(weft_buffer_allocate(NULL, &layout, &buffer, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_buffer_allocate(device, NULL, &buffer, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_buffer_allocate(device, &layout, NULL, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    layout.components = 129;
    assert_fails(weft_buffer_allocate(device, &layout, &buffer, &last_error), WEFT_ERROR_ARGUMENT,
                 "129 comp");
    assert_null(buffer);
}

TEST(empty_buffer_reads_as_zeros) {
    weft_buffer *buffer = make_buffer(weft_array_1d(WEFT_FLOAT32, NULL, 0));
    float out[] = {7, 7};
    assert_int_equal(weft_buffer_bytes(buffer), 0);
    assert_ok(weft_buffer_read(buffer, NULL, 0, &last_error));
    assert_ok(run_source(DOUBLE_SOURCE, ARGUMENTS(weft_buffer_value(buffer)), FLOATS(out)));
    assert_floats(out, 0, 0);
    weft_buffer_release(buffer);
}

TEST(buffer_is_shared_only_while_another_holds_it) {
    weft_buffer *buffer = make_buffer(weft_array_1d(WEFT_FLOAT32, NULL, 1));
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    run_cell(kernel, ARGUMENTS(weft_buffer_value(buffer)));
    assert_false(weft_buffer_is_shared(buffer));

    assert_ok(set_constant(kernel, "table", weft_buffer_value(buffer)));
    assert_true(weft_buffer_is_shared(buffer));
    assert_ok(set_constant(kernel, "table", weft_number(0)));
    assert_false(weft_buffer_is_shared(buffer));

    weft_plan *plan = make_plan();
    add_step(plan, kernel, ARGUMENTS(weft_buffer_value(buffer)), 1);
    assert_true(weft_buffer_is_shared(buffer));
    weft_plan_destroy(plan);
    assert_false(weft_buffer_is_shared(buffer));
    weft_kernel_destroy(kernel);
    weft_buffer_release(buffer);
}

TEST(releasing_caches_forgets_only_the_code_of_destroyed_kernels) {
    static const char kept_source[] = "() => 41", dropped_source[] = "() => 42";
    float out[1] = {0};
    weft_kernel *kept = make_kernel(kept_source);
    run_cell(kept, NO_ARGUMENTS);
    assert_ok(run_source(dropped_source, NO_ARGUMENTS, FLOATS(out)));
    weft_release_caches();

    uint64_t before = weft_compile_count();
    assert_true(run_cell(kept, NO_ARGUMENTS) == 41);
    assert_ok(run_source(kept_source, NO_ARGUMENTS, FLOATS(out)));
    assert_int_equal(weft_compile_count(), before);
    assert_ok(run_source(dropped_source, NO_ARGUMENTS, FLOATS(out)));
    assert_int_equal(weft_compile_count(), before + 1);
    assert_floats(out, 42);
    weft_kernel_destroy(kept);
}

TEST(oversized_buffer_is_refused) {
    /* The product of these sizes wraps to 0. */
    weft_array huge = weft_array_2d(WEFT_FLOAT32, NULL, SIZE_MAX / 2 + 1, 2).as.array;
    weft_buffer *buffer = NULL;
    assert_fails(weft_buffer_create(device, &huge, &buffer, &last_error), WEFT_ERROR_LIMIT, "elements");
    assert_null(buffer);
}

int run_buffer_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffer_holds_a_copy_without_gaps),
        cmocka_unit_test(buffer_without_data_is_zeros_even_in_reused_storage),
        cmocka_unit_test(read_into_too_little_room_writes_nothing),
        cmocka_unit_test(buffers_carry_results_from_run_to_run),
        cmocka_unit_test(buffer_holds_vectors),
        cmocka_unit_test(buffer_lasts_while_it_is_retained_or_a_constant),
        cmocka_unit_test(allocated_buffer_has_the_layout_and_takes_a_result),
        cmocka_unit_test(bad_layout_is_not_allocated),
        cmocka_unit_test(empty_buffer_reads_as_zeros),
        cmocka_unit_test(buffer_is_shared_only_while_another_holds_it),
        cmocka_unit_test(releasing_caches_forgets_only_the_code_of_destroyed_kernels),
        cmocka_unit_test(oversized_buffer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
