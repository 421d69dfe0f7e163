/* Tests each call of weft.h with memory running out at each of its allocations in turn. */
#include <string.h>

#include "inject.h"

static weft_error *const error = &last_error;

/* This kernel's local array stays in memory, so a run needs scratch space. */
static void run_one_kernel(objects *made) {
    static const char source[] =
        "function (a) { const t = new Array(40); t[a[0]] = 5; return t[this.thread.x]; }";
    const int32_t in[] = {1};
    float out[3] = {0};
    STEP(weft_kernel_create(device, source, &made->kernels[0], error));
    STEP(run(made->kernels[0], ARGUMENTS(weft_array_1d(WEFT_INT32, in, 1)), FLOATS(out)));
    assert_true(out[1] == 5);
}

TEST(compiling_and_running) {
    inject_cold(run_one_kernel);
    inject_warm(run_one_kernel);
}

/* Exported as "js", this kernel has one version for whole elements and one for any. */
static const char LOOKUP_SOURCE[] = "function (a) { return a[a[this.thread.x] + 1]; }";

static const char *format, *expected_text;

static void emit_text(objects *made) {
    const float in[] = {1, 2, 3};
    weft_value array = FLOATS(in);
    STEP(weft_kernel_create(device, LOOKUP_SOURCE, &made->kernels[0], error));
    STEP(weft_kernel_emit(made->kernels[0], &array, 1, &array.as.array, format, &made->text, error));
    assert_string_equal(made->text, expected_text);
}

static void inject_in_emit(const char *name) {
    const float in[] = {1, 2, 3};
    weft_value array = FLOATS(in);
    char *text = NULL;
    weft_kernel *kernel = make_kernel(LOOKUP_SOURCE);
    assert_ok(weft_kernel_emit(kernel, &array, 1, &array.as.array, name, &text, error));
    format = name;
    expected_text = text;
    inject_cold(emit_text);
    weft_text_free(text);
    weft_kernel_destroy(kernel);
}

static bool is_cpu(void) {
    return strcmp(weft_device_name(device), "cpu") == 0;
}

TEST(emitting) {
    inject_in_emit(is_cpu() ? "asm" : is_on_gl() ? "glsl" : is_on_cuda() ? "ptx" : "ir");
    inject_in_emit(is_cpu() ? "llvm" : "js");
}

/* Starts cold only on the interpreter. Compiling for the other devices would take most of the time, and the
 * first test covers that. */
static void inject_in_runtime(scenario *play) {
    if (!is_cpu() && !is_on_gl() && !is_on_cuda())
        inject_cold(play);
    inject_warm(play);
}

static void use_constants(objects *made) {
    static const char source[] = "function (rows) { const c = this.constants; "
                                 "return rows[this.thread.x] + c.n + c.table[1] + c.points[1].y; }";
    const float padded[] = {1, 2, -1, 3, 4}, table[] = {0, 100};
    float out[4] = {0};
    weft_value rows = weft_array_2d(WEFT_FLOAT32, padded, 2, 2), values = FLOATS(table);
    rows.as.array.row_stride = 3;
    weft_value fields[] = {weft_number(0), weft_number(1000)};
    weft_value point = {WEFT_RECORD, .as.items = {2, fields, (const char *[]){"x", "y"}}};
    weft_value points = {WEFT_LIST, .as.items = {2, (weft_value[]){point, point}, NULL}};
    STEP(weft_kernel_create(device, source, &made->kernels[0], error));
    weft_kernel *kernel = made->kernels[0];
    STEP(weft_buffer_create(device, &values.as.array, &made->buffers[0], error));
    STEP(set_constant(kernel, "points", point));
    STEP(set_constant(kernel, "n", weft_number(10)));
    STEP(set_constant(kernel, "table", weft_buffer_value(made->buffers[0])));
    STEP(set_constant(kernel, "points", points));
    STEP(run(kernel, &rows, 1, FLOATS(out)));
    assert_floats(out, 1111, 1112, 1113, 1114);
}

TEST(constants_and_buffers) {
    inject_in_runtime(use_constants);
}

static void use_functions(objects *made) {
    static const weft_definition mapped = {"pair", "v => [v, next(v)]", WEFT_FUNCTION_MAPPED, 0};
    weft_array layouts[2] = {weft_array_1d(WEFT_FLOAT32, NULL, 2).as.array};
    float own[2] = {0}, pairs[4] = {0};
    STEP(weft_kernel_create(device, "function () { return pair(twice(this.thread.x))[1]; }",
                            &made->kernels[0], error));
    weft_kernel *kernel = made->kernels[0];
    STEP(weft_kernel_add_functions(
        kernel, "function one() { return 1; } function next(v) { return v + one(); }", error));
    STEP(weft_kernel_define(kernel, &mapped, error));
    STEP(weft_kernel_add_function(kernel, NULL, "function twice(v) { return 2 * v; }", error));
    STEP(weft_kernel_prepare_map(kernel, NO_ARGUMENTS, layouts, 2, error));
    STEP(weft_buffer_allocate(device, &layouts[1], &made->buffers[0], error));
    STEP(weft_kernel_run_map(kernel, NO_ARGUMENTS, RESULTS(FLOATS(own), weft_buffer_value(made->buffers[0])),
                             error));
    STEP(weft_buffer_read(made->buffers[0], pairs, sizeof pairs, error));
    assert_floats(own, 1, 3);
    assert_floats(pairs, 0, 1, 2, 3);
}

TEST(functions_and_maps) {
    inject_in_runtime(use_functions);
}

static void give_warning(objects *made) {
    int warnings = 0;
    float out[1] = {0};
    STEP(weft_kernel_create(device, WARNING_SOURCE, &made->kernels[0], error));
    weft_kernel_on_warning(made->kernels[0], count_warning, &warnings);
    STEP(run(made->kernels[0], NO_ARGUMENTS, FLOATS(out)));
    assert_floats(out, 3);
    assert_int_equal(warnings, 1);
}

TEST(warnings) {
    inject_in_runtime(give_warning);
}

static weft_status submit_and_finish(weft_kernel *kernel, weft_value argument, weft_value result,
                                     weft_queue *queue) {
    weft_task *task = NULL;
    weft_status status = weft_kernel_submit(kernel, &argument, 1, &result, 1, queue, &task, error);
    assert_true(!task == (status != WEFT_OK));
    return task ? finish(task) : status;
}

static void use_queue(objects *made) {
    float data[] = {1, 2, 3};
    weft_value array = FLOATS(data);
    STEP(weft_queue_create(NULL, NULL, &made->queue, error));
    STEP(weft_kernel_create(device, DOUBLE_SOURCE, &made->kernels[0], error));
    STEP(weft_buffer_allocate(device, &array.as.array, &made->buffers[0], error));
    weft_value buffer = weft_buffer_value(made->buffers[0]);
    STEP(submit_and_finish(made->kernels[0], array, buffer, made->queue));
    STEP(submit_and_finish(made->kernels[0], buffer, array, made->queue));
    assert_floats(data, 4, 8, 12);
}

TEST(queues) {
    inject_in_runtime(use_queue);
}

static weft_status submit_plan_and_finish(const objects *made, weft_value input, weft_value result) {
    weft_task *task = NULL;
    weft_status status = weft_plan_submit(made->plan, &input, 1, &result, 1, made->queue, &task, error);
    assert_true(!task == (status != WEFT_OK));
    return task ? finish(task) : status;
}

/* This plan has more steps than its tables first have room for. */
static void use_plan(objects *made) {
    static const char source[] =
        "function (a, b) { return a[this.thread.x] + f(b[0]) * this.constants.c[0]; }";
    const float in[] = {1, 2}, ten[] = {10}, one[] = {1};
    float out[2] = {0}, later[2] = {0};
    weft_array grid = FLOATS(out).as.array, layout = {0};
    weft_value value = weft_plan_input(0);
    STEP(weft_kernel_create(device, source, &made->kernels[0], error));
    STEP(weft_kernel_add_function(made->kernels[0], "f", "v => 2 * v", error));
    STEP(set_constant(made->kernels[0], "c", FLOATS(ten)));
    STEP(weft_plan_create(&made->plan, error));
    for (int i = 0; i < 5; i++) {
        STEP(weft_plan_add_step(made->plan, made->kernels[0], ARGUMENTS(value, FLOATS(one)), &grid, &value,
                                error));
    }
    STEP(weft_plan_add_result(made->plan, value, error));
    STEP(weft_plan_prepare(made->plan, ARGUMENTS(FLOATS(in)), &layout, 1, error));
    assert_int_equal(layout.size[0], 2);
    STEP(run_plan(made->plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    STEP(weft_queue_create(NULL, NULL, &made->queue, error));
    STEP(submit_plan_and_finish(made, FLOATS(out), FLOATS(later)));
    assert_floats(later, 201, 202);
}

TEST(plans) {
    inject_in_runtime(use_plan);
}

static void differentiate(objects *made) {
    const float in[] = {1, 2}, seed[] = {1, 10};
    float out[2] = {0}, gradient[2] = {0};
    weft_array grid = FLOATS(out).as.array;
    STEP(weft_kernel_create(device, DOUBLE_SOURCE, &made->kernels[0], error));
    STEP(weft_kernel_create_gradient(made->kernels[0], 1, &grid, (size_t[]){0}, 1, &made->plan, error));
    STEP(run_plan(made->plan, ARGUMENTS(FLOATS(in), FLOATS(seed)), RESULTS(FLOATS(out), FLOATS(gradient))));
    assert_floats(gradient, 2, 20);
}

TEST(gradients) {
    inject_in_runtime(differentiate);
}

/* This plan's steps are large enough to be fused. */
static void fuse_and_explain(objects *made) {
    static float in[1 << 18];
    weft_array grid = FLOATS(in).as.array, layout = {0};
    weft_value value = weft_plan_input(0);
    STEP(weft_kernel_create(device, DOUBLE_SOURCE, &made->kernels[0], error));
    STEP(weft_plan_create(&made->plan, error));
    for (int i = 0; i < 2; i++) {
        STEP(weft_plan_add_step(made->plan, made->kernels[0], ARGUMENTS(value), &grid, &value, error));
    }
    STEP(weft_plan_add_result(made->plan, value, error));
    STEP(weft_plan_prepare(made->plan, ARGUMENTS(FLOATS(in)), &layout, 1, error));
    STEP(weft_plan_explain(made->plan, &made->text, error));
    assert_non_null(strstr(made->text, is_cpu() || is_on_cuda() ? "Launches: 1" : "Launches: 2"));
}

static void explain_kernel(objects *made) {
    float in[] = {1}, out[] = {0};
    STEP(weft_kernel_create(device, DOUBLE_SOURCE, &made->kernels[0], error));
    STEP(run(made->kernels[0], ARGUMENTS(FLOATS(in)), FLOATS(out)));
    STEP(weft_kernel_explain(made->kernels[0], &made->text, error));
    assert_non_null(strstr(made->text, weft_device_name(device)));
}

TEST(fusing_and_explaining) {
    inject_warm(explain_kernel);
    inject_cold(fuse_and_explain);
}

static void reduce_and_scatter(objects *made) {
    float out[2] = {0};
    weft_grid line = {1, {40}};
    STEP(weft_kernel_create(device, "() => 2", &made->kernels[0], error));
    STEP(weft_kernel_create(device, "function () { this.scatter(0, 1); }", &made->kernels[1], error));
    STEP(weft_kernel_set_reduce(made->kernels[0], WEFT_FOLD_SUM, WEFT_AXIS_ALL, line, error));
    STEP(weft_kernel_set_scatter(made->kernels[1], WEFT_FOLD_SUM, line, error));
    for (size_t i = 0; i < 2; i++)
        STEP(run(made->kernels[i], NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT32, out + i, 1)));
    assert_floats(out, 80, 40);
}

static void compact(objects *made) {
    float in[20] = {[3] = 5, [19] = 7}, out[3] = {0};
    STEP(weft_kernel_create_primitive(device, WEFT_COMPACT, &made->kernels[0], error));
    STEP(run(made->kernels[0], ARGUMENTS(FLOATS(in), FLOATS(in)), FLOATS(out)));
    assert_floats(out, 5, 7, 0);
}

static void sort(objects *made) {
    float in[100] = {[3] = -5, [19] = -7}, out[100] = {0};
    STEP(weft_kernel_create_primitive(device, WEFT_SORT, &made->kernels[0], error));
    STEP(run(made->kernels[0], ARGUMENTS(FLOATS(in)), FLOATS(out)));
    assert_floats(out, -7, -5, 0);
}

TEST(collectives) {
    skip_on_gl("it has no collectives");
    inject_warm(reduce_and_scatter);
    inject_warm(compact);
    inject_warm(sort);
}

int run_out_of_memory_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiling_and_running),
        cmocka_unit_test(emitting),
        cmocka_unit_test(constants_and_buffers),
        cmocka_unit_test(functions_and_maps),
        cmocka_unit_test(warnings),
        cmocka_unit_test(queues),
        cmocka_unit_test(plans),
        cmocka_unit_test(gradients),
        cmocka_unit_test(fusing_and_explaining),
        cmocka_unit_test(collectives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
