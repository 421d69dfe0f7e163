/* Tests every memory layout of an array on a round trip: to a GL device, through a buffer, and back. */
#include <stdlib.h>
#include <string.h>

#include "ir/interface.h"
#include "support.h"

enum { GAP_BYTE = 0x55 };

static const char COPY_SOURCE[] = "function (a) { return a[this.thread.z][this.thread.y][this.thread.x]; }";

static size_t extent_bytes(const weft_array *array) {
    return array->plane_stride * array->size[2] * weft_element_bytes(array->element);
}

static weft_array make_array(weft_array array, size_t gap) {
    array.rank = 3;
    array.row_stride = array.size[0] * (size_t)array.components + gap;
    array.plane_stride = array.row_stride * array.size[1] + 2 * gap;
    array.data = malloc(extent_bytes(&array));
    assert_non_null(array.data);
    memset(array.data, GAP_BYTE, extent_bytes(&array));
    return array;
}

static void store(const weft_array *array, size_t at, int number) {
    switch (array->element) {
    case WEFT_FLOAT32: ((float *)array->data)[at] = (float)number; break;
    case WEFT_FLOAT64: ((double *)array->data)[at] = number; break;
    case WEFT_INT8:
    case WEFT_UINT8: ((uint8_t *)array->data)[at] = (uint8_t)number; break;
    case WEFT_INT16:
    case WEFT_UINT16: ((uint16_t *)array->data)[at] = (uint16_t)number; break;
    case WEFT_INT32:
    case WEFT_UINT32: ((int32_t *)array->data)[at] = number; break;
    }
}

/* The period is a prime, so that no misplaced row or layer looks right. */
static weft_array make_ramp(weft_array layout, size_t gap) {
    weft_array made = make_array(layout, gap);
    const weft_array *array = &made;
    size_t count = 0;
    for (size_t z = 0; z < array->size[2]; z++)
        for (size_t y = 0; y < array->size[1]; y++)
            for (size_t i = 0; i < array->size[0] * (size_t)array->components; i++)
                store(array, z * array->plane_stride + y * array->row_stride + i, (int)(count++ % 127));
    return made;
}

/* Checks that the array holds the ramp and that its gaps are untouched, and frees it. */
static void assert_is_ramp(const weft_array *array, size_t gap) {
    void *expected = make_ramp(*array, gap).data;
    if (memcmp(array->data, expected, extent_bytes(array)) != 0)
        fail_msg("Wrong for %zu x %zu x %zu x %d of element %d, with flags %u and gaps of %zu",
                 array->size[0], array->size[1], array->size[2], array->components, array->element,
                 array->flags, gap);
    free(expected);
    free(array->data);
}

static void check_round_trip(weft_kernel *copy, weft_array layout, size_t gap) {
    weft_array from = make_ramp(layout, gap);
    weft_value between = weft_buffer_value(NULL);
    layout.element = layout.element == WEFT_FLOAT64 ? WEFT_FLOAT64 : WEFT_FLOAT32;
    layout.rank = 3;
    weft_array read = make_array(layout, 0), to = make_array(layout, gap);
    assert_ok(weft_buffer_allocate(device, &layout, &between.as.buffer, &last_error));
    assert_ok(run(copy, &(weft_value){WEFT_ARRAY, .as.array = from}, 1, between));
    assert_ok(run(copy, &between, 1, (weft_value){WEFT_ARRAY, .as.array = to}));
    assert_ok(weft_buffer_read(between.as.buffer, read.data, extent_bytes(&read), &last_error));
    assert_is_ramp(&to, gap);
    assert_is_ramp(&read, 0);
    weft_buffer_release(between.as.buffer);
    free(from.data);
}

/* A GL device keeps the rows of the first two sizes, and reshapes the others. */
static void check_shapes(weft_element element, int components, unsigned flags) {
    static const size_t sizes[][3] = {{17, 3, 3}, {16, 4, 2}, {3, 5, 7}, {2, 2, 2}, {67, 2, 2}};
    weft_kernel *copy = make_kernel(COPY_SOURCE);
    weft_kernel_set_flags(copy, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS);
    weft_array layout = {.element = element, .components = components, .flags = flags};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        memcpy(layout.size, sizes[i / 2], sizeof layout.size);
        check_round_trip(copy, layout, i % 2 ? 0 : 3);
    }
    weft_kernel_destroy(copy);
}

TEST(each_element_type_with_each_count_of_components) {
    for (weft_element element = WEFT_FLOAT32; element <= WEFT_UINT32; element++)
        for (int components = 1; components <= 4; components++)
            check_shapes(element, components, 0);
}

TEST(packing_changes_no_value) {
    for (int components = 1; components <= 4; components++)
        check_shapes(components % 2 ? WEFT_FLOAT32 : WEFT_FLOAT64, components, WEFT_ARRAY_AS_BYTES);
    check_shapes(WEFT_FLOAT32, 1, WEFT_ARRAY_FOUR_TO_A_TEXEL);
    check_shapes(WEFT_FLOAT64, 1, WEFT_ARRAY_FOUR_TO_A_TEXEL);
    check_shapes(WEFT_FLOAT32, 3, WEFT_ARRAY_FOUR_TO_A_TEXEL);
    check_shapes(WEFT_FLOAT32, 1, WEFT_ARRAY_AS_BYTES | WEFT_ARRAY_FOUR_TO_A_TEXEL);
}

/* This grid takes more than one copy to move, and needs a second layer on a minimal GL device. */
TEST(grid_longer_than_any_texture) {
    weft_kernel *copy = make_kernel(COPY_SOURCE);
    check_round_trip(copy, (weft_array){.size = {2048 * 2050 + 5, 1, 1}, .components = 4}, 0);
    weft_kernel_destroy(copy);
}

TEST(buffer_is_read_on_any_device_as_it_was_last_written) {
    static const char *const route[] = {"gl", "cpu", "gl", "gl", "interpreter", "cpu", "gl", "cpu"};
    assert_sums_along(route, COUNT_OF(route));
}

int run_layout_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_element_type_with_each_count_of_components),
        cmocka_unit_test(packing_changes_no_value),
        cmocka_unit_test(grid_longer_than_any_texture),
        cmocka_unit_test(buffer_is_read_on_any_device_as_it_was_last_written),
    };
    /* The other devices store an array as the host does. */
    return is_on_gl() ? cmocka_run_group_tests(tests, NULL, NULL) : 0;
}
