/* What the tests of weft.h share. */
#ifndef WEFT_TESTS_API_SUPPORT_H
#define WEFT_TESTS_API_SUPPORT_H

#include "../../unit/testing.h"
#include "weft.h"

/* Closes `device` and opens another, or ends the program. */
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
int run_output_type_tests(void);
int run_primitive_tests(void);
int run_progress_tests(void);
int run_reduce_tests(void);
int run_scatter_tests(void);
int run_image_tests(void);
int run_layout_tests(void);
int run_limit_tests(void);
int run_load_tests(void);
int run_loop_tests(void);
int run_plan_tests(void);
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

/* A whole C array of floats as a 1-D value. */
#define FLOATS(array) weft_array_1d(WEFT_FLOAT32, array, COUNT_OF(array))

/* Where the calls that the next two macros check describe their failures. */
extern weft_error last_error;

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)
void check_ok(weft_status status, const char *file, int line);

/* The call fails with this status, and a message that has this word in it. */
#define assert_fails(call, status, word) \
    check_failure((last_error = (weft_error){0}, call), status, word, __FILE__, __LINE__)
void check_failure(weft_status status, weft_status expected, const char *word, const char *file, int line);

/* `actual` starts with these numbers. */
#define assert_floats(actual, ...)                                                                         \
    check_floats(actual, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})), __FILE__, \
                 __LINE__)
void check_floats(const float *actual, const float *expected, size_t count, const char *file, int line);

/* The same numbers, where NaN is the same as itself. */
#define assert_doubles(actual, expected, count) check_doubles(actual, expected, count, __FILE__, __LINE__)
void check_doubles(const double *actual, const double *expected, size_t count, const char *file, int line);
#define DOUBLES(array) weft_array_1d(WEFT_FLOAT64, array, COUNT_OF(array))

/* One step of a fold that is no argmin or argmax, as the header defines it. */
double fold_in_c(weft_fold fold, double folded, double value);

/* Calls of weft.h on `device`, with `last_error`. */
weft_kernel *make_kernel(const char *source);
weft_buffer *make_buffer(weft_value array);
weft_status run(weft_kernel *kernel, const weft_value *arguments, size_t argument_count, weft_value result);
weft_status set_constant(weft_kernel *kernel, const char *name, weft_value value);

/* Makes a kernel, runs it and destroys it. */
weft_status run_source(const char *source, const weft_value *arguments, size_t argument_count,
                       weft_value result);

/* The result of a kernel on a grid of one cell. */
float run_cell(weft_kernel *kernel, const weft_value *arguments, size_t argument_count);

/* The same for plans and queues. A step's grid is `width` floats. */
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

/* Memory between two pages that fault when touched. Sanitizers cannot see into generated code; this can.
 * `bytes` is a whole number of pages. */
char *map_fenced(size_t bytes);
void unmap_fenced(char *memory, size_t bytes);

/* A warning handler whose `user` is an int. */
void count_warning(void *user, const char *message);

/* `function (a) { return a[this.thread.x] * 2; }` */
extern const char DOUBLE_SOURCE[];

/* Fails unless a loop limit is set, and then returns that. */
extern const char ENDLESS_SOURCE[];

/* Gives one warning, and returns 3. */
extern const char WARNING_SOURCE[];

#endif
