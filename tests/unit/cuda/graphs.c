/* Tests plans that are replayed as CUDA graphs, against the same plans on the CPU. */
#include "groups.h"

enum { WIDTH = 40, RUN_COUNT = 8 };

typedef struct chain {
    weft_kernel *kernels[2];
    weft_plan *plan;
} chain;

/* Returns a chain whose inputs are an array and a number. The order of its steps matters, and no product is
 * inexact. */
static chain make_chain(const char *device_name, const char *second_source, int length) {
    use_device(device_name);
    chain made = {{make_kernel("function (a, n) { return n - a[(this.thread.x + 1) % 40]; }"),
                   make_kernel(second_source)},
                  make_plan()};
    weft_kernel_set_seed(made.kernels[1], 7);
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < length; i++)
        value = add_step(made.plan, made.kernels[i % 2], ARGUMENTS(value, weft_plan_input(1)), WIDTH);
    add_result(made.plan, value);
    return made;
}

static void destroy_chain(chain made) {
    weft_plan_destroy(made.plan);
    weft_kernel_destroy(made.kernels[0]);
    weft_kernel_destroy(made.kernels[1]);
}

/* Checks repeated runs of a chain, all of which are queued before any result is read. It leaves the counts of
 * the last run in `counted`. */
static void assert_replays(const char *second_source, int length) {
    chain reference = make_chain("cpu", second_source, length),
          tried = make_chain("cuda", second_source, length);
    float in[WIDTH] = {0}, expected[RUN_COUNT][WIDTH], out[WIDTH];
    weft_value results[RUN_COUNT];
    for (int i = 0; i < RUN_COUNT; i++) {
        in[i] = (float)i + 1;
        weft_value inputs[] = {FLOATS(in), weft_number(i + 0.5)};
        results[i] = allocate_floats(WIDTH);
        forget_counts();
        assert_ok(run_plan(reference.plan, inputs, 2, RESULTS(FLOATS(expected[i]))));
        assert_ok(run_plan(tried.plan, inputs, 2, &results[i], 1));
    }
    double_counts of_last = counted;
    destroy_chain(reference);
    destroy_chain(tried);
    weft_release_caches();
    for (int i = 0; i < RUN_COUNT; i++) {
        assert_ok(weft_buffer_read(results[i].as.buffer, out, sizeof out, &last_error));
        check_floats(out, expected[i], WIDTH, __FILE__, __LINE__);
        weft_buffer_release(results[i].as.buffer);
    }
    assert_nothing_is_left();
    counted = of_last;
}

static void assert_went_as_graphs(uint64_t count) {
    assert_int_equal(counted.calls[CALL_GraphLaunch], count);
    assert_int_equal(counted.calls[CALL_LaunchKernel] + counted.calls[CALL_GraphCreate], 0);
}

static const char SHIFT_SOURCE[] = "function (a) { return a[39 - this.thread.x] + this.thread.x; }";

TEST(graph_gets_new_numbers_and_arrays) {
    assert_replays(SHIFT_SOURCE, 6);
    assert_went_as_graphs(1);
}

TEST(graph_draws_new_random_numbers) {
    assert_replays("function (a) { return a[this.thread.x] + Math.random(); }", 6);
    assert_went_as_graphs(1);
}

TEST(long_plan_is_several_graphs) {
    assert_replays(SHIFT_SOURCE, 1100);
    assert_went_as_graphs(3);
}

TEST(steps_that_can_fail_keep_their_order) {
    assert_replays("function (a) { let v = a[this.thread.x]; while (v > 3) v -= 3; return v; }", 7);
}

static void assert_graph_is_not_touched(int length) {
    chain made = make_chain("cuda", SHIFT_SOURCE, length);
    float in[WIDTH] = {1}, out[WIDTH];
    weft_value input = weft_buffer_value(make_buffer(FLOATS(in)));
    for (int i = 0; i < RUN_COUNT; i++) {
        forget_counts();
        assert_ok(run_plan(made.plan, ARGUMENTS(input, weft_number(1)), RESULTS(FLOATS(out))));
    }
    assert_went_as_graphs(1);
    assert_int_equal(counted.kernels_run[0], length);
    assert_int_equal(counted.calls[CALL_GraphExecKernelNodeSetParams], 0);
    weft_buffer_release(input.as.buffer);
    destroy_chain(made);
}

/* A chain's steps alternate between blocks of memory, so its length decides which block it ends in. */
TEST(graph_that_is_unchanged_is_not_touched) {
    for (int length = 48; length < 54; length++)
        assert_graph_is_not_touched(length);
}

int run_graph_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(graph_gets_new_numbers_and_arrays),
        cmocka_unit_test(graph_draws_new_random_numbers),
        cmocka_unit_test(long_plan_is_several_graphs),
        cmocka_unit_test(steps_that_can_fail_keep_their_order),
        cmocka_unit_test(graph_that_is_unchanged_is_not_touched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
