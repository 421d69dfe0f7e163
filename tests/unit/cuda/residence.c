/* Tests which copies to and from a CUDA device are made, and which of its memory is reused. */
#include <stdlib.h>
#include <string.h>

#include "groups.h"

enum { COUNT = 1000, BYTES = COUNT * sizeof(float), MEGABYTE_OF_FLOATS = 1 << 18 };

static float data[COUNT] = {1, 2, 3};

static void assert_moved(uint64_t up_bytes, uint64_t down_bytes) {
    assert_ok(weft_device_wait(device, &last_error));
    assert_int_equal(counted.bytes_uploaded, up_bytes);
    assert_int_equal(counted.bytes_downloaded, down_bytes);
    forget_counts();
}

TEST(buffers_move_only_when_they_are_read_elsewhere) {
    float out[COUNT] = {0};
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    forget_counts();
    weft_value given = weft_buffer_value(make_buffer(FLOATS(data)));
    weft_value first = allocate_floats(COUNT), second = allocate_floats(COUNT);
    assert_moved(0, 0);
    assert_ok(run(kernel, &given, 1, first));
    assert_moved(BYTES, 0);
    assert_ok(run(kernel, &given, 1, second));
    assert_ok(run(kernel, &second, 1, first));
    assert_int_equal(counted.calls[CALL_EventQuery] + counted.calls[CALL_StreamQuery], 0);
    assert_moved(0, 0);
    assert_ok(weft_buffer_read(given.as.buffer, out, sizeof out, &last_error));
    assert_moved(0, 0);
    assert_ok(weft_buffer_read(first.as.buffer, out, sizeof out, &last_error));
    assert_moved(0, BYTES);
    assert_floats(out, 4, 8, 12);
    assert_ok(run(kernel, ARGUMENTS(FLOATS(data)), FLOATS(out)));
    assert_moved(BYTES, BYTES);
    weft_buffer_release(given.as.buffer);
    weft_buffer_release(first.as.buffer);
    weft_buffer_release(second.as.buffer);
    weft_kernel_destroy(kernel);
}

TEST(array_that_is_not_read_is_not_sent) {
    float out[1];
    forget_counts();
    assert_ok(run_source("a => a.length", ARGUMENTS(FLOATS(data)), FLOATS(out)));
    assert_floats(out, COUNT);
    assert_moved(0, sizeof out);
}

TEST(plan_sends_an_input_once_and_fetches_only_its_result) {
    float out[COUNT] = {0};
    weft_kernel *kernel = make_kernel("function (a, b) { return a[this.thread.x] + b[this.thread.x]; }");
    weft_plan *plan = make_plan();
    weft_value sum = weft_plan_input(0);
    for (int i = 0; i < 9; i++)
        sum = add_step(plan, kernel, ARGUMENTS(sum, weft_plan_input(0)), COUNT);
    add_result(plan, sum);
    forget_counts();
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(data)), RESULTS(FLOATS(out))));
    assert_floats(out, 10, 20, 30);
    assert_moved(BYTES, BYTES);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(repeated_calls_allocate_and_load_nothing) {
    float out[COUNT] = {0};
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    assert_ok(run(kernel, ARGUMENTS(FLOATS(data)), FLOATS(out)));
    forget_counts();
    for (int i = 0; i < 20; i++) {
        weft_value result = allocate_floats(COUNT);
        assert_ok(run_source(DOUBLE_SOURCE, ARGUMENTS(FLOATS(data)), result));
        weft_buffer_release(result.as.buffer);
    }
    assert_int_equal(counted.calls[CALL_MemAlloc] + counted.calls[CALL_MemFree], 0);
    assert_int_equal(counted.calls[CALL_MemHostAlloc] + counted.calls[CALL_ModuleLoadDataEx], 0);
    weft_kernel_destroy(kernel);
    assert_nothing_is_left();
}

/* Nothing waits between these calls, and together they send more than the pinned memory holds. */
static void send_arrays_that_change(void) {
    enum { CALLS = 12, MOST = 9 * MEGABYTE_OF_FLOATS };
    static const size_t counts[CALLS] = {5,    700001, 3,      400003, 1 << 20, 17,
                                         MOST, 1,      900001, 900001, 33,      1 << 20};
    weft_kernel *kernel = make_kernel("function (a) { return a[this.thread.x * (a.length - 1)]; }");
    weft_kernel_set_flags(kernel, WEFT_DYNAMIC_ARGUMENTS);
    float *in = test_calloc(MOST, sizeof *in), ends[2];
    weft_value results[CALLS];
    for (int i = 0; i < CALLS; i++) {
        in[0] = in[counts[i] - 1] = (float)i + 1;
        results[i] = allocate_floats(2);
        assert_ok(run(kernel, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, in, counts[i])), results[i]));
    }
    test_free(in);
    for (int i = 0; i < CALLS; i++) {
        assert_ok(weft_buffer_read(results[i].as.buffer, ends, sizeof ends, &last_error));
        assert_floats(ends, (float)i + 1, (float)i + 1);
        weft_buffer_release(results[i].as.buffer);
    }
    weft_kernel_destroy(kernel);
}

/* The result is downloaded in five pieces, which end inside rows. */
static void fetch_result_with_gaps(void) {
    enum { WIDTH = 301, HEIGHT = 881, ROW = 4 * WIDTH + 3 };
    double *out = test_calloc((size_t)ROW * HEIGHT, sizeof *out);
    weft_value result = weft_array_2d(WEFT_FLOAT64, out, WIDTH, HEIGHT);
    result.as.array.components = 4;
    result.as.array.row_stride = ROW;
    assert_ok(run_source("function () { const n = this.thread.y * 1207 + this.thread.x * 4; "
                         "return [n, n + 1, n + 2, n + 3]; }",
                         NO_ARGUMENTS, result));
    for (size_t i = 0; i < (size_t)ROW * HEIGHT; i++)
        if (out[i] != (i % ROW < (size_t)4 * WIDTH ? (double)i : 0))
            fail_msg("Element %zu is %g", i, out[i]);
    test_free(out);
}

/* Several threads copy each piece of this array, in both directions. */
TEST(large_array_arrives_whole_and_comes_back_whole) {
    enum { LENGTH = 1200007 };
    float *in = test_calloc((size_t)2 * LENGTH, sizeof *in), *out = in + LENGTH;
    for (size_t i = 0; i < LENGTH; i++)
        in[i] = (float)i;
    assert_ok(run_source("a => a[this.thread.x]", ARGUMENTS(weft_array_1d(WEFT_FLOAT32, in, LENGTH)),
                         weft_array_1d(WEFT_FLOAT32, out, LENGTH)));
    assert_memory_equal(in, out, LENGTH * sizeof *in);
    test_free(in);
}

TEST(short_wait_records_no_event) {
    forget_counts();
    assert_ok(weft_device_wait(device, &last_error));
    assert_int_equal(counted.calls[CALL_StreamQuery], 1);
    assert_int_equal(counted.calls[CALL_EventRecord], 0);
}

TEST(staging_is_safe_whether_the_card_is_slow_or_quick) {
    for (int is_eager = 1; is_eager >= 0; is_eager--) {
        pretended.is_eager = is_eager;
        send_arrays_that_change();
        fetch_result_with_gaps();
    }
    assert_nothing_is_left();
}

TEST(full_card_gives_up_its_spares_and_then_fails_only_that_call) {
    enum { PART = 1024 };
    size_t usual = pretended.cards[0].memory_bytes;
    pretended.cards[0].memory_bytes = sizeof(float) * 4 * PART;
    weft_kernel *fill = make_kernel("n => n");
    weft_value kept = allocate_floats(PART), dropped = allocate_floats(PART);
    weft_value fitting = allocate_floats((size_t)3 * PART), excess = allocate_floats(PART);
    float out[PART];
    assert_ok(run(fill, ARGUMENTS(weft_number(1)), kept));
    assert_ok(run(fill, ARGUMENTS(weft_number(2)), dropped));
    weft_buffer_release(dropped.as.buffer);
    assert_ok(run(fill, ARGUMENTS(weft_number(3)), fitting));
    assert_fails(run(fill, ARGUMENTS(weft_number(4)), excess), WEFT_ERROR_MEMORY, "`cuda` is out of memory");
    weft_buffer_release(fitting.as.buffer);
    assert_ok(run_source(DOUBLE_SOURCE, &kept, 1, excess));
    assert_ok(weft_buffer_read(excess.as.buffer, out, sizeof out, &last_error));
    assert_floats(out, 2, 2);
    weft_buffer_release(kept.as.buffer);
    weft_buffer_release(excess.as.buffer);
    weft_kernel_destroy(fill);
    pretended.cards[0].memory_bytes = usual;
    assert_nothing_is_left();
}

int run_residence_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_move_only_when_they_are_read_elsewhere),
        cmocka_unit_test(array_that_is_not_read_is_not_sent),
        cmocka_unit_test(plan_sends_an_input_once_and_fetches_only_its_result),
        cmocka_unit_test(repeated_calls_allocate_and_load_nothing),
        cmocka_unit_test(large_array_arrives_whole_and_comes_back_whole),
        cmocka_unit_test(short_wait_records_no_event),
        cmocka_unit_test(staging_is_safe_whether_the_card_is_slow_or_quick),
        cmocka_unit_test(full_card_gives_up_its_spares_and_then_fails_only_that_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
