/* Implements the assertions and shortcuts that the C tests share; see support.h. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

weft_device *device;
weft_error last_error;

const char DOUBLE_SOURCE[] = "function (a) { return a[this.thread.x] * 2; }";
const char ENDLESS_SOURCE[] = "function () { let trips = 0; while (true) trips++; return trips; }";
const char WARNING_SOURCE[] = "() => { const p = [1, 2], q = p; q[0] = 3; return p[0]; }";

void use_device(const char *name) {
    weft_device_close(device);
    if (weft_device_open(name, &device, &last_error) != WEFT_OK) {
        fprintf(stderr, "%s\n", last_error.message);
        exit(EXIT_FAILURE);
    }
    if (name) /* Naming the automatic device would open its GPU. */
        printf("%s: %s\n", weft_device_name(device), weft_device_description(device));
}

bool is_on_gl(void) {
    return strncmp(weft_device_name(device), "gl", 2) == 0;
}

bool is_on_cuda(void) {
    return strncmp(weft_device_name(device), "cuda", 4) == 0;
}

void skip_on_gl(const char *reason) {
    if (is_on_gl()) {
        print_message("Not for GL: %s\n", reason);
        skip();
    }
}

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

weft_plan *make_plan(void) {
    weft_plan *plan = NULL;
    assert_ok(weft_plan_create(&plan, &last_error));
    return plan;
}

weft_value add_step(weft_plan *plan, weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                    size_t width) {
    weft_array grid = weft_array_1d(WEFT_FLOAT32, NULL, width).as.array;
    weft_value step = {0};
    assert_ok(weft_plan_add_step(plan, kernel, arguments, argument_count, &grid, &step, &last_error));
    return step;
}

void add_result(weft_plan *plan, weft_value step) {
    assert_ok(weft_plan_add_result(plan, step, &last_error));
}

weft_status run_plan(weft_plan *plan, const weft_value *inputs, size_t input_count, const weft_value *results,
                     size_t result_count) {
    return weft_plan_run(plan, inputs, input_count, results, result_count, &last_error);
}

weft_task *submit(weft_kernel *kernel, const weft_value *arguments, size_t argument_count, weft_value result,
                  weft_queue *queue) {
    weft_task *task = NULL;
    assert_ok(weft_kernel_submit(kernel, arguments, argument_count, &result, 1, queue, &task, &last_error));
    return task;
}

weft_status finish(weft_task *task) {
    return weft_task_finish(task, &last_error);
}

void assert_sums_along(const char *const *route, size_t count) {
    static const char source[] = "function (a, b) { return a[this.thread.x] + b[this.thread.x]; }";
    float numbers[] = {1, 10}, sums[3] = {1, 1, 1};
    weft_value buffers[3];
    for (size_t i = 0; i < 3; i++)
        buffers[i] = weft_buffer_value(make_buffer(FLOATS(numbers)));
    for (size_t i = 0; i < count; i++) {
        weft_device *there = NULL;
        weft_kernel *add = NULL;
        assert_ok(weft_device_open(route[i], &there, &last_error));
        assert_ok(weft_kernel_create(there, source, &add, &last_error));
        assert_ok(run(add, ARGUMENTS(buffers[i % 3], buffers[(i + 1) % 3]), buffers[(i + 2) % 3]));
        sums[(i + 2) % 3] = sums[i % 3] + sums[(i + 1) % 3];
        weft_kernel_destroy(add);
        weft_device_close(there);
    }
    for (size_t i = 0; i < 3; i++) {
        assert_ok(weft_buffer_read(buffers[i].as.buffer, numbers, sizeof numbers, &last_error));
        assert_floats(numbers, sums[i], 10 * sums[i]);
        weft_buffer_release(buffers[i].as.buffer);
    }
}

void count_warning(void *user, const char *message) {
    *(int *)user += message[0] != '\0';
}

weft_value allocate_floats(size_t count) {
    weft_array layout = weft_array_1d(WEFT_FLOAT32, NULL, count).as.array;
    weft_buffer *buffer = NULL;
    assert_ok(weft_buffer_allocate(device, &layout, &buffer, &last_error));
    return weft_buffer_value(buffer);
}

char *map_fenced(size_t bytes) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, bytes + 2 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    assert_int_equal(mprotect(pages + page_bytes, bytes, PROT_READ | PROT_WRITE), 0);
    return pages + page_bytes;
}

void unmap_fenced(char *memory, size_t bytes) {
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    munmap(memory - page_bytes, bytes + 2 * page_bytes);
}

void check_doubles(const double *actual, const double *expected, size_t count, const char *file, int line) {
    for (size_t i = 0; i < count; i++) {
        if (actual[i] != expected[i] && !(isnan(actual[i]) && isnan(expected[i]))) {
            print_error("Number %zu is %.17g, and should be %.17g\n", i, actual[i], expected[i]);
            _fail(file, line);
        }
    }
}

double fold_in_c(weft_fold fold, double folded, double value) {
    if (fold == WEFT_FOLD_SUM || isnan(folded) || isnan(value))
        return folded + value;
    return fold == WEFT_FOLD_MIN ? fmin(folded, value) : fmax(folded, value);
}
