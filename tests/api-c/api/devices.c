/* Tests opening devices, and closing devices, kernels and buffers in any order. */
#include <stdlib.h>

#include "support.h"

TEST(environment_picks_the_default_device) {
    const char *name = weft_device_name(device);
    weft_device *opened = NULL;
    setenv("WEFT_DEVICE", name, 1);
    weft_status status = weft_device_open(NULL, &opened, &last_error);
    unsetenv("WEFT_DEVICE");
    assert_ok(status);
    assert_string_equal(weft_device_name(opened), name);
    weft_device_close(opened);
}

TEST(default_device_is_not_the_interpreter) {
    weft_device *opened = NULL;
    unsetenv("WEFT_DEVICE");
    assert_ok(weft_device_open(NULL, &opened, &last_error));
    assert_string_not_equal(weft_device_name(opened), "interpreter");
    assert_string_not_equal(weft_device_description(opened), "");
    weft_device_close(opened);
}

TEST(unknown_device_is_named) {
    weft_device *opened = device;
    assert_fails(weft_device_open("abacus", &opened, &last_error), WEFT_ERROR_DEVICE, "abacus");
    assert_ptr_equal(opened, device);
}

TEST(kernel_and_buffer_outlive_their_device) {
    weft_device *opened = NULL;
    weft_kernel *kernel = NULL;
    weft_buffer *buffer = NULL;
    const float data[] = {21};
    weft_array array = FLOATS(data).as.array;
    assert_ok(weft_device_open(weft_device_name(device), &opened, &last_error));
    assert_ok(weft_kernel_create(opened, DOUBLE_SOURCE, &kernel, &last_error));
    assert_ok(weft_buffer_create(opened, &array, &buffer, &last_error));
    weft_device_close(opened);

    assert_true(run_cell(kernel, ARGUMENTS(weft_buffer_value(buffer))) == 42);
    weft_kernel_destroy(kernel);
    weft_buffer_release(buffer);
}

TEST(cleaning_up_after_a_failure_needs_no_checks) {
    weft_device *opened = NULL;
    assert_int_equal(weft_device_open("abacus", &opened, NULL), WEFT_ERROR_DEVICE);
    weft_text_free(NULL);
    weft_buffer_release(NULL);
    weft_kernel_destroy(NULL);
    weft_device_close(opened);
}

int run_device_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(environment_picks_the_default_device),
        cmocka_unit_test(default_device_is_not_the_interpreter),
        cmocka_unit_test(unknown_device_is_named),
        cmocka_unit_test(kernel_and_buffer_outlive_their_device),
        cmocka_unit_test(cleaning_up_after_a_failure_needs_no_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
