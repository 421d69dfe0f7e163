/* Plays each fault that a real driver may have, and tests that the automatic device still gives the right
 * result. It is opened as `gpu`, so that jobs of any size are offered to the GPU. Each test has a process of
 * its own. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "groups.h"

static void assert_gives(const char *source, float given, float expected, const char *name,
                         const char *reason) {
    const float in[] = {given, 4};
    weft_kernel *kernel = make_kernel(source);
    for (int call = 0; call < 2; call++) {
        float out = run_cell(kernel, ARGUMENTS(FLOATS(in)));
        assert_doubles((double[]){out}, (double[]){expected}, 1);
        assert_placed(kernel, name, reason);
    }
    weft_kernel_destroy(kernel);
}

static void assert_doubling_is_on_gl(void) {
    assert_gives(DOUBLE_SOURCE, 21, 42, "gl", NULL);
}

TEST(sound_driver_passes_every_class) {
    use_device("gpu");
    assert_gives("a => (a[0] & 255) * 3 >> 1", 5, 7, "gl", NULL);
    assert_gives("a => isNaN(a[0]) ? Math.floor(a[1] / 3) : 0", NAN, 1, "gl", NULL);
    assert_gives(
        "a => { const x = a[0], y = a[1]; return Math.acos(1 + x) + Math.acosh(1 + x) + Math.asin(x) +"
        "Math.asinh(x) + Math.atan(x) + Math.atanh(x) + Math.cbrt(x) + Math.cos(x) + Math.cosh(x) +"
        "Math.exp(x) + Math.expm1(x) + Math.log(1 + x) + Math.log10(1 + x) + Math.log1p(x) +"
        "Math.log2(1 + x) + Math.sin(x) + Math.sinh(x) + Math.tan(x) + Math.tanh(x) + Math.atan2(x, y) +"
        "Math.hypot(x, y) + Math.pow(x, y); }",
        0, 7, "gl", NULL);
}

TEST(driver_with_float16_gets_nothing) {
    rewrite_shaders("precision highp float", "precision mediump float");
    use_device("gpu");
    assert_gives(DOUBLE_SOURCE, 4097.5F, 8195, "cpu", "failed a test");
}

TEST(driver_that_regroups_gets_nothing) {
    rewrite_shaders("uintBitsToFloat(floatBitsToUint(a) | weft_zero)", "a");
    rewrite_shaders("invariant weft", "// ");
    use_device("gpu");
    assert_gives("a => a[0] + a[1] - a[1]", 1e-9F, 0, "cpu", "failed a test");
}

TEST(driver_without_nan_gets_no_test_for_it) {
    rewrite_shaders("> 0x7f800000", "> 0x7fffffff");
    use_device("gpu");
    assert_gives("a => Math.min(a[0], a[1])", NAN, NAN, "cpu", "failed a test");
    assert_doubling_is_on_gl();
}

TEST(driver_with_rough_quotients_gets_no_division) {
    rewrite_shaders("weft_refine_quotient(weft_apart(above / below), above, below)",
                    "above * uintBitsToFloat(floatBitsToUint(1.0 / below) - 1u)");
    use_device("gpu");
    assert_gives("a => a[0] / a[1]", 12, 3, "cpu", "`x / y`");
    assert_doubling_is_on_gl();
}

TEST(driver_with_narrow_integers_gets_no_bit_operations) {
    rewrite_shaders("return select(wrapped, int(a), shift < 8);", "return int(a);");
    use_device("gpu");
    assert_gives("a => a[0] >> 16", 1e10F, 21515, "cpu", "failed a test");
    assert_doubling_is_on_gl();
}

/* This stands for Mesa, which drops the sign of a zero that is chosen by a condition. */
TEST(driver_with_one_wrong_function_gets_the_others) {
    rewrite_shaders("floatBitsToUint(sign_source) & 0x80000000u", "0u");
    use_device("gpu");
    assert_gives("a => Math.pow(a[0], a[1] - 1)", -1, -1, "cpu", "Math.pow");
    assert_gives("a => Math.exp(a[0])", 0, 1, "gl", NULL);
}

TEST(each_class_is_tested_once) {
    use_device("gpu");
    assert_gives("a => a[0] / a[1]", 12, 3, "gl", NULL);
    uint64_t before = weft_compile_count();
    assert_gives("a => a[1] / a[0]", 2, 2, "gl", NULL);
    assert_int_equal(weft_compile_count() - before, 2);
}

/* ---- Failures ---- */

static const char RANDOM_SOURCE[] = "function (a) { return a[this.thread.x] + Math.random(); }";

typedef enum way { SYNCHRONOUSLY, AS_A_TASK, IN_A_PLAN } way;

/* Returns the result of two calls in a row, from the same seed. */
static float run_random(weft_kernel *kernel, way how) {
    static weft_queue *queue;
    float in[] = {1}, middle[1], out[] = {0};
    if (!queue)
        assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    weft_kernel_set_seed(kernel, 7);
    if (how == IN_A_PLAN) {
        weft_plan *plan = make_plan();
        weft_value first = add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), 1);
        add_result(plan, add_step(plan, kernel, &first, 1, 1));
        assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
        weft_plan_destroy(plan);
        return out[0];
    }
    assert_ok(how == AS_A_TASK ? finish(submit(kernel, ARGUMENTS(FLOATS(in)), FLOATS(middle), queue))
                               : run(kernel, ARGUMENTS(FLOATS(in)), FLOATS(middle)));
    assert_ok(run(kernel, ARGUMENTS(FLOATS(middle)), FLOATS(out)));
    return out[0];
}

static struct {
    failure_kind kind;
    way how;
    int call;
} planned;

TEST(job_survives_the_planned_failure) {
    use_device("cpu");
    weft_kernel *on_cpu = make_kernel(RANDOM_SOURCE);
    use_device("gpu");
    weft_kernel *kernel = make_kernel(RANDOM_SOURCE);
    float expected = run_random(on_cpu, planned.how);
    assert_true(run_random(kernel, planned.how) == expected);
    inject_failure(planned.kind, planned.call);
    assert_true(run_random(kernel, planned.how) == expected);
    assert_true(end_failure());
    assert_placed(kernel, "cpu", planned.kind == OUT_OF_MEMORY ? "memory" : "lost");
    assert_true(run_random(kernel, planned.how) == expected);
    weft_kernel_destroy(kernel);
    weft_kernel_destroy(on_cpu);
}

/* The first call that can fail is an upload, and the others are in a draw and after it. */
static int run_survival_tests(void) {
    static const struct CMUnitTest test = cmocka_unit_test(job_survives_the_planned_failure);
    int failures = 0;
    for (int kind = OUT_OF_MEMORY; kind <= LOSS_BY_ERROR; kind++) {
        for (int how = SYNCHRONOUSLY; how <= IN_A_PLAN; how++) {
            for (int call = 1; call <= 5; call += 2) {
                planned.kind = (failure_kind)kind;
                planned.how = (way)how;
                planned.call = call;
                failures += run_each_alone("G", &test, 1);
            }
        }
    }
    return failures;
}

static void assert_reads(weft_value buffer, float expected) {
    use_device("cpu");
    weft_kernel *read = make_kernel("a => a[0]");
    assert_true(run_cell(read, &buffer, 1) == expected);
    weft_kernel_destroy(read);
}

/* The texture that was drawn last is still attached when the next job starts. */
TEST(no_lack_of_memory_spoils_a_texture) {
    bool has_failed = true;
    for (int call = 1; has_failed; call++) {
        char source[32];
        (void)snprintf(source, sizeof source, "a => a[0] + %d", call);
        use_device("gpu");
        weft_kernel *twice = make_kernel(DOUBLE_SOURCE), *add = make_kernel(source);
        weft_value texture = allocate_floats(1);
        assert_ok(run(twice, ARGUMENTS(FLOATS((float[]){1})), texture));
        run_cell(add, &texture, 1);
        assert_ok(run(twice, ARGUMENTS(FLOATS((float[]){50})), texture));
        inject_failure(OUT_OF_MEMORY, call);
        assert_true(run_cell(add, &texture, 1) == 100 + (float)call);
        has_failed = end_failure();
        assert_true(has_failed || call > 3);
        assert_reads(texture, 100);
        weft_buffer_release(texture.as.buffer);
        weft_kernel_destroy(twice);
        weft_kernel_destroy(add);
    }
}

static bool plan_gives_reason(const weft_plan *plan, const char *reason) {
    char *text = NULL;
    assert_ok(weft_plan_explain(plan, &text, &last_error));
    bool is_given = strstr(text, reason);
    weft_text_free(text);
    return is_given;
}

static weft_plan *plan_of(weft_kernel *kernel) {
    weft_plan *plan = make_plan();
    add_result(plan, add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), 1));
    return plan;
}

TEST(plan_goes_back_to_the_gpu_after_it_lacked_memory) {
    float in[] = {21}, out[] = {0};
    use_device("gpu");
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = plan_of(kernel);
    inject_failure(OUT_OF_MEMORY, 1);
    int runs = 0;
    do
        assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    while (++runs < 100 && plan_gives_reason(plan, "No better device"));
    assert_in_range(runs, 5, 99);
    assert_floats(out, 42);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(plan_tells_why_a_step_is_on_the_cpu) {
    float in[] = {-1, 3}, out[] = {0};
    rewrite_shaders("floatBitsToUint(sign_source) & 0x80000000u", "0u");
    use_device("gpu");
    weft_kernel *kernel = make_kernel("a => Math.pow(a[0], a[1])");
    weft_plan *plan = plan_of(kernel);
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
        assert_floats(out, -1);
        assert_true(plan_gives_reason(plan, "Math.pow"));
    }
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(gpu_is_tried_again_some_time_after_it_lacked_memory) {
    const float in[] = {21};
    use_device("gpu");
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    run_cell(kernel, ARGUMENTS(FLOATS(in)));
    inject_failure(OUT_OF_MEMORY, 1);
    int calls = 0;
    do
        assert_true(run_cell(kernel, ARGUMENTS(FLOATS(in))) == 42);
    while (++calls < 100 && weft_kernel_fallback_reason(kernel));
    assert_in_range(calls, 5, 99);
    weft_kernel_destroy(kernel);
}

/* ---- Watchdogs ---- */

enum { WIDTH = 256, HEIGHT = 600, FIRST_HEAVY_ROW = 300, HEAVY_ROWS = 80, HEAVY_TRIPS = 1200 };

/* Each trip may be about a thousand units of work, and the data says how many there are. */
#define HEAVY_TRIP "v = Math.cos(Math.cos(Math.cos(Math.cos(Math.cos(Math.cos(v))))));"
static const char UNEVEN_SOURCE[] =
    "function (trips) { let v = 0, n = 0; for (; n < trips[this.thread.y]; n++) {"
    "if (trips[0] > n) {" HEAVY_TRIP HEAVY_TRIP HEAVY_TRIP HEAVY_TRIP "} } return v < 2 ? n : -1; }";

/* This card has an eighth of the speed that Weft expects of it. The heavy rows together would take it a
 * second. */
static double time_uneven_draw(region drawn) {
    int rows =
        (int)fmin(drawn.y + drawn.height, FIRST_HEAVY_ROW + HEAVY_ROWS) - (int)fmax(drawn.y, FIRST_HEAVY_ROW);
    return fmax(rows, 0) * drawn.width * HEAVY_TRIPS * 1000.0 / 25;
}

TEST(heavy_rows_in_the_middle_do_not_trip_the_watchdog) {
    static float out[HEIGHT][WIDTH];
    int32_t trips[HEIGHT] = {0};
    for (int y = FIRST_HEAVY_ROW; y < FIRST_HEAVY_ROW + HEAVY_ROWS; y++)
        trips[y] = HEAVY_TRIPS;
    use_device("gl");
    play_card((card){.transfer_rate = 1, .watchdog = 640e6, .time_draw = time_uneven_draw});
    assert_ok(run_source(UNEVEN_SOURCE, ARGUMENTS(weft_array_1d(WEFT_INT32, trips, HEIGHT)),
                         weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT)));
    assert_floats(&out[FIRST_HEAVY_ROW - 1][WIDTH - 1], 0, HEAVY_TRIPS);
}

TEST(cell_that_the_data_makes_long_is_left_to_the_cpu) {
    use_device("gpu");
    weft_kernel *kernel =
        make_kernel("function (trips) { let v = 0, n = 0; for (; n < trips[0]; n++) {" HEAVY_TRIP HEAVY_TRIP
                        HEAVY_TRIP HEAVY_TRIP "} return v < 2 ? n : -1; }");
    for (int32_t trips = 500; trips <= 50000; trips *= 100) {
        assert_true(run_cell(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, &trips, 1))) == trips);
        assert_placed(kernel, trips == 500 ? "gl" : "cpu", trips == 500 ? NULL : "more trips");
    }
    weft_kernel_destroy(kernel);
}

static int draw_count;

static void count_draw(region drawn) {
    (void)drawn;
    draw_count++;
}

TEST(cell_that_an_argument_makes_long_is_never_drawn) {
    use_device("gpu");
    weft_kernel *kernel =
        make_kernel("n => { let v = 0; for (let i = 0; i < n; i++) v = v * 0.5 + 1; return v; }");
    for (int n = 30; n < 33; n++)
        run_cell(kernel, ARGUMENTS(weft_number(n)));
    assert_placed(kernel, "gl", NULL);
    watch_draws(count_draw);
    assert_true(run_cell(kernel, ARGUMENTS(weft_number(2e7))) == 2);
    assert_placed(kernel, "cpu", "reset");
    assert_int_equal(draw_count, 0);
    weft_kernel_destroy(kernel);
}

TEST(bound_that_is_rounded_up_counts_in_full) {
    use_device("gpu");
    weft_kernel *kernel = make_kernel(
        "(n, m) => { let v = 0; for (let i = 0; i < Math.ceil(n / m) * m; i++) v = v * 0.5 + 1; return v; }");
    for (int m = 30; m < 33; m++)
        run_cell(kernel, ARGUMENTS(weft_number(100), weft_number(m + 0.5)));
    assert_true(run_cell(kernel, ARGUMENTS(weft_number(100), weft_number(8e6 + 0.5))) == 2);
    assert_placed(kernel, "cpu", "reset");
    weft_kernel_destroy(kernel);
}

int run_fault_tests(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(sound_driver_passes_every_class),
        cmocka_unit_test(driver_with_float16_gets_nothing),
        cmocka_unit_test(driver_that_regroups_gets_nothing),
        cmocka_unit_test(driver_without_nan_gets_no_test_for_it),
        cmocka_unit_test(driver_with_rough_quotients_gets_no_division),
        cmocka_unit_test(driver_with_narrow_integers_gets_no_bit_operations),
        cmocka_unit_test(driver_with_one_wrong_function_gets_the_others),
        cmocka_unit_test(each_class_is_tested_once),
        cmocka_unit_test(no_lack_of_memory_spoils_a_texture),
        cmocka_unit_test(plan_goes_back_to_the_gpu_after_it_lacked_memory),
        cmocka_unit_test(plan_tells_why_a_step_is_on_the_cpu),
        cmocka_unit_test(bound_that_is_rounded_up_counts_in_full),
        cmocka_unit_test(gpu_is_tried_again_some_time_after_it_lacked_memory),
        cmocka_unit_test(heavy_rows_in_the_middle_do_not_trip_the_watchdog),
        cmocka_unit_test(cell_that_the_data_makes_long_is_left_to_the_cpu),
        cmocka_unit_test(cell_that_an_argument_makes_long_is_never_drawn),
    };
    return run_each_alone("G", tests, COUNT_OF(tests)) + run_survival_tests();
}
