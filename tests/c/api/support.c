#include "support.h"

#include <string.h>

weft_device *device;
weft_error last_error;

const char DOUBLE_SOURCE[] = "function (a) { return a[this.thread.x] * 2; }";

void check_ok(weft_status status, const char *file, int line) {
    if (status == WEFT_OK)
        return;
    print_error("Status %d: %s\n", status, last_error.message);
    _fail(file, line);
}

void check_failure(weft_status status, weft_status expected, const char *word, const char *file, int line) {
    if (status == expected && last_error.status == expected && strcasestr(last_error.message, word))
        return;
    print_error("Expected status %d and '%s', but got status %d: %s\n", expected, word, status,
                last_error.message);
    _fail(file, line);
}

void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        if (actual[i] != expected[i]) {
            print_error("Element %zu is %.9g, expected %.9g\n", i, actual[i], expected[i]);
            _fail(file, line);
        }
    }
}

weft_kernel *make_kernel(const char *source) {
    weft_kernel *kernel = NULL;
    assert_ok(weft_kernel_create(device, source, &kernel, &last_error));
    return kernel;
}

weft_buffer *make_buffer(weft_value array) {
    weft_buffer *buffer = NULL;
    assert_ok(weft_buffer_create(device, &array.as.array, &buffer, &last_error));
    return buffer;
}

weft_status run(weft_kernel *kernel, const weft_value *arguments, size_t argument_count, weft_value result) {
    return weft_kernel_run(kernel, arguments, argument_count, result, &last_error);
}

weft_status set_constant(weft_kernel *kernel, const char *name, weft_value value) {
    return weft_kernel_set_constant(kernel, name, value, &last_error);
}

weft_status run_source(const char *source, const weft_value *arguments, size_t argument_count,
                       weft_value result) {
    weft_kernel *kernel = make_kernel(source);
    weft_status status = run(kernel, arguments, argument_count, result);
    weft_kernel_destroy(kernel);
    return status;
}

float run_cell(weft_kernel *kernel, const weft_value *arguments, size_t argument_count) {
    float cell[1] = {0};
    assert_ok(run(kernel, arguments, argument_count, FLOATS(cell)));
    return cell[0];
}
