/* Tests where the automatic device sends jobs, on cards whose speeds are so far from the CPU's that no load
 * on the machine can change the outcome. Each test has a process of its own. */
#include <stdio.h>

#include "groups.h"

enum { CELLS = 1 << 14 };

static float in[CELLS], out[CELLS];

static const char HEAVY_SOURCE[] = "function (a) { let v = a[this.thread.x];"
                                   "for (let i = 0; i < 100; i++) v = Math.cos(v); return v; }";

/* Opening a GPU takes a second of savings, which this reaches in few calls even on a fast CPU. */
static const char HEAVIER_SOURCE[] = "function (a) { let v = a[this.thread.x];"
                                     "for (let i = 0; i < 3000; i++) v = Math.cos(v); return v; }";

static double take_no_time(region drawn) {
    (void)drawn;
    return 0;
}

static double take_a_minute(region drawn) {
    (void)drawn;
    return 60e9;
}

/* Opens the automatic device, as in a program that has already had a use for its GPU. */
static void use_open_card(double (*time_draw)(region)) {
    use_device(NULL);
    assert_string_equal(weft_device_name(device), "gl");
    play_card((card){.transfer_rate = 1e3, .time_draw = time_draw});
}

static bool runs_on_gpu(weft_kernel *kernel, weft_value from, weft_value to) {
    assert_ok(run(kernel, &from, 1, to));
    return weft_kernel_fallback_reason(kernel) == NULL;
}

/* Calls the kernel until it reaches the GPU, and returns how many calls that took. */
static int calls_to_reach_gpu(weft_kernel *kernel, weft_value from, weft_value to) {
    int calls = 1;
    while (!runs_on_gpu(kernel, from, to))
        assert_in_range(calls++, 1, 5000);
    return calls;
}

TEST(program_of_small_jobs_loads_no_driver) {
    use_device(NULL);
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    for (int i = 0; i < 20000; i++)
        assert_false(runs_on_gpu(kernel, FLOATS(in), FLOATS(out)));
    assert_placed(kernel, "cpu", "small");
    assert_ok(weft_device_wait(device, &last_error));
    assert_int_equal(tries_to_list(), 0);
    weft_kernel_destroy(kernel);
}

TEST(gpu_is_opened_once_it_would_have_repaid_that) {
    use_device(NULL);
    play_card((card){.transfer_rate = 1e3, .time_draw = take_no_time});
    weft_kernel *kernel = make_kernel(HEAVIER_SOURCE);
    assert_false(runs_on_gpu(kernel, FLOATS(in), FLOATS(out)));
    assert_placed(kernel, "cpu", "not yet");
    assert_int_equal(tries_to_list(), 0);
    calls_to_reach_gpu(kernel, FLOATS(in), FLOATS(out));
    assert_float_equal(out[CELLS - 1], 0.7390851F, 1e-6);
    weft_kernel_destroy(kernel);
}

TEST(one_long_cell_stays_on_the_cpu) {
    use_open_card(take_no_time);
    weft_kernel *kernel =
        make_kernel("a => { let v = a[0]; for (let i = 0; i < 2e5; i++) v = v * 0.5 + 1; return v; }");
    assert_false(runs_on_gpu(kernel, FLOATS(in), weft_array_1d(WEFT_FLOAT32, out, 1)));
    assert_placed(kernel, "cpu", "sooner");
    weft_kernel_destroy(kernel);
}

TEST(gpu_that_turns_out_slow_is_left) {
    use_open_card(take_a_minute);
    weft_kernel *kernel = make_kernel(HEAVY_SOURCE);
    calls_to_reach_gpu(kernel, FLOATS(in), FLOATS(out));
    int on_gpu = 1;
    for (int i = 0; i < 30; i++)
        on_gpu += runs_on_gpu(kernel, FLOATS(in), FLOATS(out));
    assert_in_range(on_gpu, 2, 4);
    assert_placed(kernel, "cpu", "sooner");
    weft_kernel_destroy(kernel);
}

TEST(small_kernel_stays_with_the_chain_that_it_is_in) {
    use_open_card(take_no_time);
    weft_kernel *heavy = make_kernel(HEAVY_SOURCE), *light = make_kernel(DOUBLE_SOURCE);
    weft_value first = weft_buffer_value(make_buffer(FLOATS(in))),
               second = weft_buffer_value(make_buffer(FLOATS(in)));
    calls_to_reach_gpu(heavy, first, second);
    int changes = 0;
    for (int i = 0; i < 60; i++) {
        bool has_stayed = runs_on_gpu(light, second, first);
        changes += i >= 20 && !has_stayed;
        runs_on_gpu(heavy, first, second);
    }
    assert_in_range(changes, 0, 8);
    weft_buffer_release(first.as.buffer);
    weft_buffer_release(second.as.buffer);
    weft_kernel_destroy(heavy);
    weft_kernel_destroy(light);
}

int run_speed_tests(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(program_of_small_jobs_loads_no_driver),
        cmocka_unit_test(gpu_is_opened_once_it_would_have_repaid_that),
        cmocka_unit_test(one_long_cell_stays_on_the_cpu),
        cmocka_unit_test(gpu_that_turns_out_slow_is_left),
        cmocka_unit_test(small_kernel_stays_with_the_chain_that_it_is_in),
    };
    return run_each_alone("D", tests, COUNT_OF(tests));
}
