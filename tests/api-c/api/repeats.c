/* Tests calls that follow a like call. They reuse its launch, and must notice whatever has changed. */
#include <string.h>

#include "support.h"

static const float ramp[] = {1, 2, 3, 4};

/* Runs a kernel on `ramp` until it has a launch to reuse. */
static weft_kernel *make_warm(const char *source, const weft_value *results, size_t count) {
    weft_kernel *kernel = make_kernel(source);
    for (int call = 0; call < 3; call++)
        assert_ok(weft_kernel_run_map(kernel, ARGUMENTS(FLOATS(ramp)), results, count, &last_error));
    return kernel;
}

TEST(a_repeated_call_checks_its_result) {
    float out[4], other[5] = {0};
    weft_kernel *kernel = make_warm(DOUBLE_SOURCE, RESULTS(FLOATS(out)));
    const weft_value faulty[] = {weft_array_1d(WEFT_FLOAT32, NULL, 4),
                                 weft_array_1d(WEFT_FLOAT32, (char *)other + 1, 4),
                                 {.kind = WEFT_BUFFER},
                                 weft_number(1)};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) {
        assert_fails(run(kernel, ARGUMENTS(FLOATS(ramp)), faulty[i]), WEFT_ERROR_ARGUMENT, "output");
        assert_ok(run(kernel, ARGUMENTS(FLOATS(ramp)), FLOATS(out)));
    }
    assert_fails(weft_kernel_run_map(kernel, ARGUMENTS(FLOATS(ramp)), NULL, 1, &last_error),
                 WEFT_ERROR_ARGUMENT, "NULL");
    assert_ok(run(kernel, ARGUMENTS(FLOATS(ramp)), weft_array_1d(WEFT_FLOAT32, other, 3)));
    assert_floats(other, 2, 4, 6, 0, 0);
    weft_kernel_destroy(kernel);
}

TEST(a_repeated_call_copies_an_argument_that_its_result_overlaps) {
    float out[4];
    weft_kernel *kernel = make_warm("function (a) { return a[3 - this.thread.x]; }", RESULTS(FLOATS(out)));
    for (int shift = -4; shift <= 4; shift++) {
        float memory[12] = {[4] = 1, 2, 3, 4};
        assert_ok(run(kernel, ARGUMENTS(FLOATS(ramp)), FLOATS(out)));
        assert_ok(run(kernel, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, memory + 4, 4)),
                      weft_array_1d(WEFT_FLOAT32, memory + 4 + shift, 4)));
        assert_floats(memory + 4 + shift, 4, 3, 2, 1);
    }
    weft_kernel_destroy(kernel);
}

TEST(a_repeated_call_refuses_results_that_overlap) {
    float first[4], second[4], both[7];
    weft_kernel *kernel = make_warm("function (a) { return { p: a[this.thread.x], q: 1 }; }",
                                    RESULTS(FLOATS(first), FLOATS(second)));
    assert_fails(weft_kernel_run_map(
                     kernel, ARGUMENTS(FLOATS(ramp)),
                     RESULTS(weft_array_1d(WEFT_FLOAT32, both + 3, 4), weft_array_1d(WEFT_FLOAT32, both, 4)),
                     &last_error),
                 WEFT_ERROR_ARGUMENT, "overlap");
    weft_kernel_destroy(kernel);
}

TEST(a_repeated_call_draws_the_numbers_that_a_first_call_would) {
    static const char source[] = "function (a) { return Math.random(); }";
    float repeated[4], last[4] = {0}, fresh[4];
    weft_kernel *kernel = make_warm(source, RESULTS(FLOATS(repeated))), *changing = make_kernel(source);
    weft_kernel_set_seed(kernel, 7);
    weft_kernel_set_seed(changing, 7);
    for (size_t call = 1; call <= 4; call++) {
        assert_ok(run(kernel, ARGUMENTS(FLOATS(ramp)), FLOATS(repeated)));
        assert_ok(run(changing, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, ramp, call)), FLOATS(fresh)));
        check_floats(repeated, fresh, 4, __FILE__, __LINE__);
        assert_memory_not_equal(repeated, last, sizeof last);
        memcpy(last, repeated, sizeof last);
    }
    weft_kernel_destroy(kernel);
    weft_kernel_destroy(changing);
}

TEST(a_repeated_call_that_fails_spoils_its_buffer) {
    static const float endless[] = {1, 2, 3, -1};
    float out[4];
    weft_value result = allocate_floats(4);
    weft_kernel *failing = make_warm(
        "function (a) { let n = a[this.thread.x]; while (n !== 0) n = n < 0 ? n : n - 1; return n; }",
        &result, 1);
    weft_kernel *reader = make_kernel(DOUBLE_SOURCE);
    assert_ok(run(reader, &result, 1, FLOATS(out)));
    assert_int_equal(run(failing, ARGUMENTS(FLOATS(endless)), result), WEFT_ERROR_LIMIT);
    assert_fails(run(reader, &result, 1, FLOATS(out)), WEFT_ERROR_ARGUMENT, "no contents");
    assert_ok(run(failing, ARGUMENTS(FLOATS(ramp)), result));
    assert_ok(run(reader, &result, 1, FLOATS(out)));
    weft_kernel_destroy(failing);
    weft_kernel_destroy(reader);
    weft_buffer_release(result.as.buffer);
}

int run_repeat_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeated_call_checks_its_result),
        cmocka_unit_test(a_repeated_call_copies_an_argument_that_its_result_overlaps),
        cmocka_unit_test(a_repeated_call_refuses_results_that_overlap),
        cmocka_unit_test(a_repeated_call_draws_the_numbers_that_a_first_call_would),
        cmocka_unit_test(a_repeated_call_that_fails_spoils_its_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
