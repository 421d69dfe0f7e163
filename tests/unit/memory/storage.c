/* Tests how much memory the library takes, and how much it keeps for reuse. */
#include <stdio.h>

#include "allocator.h"
#include "inject.h"

enum { MEGABYTE = 1 << 20, MAX_KEPT_BYTES = 128 * MEGABYTE };

static weft_status allocate(size_t bytes, weft_buffer **buffer) {
    weft_array layout = weft_array_1d(WEFT_UINT8, NULL, bytes).as.array;
    return weft_buffer_allocate(device, &layout, buffer, &last_error);
}

static void allocate_and_release(size_t bytes) {
    weft_buffer *buffer = NULL;
    assert_ok(allocate(bytes, &buffer));
    weft_buffer_release(buffer);
}

TEST(released_storage_serves_a_buffer_of_about_its_size) {
    weft_release_caches();
    size_t before = bulk_requests();
    for (size_t bytes = 1000; bytes <= 1024; bytes++)
        allocate_and_release(bytes);
    assert_int_equal(bulk_requests(), before + 1);
    allocate_and_release(1025);
    allocate_and_release(500);
    assert_int_equal(bulk_requests(), before + 3);
}

TEST(kept_storage_is_bounded_and_can_be_released) {
    weft_release_caches();
    size_t before = live_bytes();
    for (size_t bytes = 1; bytes < 2 * (size_t)MAX_KEPT_BYTES; bytes += bytes / 3 + 1) {
        allocate_and_release(bytes);
        assert_in_range(live_bytes() - before, 1, MAX_KEPT_BYTES + MEGABYTE);
    }
    weft_release_caches();
    assert_int_equal(live_bytes(), before);
}

TEST(kept_storage_is_given_up_when_memory_is_short) {
    weft_release_caches();
    size_t before = live_bytes();
    allocate_and_release(MEGABYTE);
    begin_shortage((shortage){.first = 2}); /* the buffer itself is the first */
    allocate_and_release(1);
    assert_true(end_shortage());
    assert_true(live_bytes() - before < MEGABYTE);
}

TEST(chain_of_any_length_needs_two_buffers) {
    weft_kernel *kernel = make_kernel("function (a) { return a[this.thread.x] + 1; }");
    weft_plan *plan = make_plan();
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < 300; i++)
        value = add_step(plan, kernel, ARGUMENTS(value), 1);
    add_result(plan, value);
    float in[1] = {0}, out[1] = {0};
    weft_release_caches();
    size_t before = bulk_requests();
    for (int i = 0; i < 3; i++)
        assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    assert_floats(out, 300);
    assert_int_equal(bulk_requests(), before + 2);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

static void run_new_kernels(int first, int end) {
    for (int i = first; i < end; i++) {
        char source[32];
        float out[1] = {0};
        snprintf(source, sizeof source, "() => %d", i);
        assert_ok(run_source(source, NO_ARGUMENTS, FLOATS(out)));
        assert_true(out[0] == i);
    }
}

TEST(code_of_destroyed_kernels_is_bounded_and_can_be_released) {
    weft_release_caches();
    size_t before = live_blocks();
    run_new_kernels(100, 300);
    size_t full = live_blocks();
    run_new_kernels(300, 500);
    assert_int_equal(live_blocks(), full);
    weft_release_caches();
    assert_int_equal(live_blocks(), before);
}

int run_storage_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(released_storage_serves_a_buffer_of_about_its_size),
        cmocka_unit_test(kept_storage_is_bounded_and_can_be_released),
        cmocka_unit_test(kept_storage_is_given_up_when_memory_is_short),
        cmocka_unit_test(chain_of_any_length_needs_two_buffers),
        cmocka_unit_test(code_of_destroyed_kernels_is_bounded_and_can_be_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
