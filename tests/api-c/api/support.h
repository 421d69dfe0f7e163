/* The assertions and shortcuts that the tests of weft.h share. */
#ifndef WEFT_TESTS_API_SUPPORT_H
#define WEFT_TESTS_API_SUPPORT_H

#include "../../unit/testing.h"
#include "weft.h"

/* The tests run on `device`. use_device closes it and opens another, or ends the program. */
extern weft_device *device;
void use_device(const char *name);

bool is_on_gl(void);
bool is_on_cuda(void);
void skip_on_gl(const char *reason);

/* Every group of api_test.c runs once on each device. Each returns its number of failures. */
int run_array_tests(void);
int run_buffer_tests(void);
int run_code_shape_tests(void);
int run_data_tests(void);
int run_definition_tests(void);
int run_device_tests(void);
int run_emit_tests(void);
int run_error_tests(void);
int run_explain_tests(void);
int run_fusion_tests(void);
int run_gradient_tests(void);
int run_outer_name_tests(void);
int run_output_type_tests(void);
int run_primitive_tests(void);
int run_progress_tests(void);
int run_record_tests(void);
int run_reduce_tests(void);
int run_scatter_tests(void);
int run_image_tests(void);
int run_in_place_tests(void);
int run_log_tests(void);
int run_layout_tests(void);
int run_limit_tests(void);
int run_load_tests(void);
int run_loop_tests(void);
int run_plan_tests(void);
int run_repeat_tests(void);
int run_result_memory_tests(void);
int run_setting_tests(void);
int run_task_tests(void);
int run_thread_tests(void);
int run_variant_tests(void);

#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Each stands for two arguments: a list and its length. */
#define ARGUMENTS(...) (const weft_value[]){__VA_ARGS__}, COUNT_OF(((const weft_value[]){__VA_ARGS__}))
#define NO_ARGUMENTS NULL, 0
#define RESULTS ARGUMENTS

/* Makes a 1-D value of a whole C array of floats. */
#define FLOATS(array) weft_array_1d(WEFT_FLOAT32, array, COUNT_OF(array))

/* The calls that the next two macros check must describe their failures here. */
extern weft_error last_error;

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)
void check_ok(weft_status status, const char *file, int line);

/* Asserts that the call fails with this status, and with a message that has this word in it. */
#define assert_fails(call, status, word) \
    check_failure((last_error = (weft_error){0}, call), status, word, __FILE__, __LINE__)
void check_failure(weft_status status, weft_status expected, const char *word, const char *file, int line);

/* Asserts that `actual` starts with these numbers. */
#define assert_floats(actual, ...)                                                                         \
    check_floats(actual, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})), __FILE__, \
                 __LINE__)
void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line);

/* Asserts that two arrays hold the same numbers, counting NaN as equal to itself. */
#define assert_doubles(actual, expected, count) check_doubles(actual, expected, count, __FILE__, __LINE__)
void check_doubles(const double *actual, const double *expected, size_t count, const char *file, int line);
#define DOUBLES(array) weft_array_1d(WEFT_FLOAT64, array, COUNT_OF(array))

/* Combines two values as weft.h defines it for a sum, a minimum or a maximum. */
double fold_in_c(weft_fold fold, double folded, double value);

/* These call weft.h on `device`, with `last_error`. */
weft_kernel *make_kernel(const char *source);
weft_buffer *make_buffer(weft_value array);
weft_status run(weft_kernel *kernel, const weft_value *arguments, size_t argument_count, weft_value result);
weft_status set_constant(weft_kernel *kernel, const char *name, weft_value value);

/* Makes a kernel, runs it and destroys it. */
weft_status run_source(const char *source, const weft_value *arguments, size_t argument_count,
                       weft_value result);

/* Returns the result of a kernel on a grid of one cell. */
float run_cell(weft_kernel *kernel, const weft_value *arguments, size_t argument_count);

/* These call weft.h for plans and queues in the same way. A step's grid is `width` floats. */
weft_plan *make_plan(void);
weft_value add_step(weft_plan *plan, weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                    size_t width);
void add_result(weft_plan *plan, weft_value step);
weft_status run_plan(weft_plan *plan, const weft_value *inputs, size_t input_count, const weft_value *results,
                     size_t result_count);
weft_task *submit(weft_kernel *kernel, const weft_value *arguments, size_t argument_count, weft_value result,
                  weft_queue *queue);
weft_status finish(weft_task *task);

/* Three buffers take turns to be the sum of the other two, on each of these devices in turn. So each is
 * written again while other devices have copies of it. */
void assert_sums_along(const char *const *route, size_t count);

weft_value allocate_floats(size_t count);

/* Maps memory between two guard pages that fault when touched, because sanitizers cannot see into generated
 * code. `bytes` is a whole number of pages. */
char *map_fenced(size_t bytes);
void unmap_fenced(char *memory, size_t bytes);

/* Counts a warning in the int that `user` points to. */
void count_warning(void *user, const char *message);

/* This kernel is `function (a) { return a[this.thread.x] * 2; }`. */
extern const char DOUBLE_SOURCE[];

/* This kernel fails unless a loop limit is set, and then returns the limit. */
extern const char ENDLESS_SOURCE[];

/* This kernel gives one warning, and returns 3. */
extern const char WARNING_SOURCE[];

#endif
