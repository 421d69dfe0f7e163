/* Tests the choice of a CUDA device: which card a name opens, which PTX it is given, and where the automatic
 * device sends a kernel. That is mostly opened as `gpu`, so that jobs of any size are offered to the card.
 * Each test has a process of its own. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "groups.h"

enum { WIDTH = 64 };

static const char LONG_SOURCE[] =
    "function (a) { let v = 0; for (let i = 0; i < a[0]; i++) v += 2; return v + a[this.thread.x]; }";

static const float THREES[WIDTH] = {3, 3};

/* Asserts that the kernel ran on CUDA or, if `reason` is given, elsewhere with those words in its fallback
 * reason. */
static void assert_placed(const weft_kernel *kernel, const char *reason) {
    const char *name = weft_device_name(weft_kernel_device(kernel)),
               *given = weft_kernel_fallback_reason(kernel);
    bool is_on_cuda = strncmp(name, "cuda", 4) == 0;
    if (reason ? is_on_cuda || !given || !strstr(given, reason) : !is_on_cuda || given)
        fail_msg("It ran on %s, and the fallback reason is: %s", name, given ? given : "(none)");
}

/* Returns the number of warnings. */
static int assert_job_placed(const char *source, float answer, const char *reason) {
    float out[WIDTH] = {0};
    int warnings = 0;
    weft_kernel *kernel = make_kernel(source);
    weft_kernel_on_warning(kernel, count_warning, &warnings);
    for (int call = 0; call < 2; call++)
        assert_ok(run(kernel, ARGUMENTS(FLOATS(THREES)), FLOATS(out)));
    assert_floats(out, answer, answer);
    assert_placed(kernel, reason);
    weft_kernel_destroy(kernel);
    return warnings;
}

static int assert_long_job_placed(const char *reason) {
    return assert_job_placed(LONG_SOURCE, 9, reason);
}

static void assert_is_missing(const char *words) {
    assert_fails(weft_device_open("cuda", &device, &last_error), WEFT_ERROR_DEVICE, words);
    use_device("gpu");
    assert_int_equal(assert_long_job_placed(words), 0);
}

TEST(no_card) {
    pretended.card_count = 0;
    assert_is_missing("NO_DEVICE");
}

TEST(old_driver) {
    pretended.driver_version = 11080;
    assert_is_missing("CUDA 11.8");
}

TEST(old_card) {
    pretended.cards[0].capability = 37;
    assert_is_missing("capability is 3.7");
}

TEST(first_card_that_opens_is_the_best) {
    pretended.card_count = 2;
    pretended.cards[0].capability = 37;
    use_device("gpu");
    assert_string_equal(weft_device_name(device), "cuda:1");
    assert_long_job_placed(NULL);
}

/* The double refuses PTX that is too new for the card or for the driver. */
TEST(several_cards_of_different_ages) {
    static const char *const names[] = {"cuda", "cuda:1", "cuda:2", "cuda:3"};
    static const char *const route[] = {"cuda",   "cuda:1", "cuda:1", "cpu",
                                        "cuda:3", "cuda:2", "cuda",   "cuda:3"};
    static const int capabilities[] = {50, 86, 88, 120};
    pretended.card_count = MOST_CARDS;
    pretended.driver_version = 12000;
    for (int card = 0; card < MOST_CARDS; card++)
        pretended.cards[card].capability = capabilities[card];
    for (int card = 0; card < MOST_CARDS; card++) {
        assert_string_equal(weft_device_listed((size_t)card), names[card]);
        assert_int_equal(live_objects[RETAINED_CONTEXT], card);
        use_device(names[card]);
        assert_non_null(strstr(weft_device_description(device), "not a GPU"));
        assert_long_job_placed(NULL);
        assert_int_equal(counted.kernels_run[card], 2);
    }
    assert_sums_along(route, COUNT_OF(route));
    assert_fails(weft_device_open("cuda:4", &device, &last_error), WEFT_ERROR_DEVICE, "`cuda:3`");
    assert_nothing_is_left();
}

TEST(plan_may_cross_cards) {
    pretended.card_count = 2;
    weft_kernel *kernels[2];
    for (int card = 0; card < 2; card++) {
        use_device(card ? "cuda:1" : "cuda");
        kernels[card] = make_kernel(DOUBLE_SOURCE);
    }
    weft_plan *plan = make_plan();
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < 9; i++)
        value = add_step(plan, kernels[i / 3 % 2], ARGUMENTS(value), 1);
    add_result(plan, value);
    for (int i = 0; i < 5; i++) {
        float in[] = {(float)i}, out[1];
        assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
        assert_floats(out, (float)i * 512);
    }
    assert_int_equal(counted.kernels_run[1], 15);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernels[0]);
    weft_kernel_destroy(kernels[1]);
}

TEST(program_of_small_jobs_loads_no_driver) {
    use_device(NULL);
    assert_job_placed(DOUBLE_SOURCE, 6, "small");
    assert_long_job_placed("CPU");
    assert_int_equal(counted.calls[CALL_Init], 0);
}

TEST(small_job_stays_with_its_data) {
    enum { COUNT = 1 << 20 };
    float out[WIDTH] = {0};
    use_device("cuda");
    weft_value on_card = allocate_floats(COUNT);
    pretended.runs_only_last_block = true;
    assert_ok(run_source("() => 9", NO_ARGUMENTS, on_card));
    pretended.runs_only_last_block = false;
    use_device(NULL);
    weft_kernel *small = make_kernel("a => a[a.length - 1] * 2");
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(run(small, &on_card, 1, FLOATS(out)));
        assert_floats(out, 18);
    }
    assert_in_range(counted.bytes_downloaded, 1, COUNT * sizeof(float) / 10);
    weft_buffer_release(on_card.as.buffer);
    weft_kernel_destroy(small);
}

/* The card's speeds are so far from the CPU's that no load on the machine can change the outcome. */
static int count_calls_on_card(double instruction_rate) {
    static float in[16384], out[16384];
    card_settings *card = &pretended.cards[0];
    card->multiprocessors = 100;
    card->instruction_rate = card->thread_rate = instruction_rate;
    card->transfer_rate = 1e3;
    use_device(NULL);
    assert_string_equal(weft_device_name(device), "cuda");
    weft_kernel *kernel =
        make_kernel("function (a) { let v = a[this.thread.x];"
                    "for (let i = 0; i < 500; i++) v = v < 9 ? v + 1 : Math.cos(v); return v; }");
    int on_card = 0;
    for (int call = 0; call < 1000 && on_card < 8; call++) {
        assert_ok(run(kernel, ARGUMENTS(FLOATS(in)), FLOATS(out)));
        on_card += !weft_kernel_fallback_reason(kernel);
        pretended.runs_only_last_block = on_card > 0;
        if (on_card && weft_kernel_fallback_reason(kernel))
            break;
    }
    weft_kernel_destroy(kernel);
    return on_card;
}

TEST(card_that_turns_out_slow_is_left) {
    assert_in_range(count_calls_on_card(1e-3), 2, 4);
}

static void play_watchdog(void) {
    pretended.cards[0] = (card_settings){75,
                                         1,
                                         (size_t)4 << 30,
                                         .instruction_rate = 50,
                                         .thread_rate = 0.3,
                                         .transfer_rate = 1e3,
                                         .timeout = 2e9};
}

TEST(long_call_is_sliced_for_a_card_with_a_watchdog) {
    enum { COUNT = 1 << 25 };
    play_watchdog();
    pretended.runs_only_last_block = true;
    use_device("cuda");
    weft_value result = allocate_floats(COUNT);
    assert_ok(run_source(
        "function (n) { let v = this.thread.x; for (let i = 0; i < n; i++) v = v * 0.5 + i; return v; }",
        ARGUMENTS(weft_number(3000)), result));
    assert_ok(weft_device_wait(device, &last_error));
    assert_in_range(counted.kernels_run[0], 10, 1000);
    weft_buffer_release(result.as.buffer);
}

/* One layer of this grid's blocks, across any axis, may be more work than one launch should have. */
TEST(cube_is_sliced_along_several_axes) {
    play_watchdog();
    pretended.runs_only_last_block = true;
    use_device("cuda");
    weft_array cube = weft_array_3d(WEFT_FLOAT32, NULL, 128, 64, 16).as.array;
    weft_buffer *result = NULL;
    assert_ok(weft_buffer_allocate(device, &cube, &result, &last_error));
    assert_ok(run_source(
        "function (n) { let v = this.thread.x; for (let i = 0; i < n && v < 9; i++) v += i; return v; }",
        ARGUMENTS(weft_number(200000)), weft_buffer_value(result)));
    assert_ok(weft_device_wait(device, &last_error));
    assert_in_range(counted.kernels_run[0], 17, 1000);
    weft_buffer_release(result);
}

TEST(cell_that_would_trip_the_watchdog_is_left_to_the_cpu) {
    play_watchdog();
    use_device("gpu");
    weft_kernel *kernel =
        make_kernel("a => { let v = 0; for (let i = 0; i < a[0]; i++) v = v * 0.5 + 1; return v; }");
    assert_true(run_cell(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, (int32_t[]){100}, 1))) == 2);
    assert_placed(kernel, NULL);
    assert_true(run_cell(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, (int32_t[]){200000000}, 1))) == 2);
    assert_placed(kernel, "more trips");
    assert_long_job_placed(NULL);
    weft_kernel_destroy(kernel);
}

TEST(long_wait_does_not_spin) {
    pretended.is_slow = true;
    use_device("cuda");
    assert_long_job_placed(NULL);
    assert_ok(weft_device_wait(device, &last_error));
    assert_true(counted.calls[CALL_EventSynchronize] > 0);
    assert_int_equal(counted.spinning_waits, 0);
}

static uint64_t kernels_run_by_plan(const char *last_source, float answer) {
    float out[WIDTH] = {0};
    weft_kernel *first = make_kernel(DOUBLE_SOURCE), *last = make_kernel(last_source);
    weft_plan *plan = make_plan();
    weft_value doubled = add_step(plan, first, ARGUMENTS(weft_plan_input(0)), WIDTH);
    add_result(plan, add_step(plan, last, &doubled, 1, WIDTH));
    forget_counts();
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(THREES)), RESULTS(FLOATS(out))));
    assert_floats(out, answer);
    weft_plan_destroy(plan);
    weft_kernel_destroy(first);
    weft_kernel_destroy(last);
    return counted.kernels_run[0];
}

TEST(plan_is_judged_as_a_whole) {
    use_device("cuda");
    use_device(NULL);
    assert_int_equal(kernels_run_by_plan(LONG_SOURCE, 18), 0);
    use_device("gpu");
    assert_true(kernels_run_by_plan(LONG_SOURCE, 18) >= 2);
}

TEST(card_that_gives_a_wrong_answer_is_passed_over) {
    pretended.cards[0].miscomputes = true;
    use_device("gpu");
    assert_long_job_placed("failed a test");
    assert_int_equal(counted.kernels_run[0], 1);
}

TEST(card_that_cannot_load_the_kernel_is_passed_over) {
    pretended.failure.of = CALL_ModuleLoadDataEx;
    pretended.failure.countdown = 1;
    pretended.failure.status = CUDA_ERROR_INVALID_PTX;
    use_device("gpu");
    assert_long_job_placed("INVALID_PTX");
}

TEST(job_for_which_the_card_lacks_memory_is_run_on_the_cpu) {
    use_device("gpu");
    assert_long_job_placed(NULL);
    weft_release_caches();
    pretended.cards[0].memory_bytes = 0;
    assert_long_job_placed("memory");
}

TEST(automatic_device_moves_on_after_a_loss) {
    float out[WIDTH];
    use_device("gpu");
    assert_long_job_placed(NULL);
    pretended.failure.of = CALL_StreamQuery;
    pretended.failure.countdown = 1;
    pretended.failure.status = CUDA_ERROR_LAUNCH_FAILED;
    assert_ok(run_source(LONG_SOURCE, ARGUMENTS(FLOATS(THREES)), FLOATS(out)));
    assert_floats(out, 9);
    assert_long_job_placed("lost");
    assert_ok(weft_device_wait(device, &last_error));
}

static int run_long_job_after_fork(void) {
    float out[WIDTH] = {0};
    forget_counts();
    return run_source(LONG_SOURCE, ARGUMENTS(FLOATS(THREES)), FLOATS(out)) != WEFT_OK || out[0] != 9 ||
           counted.calls[CALL_CtxPushCurrent] > 0;
}

TEST(child_of_a_fork_leaves_the_card_alone) {
    use_device("gpu");
    assert_long_job_placed(NULL);
    assert_int_equal(status_in_own_process(run_long_job_after_fork), 0);
    assert_long_job_placed(NULL);
}

/* Only float64 functions need libdevice. This logarithm is one, since it is of a whole number and is rounded.
 */
TEST(kernel_that_needs_a_missing_libdevice_moves_on) {
    static const char source[] = "function (a) { let v = 0; for (let i = 0; i < a[0]; i++) "
                                 "v += Math.floor(Math.log10(this.thread.x % 9 + 1)); return v; }";
    float out[WIDTH];
    setenv("WEFT_LIBDEVICE", "/nonexistent/libdevice.10.bc", true);
    use_device("gpu");
    assert_job_placed(source, 0, "libdevice, which was not found");
    assert_long_job_placed(NULL);
    use_device("cuda");
    assert_fails(run_source(source, ARGUMENTS(FLOATS(THREES)), FLOATS(out)), WEFT_ERROR_DEVICE, "`log10`");
    assert_job_placed("a => Math.exp(a[0] - 3) + Math.cos(a[1] - 3) + Math.atan(a[1] - 3)", 2, NULL);
    setenv("WEFT_LIBDEVICE", __FILE__, true);
    assert_fails(run_source(source, ARGUMENTS(FLOATS(THREES)), FLOATS(out)), WEFT_ERROR_DEVICE,
                 "cannot be read");
}

/* This kernel's first cell makes more trips than a card allows, most of them in the counted loop. */
static const char OVERLONG_SOURCE[] =
    "function (a) { let n = 0, rounds = 0; while (this.thread.x === 0 && rounds * rounds < a[0] * 3e8) {"
    "  for (let i = 0; i < 16000; i++) n = n + 1 & 0x3fffffff;"
    "  rounds++; } return n / 16000 + a[1]; }";

TEST(loop_that_is_too_long_for_the_card_is_run_again_on_the_cpu) {
    float out[WIDTH] = {0};
    use_device("cuda");
    assert_fails(run_source(OVERLONG_SOURCE, ARGUMENTS(FLOATS(THREES)), FLOATS(out)), WEFT_ERROR_LIMIT,
                 "the default mode");

    use_device("gpu");
    weft_kernel *kernel = make_kernel(OVERLONG_SOURCE);
    assert_ok(run(kernel, ARGUMENTS(FLOATS(THREES)), FLOATS(out)));
    assert_floats(out, 30003, 3);
    assert_placed(kernel, "more trips");

    weft_kernel *twice = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_plan();
    weft_value first = add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), WIDTH);
    add_result(plan, add_step(plan, twice, &first, 1, WIDTH));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(THREES)), RESULTS(FLOATS(out))));
    assert_floats(out, 60006, 6);

    assert_ok(weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_ALL, (weft_grid){1, {WIDTH, 1, 1}},
                                     &last_error));
    assert_true(run_cell(kernel, ARGUMENTS(FLOATS(THREES))) == 30000 + 3 * WIDTH);
    weft_plan_destroy(plan);
    weft_kernel_destroy(twice);
    weft_kernel_destroy(kernel);
}

TEST(large_local_array_is_taken_only_by_name_and_with_a_warning) {
    static const char source[] = "function (a) { const t = new Float32Array(4000); "
                                 "for (let i = 0; i < a[0]; i++) t[i] = 5; return t[this.thread.x]; }";
    use_device("gpu");
    assert_int_equal(assert_job_placed(source, 5, "local arrays"), 0);
    use_device("cuda");
    assert_int_equal(assert_job_placed(source, 5, NULL), 1);
}

static const struct CMUnitTest *chosen;

static int run_chosen(void) {
    return _cmocka_run_group_tests("choice", chosen, 1, NULL, NULL);
}

int run_choice_tests(void) {
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_card),
        cmocka_unit_test(old_driver),
        cmocka_unit_test(old_card),
        cmocka_unit_test(first_card_that_opens_is_the_best),
        cmocka_unit_test(several_cards_of_different_ages),
        cmocka_unit_test(plan_may_cross_cards),
        cmocka_unit_test(program_of_small_jobs_loads_no_driver),
        cmocka_unit_test(small_job_stays_with_its_data),
        cmocka_unit_test(card_that_turns_out_slow_is_left),
        cmocka_unit_test(long_call_is_sliced_for_a_card_with_a_watchdog),
        cmocka_unit_test(cube_is_sliced_along_several_axes),
        cmocka_unit_test(cell_that_would_trip_the_watchdog_is_left_to_the_cpu),
        cmocka_unit_test(long_wait_does_not_spin),
        cmocka_unit_test(plan_is_judged_as_a_whole),
        cmocka_unit_test(card_that_gives_a_wrong_answer_is_passed_over),
        cmocka_unit_test(card_that_cannot_load_the_kernel_is_passed_over),
        cmocka_unit_test(job_for_which_the_card_lacks_memory_is_run_on_the_cpu),
        cmocka_unit_test(automatic_device_moves_on_after_a_loss),
        cmocka_unit_test(child_of_a_fork_leaves_the_card_alone),
        cmocka_unit_test(kernel_that_needs_a_missing_libdevice_moves_on),
        cmocka_unit_test(loop_that_is_too_long_for_the_card_is_run_again_on_the_cpu),
        cmocka_unit_test(large_local_array_is_taken_only_by_name_and_with_a_warning),
    };
    int failures = 0;
    for (chosen = tests; chosen < tests + COUNT_OF(tests); chosen++)
        failures += status_in_own_process(run_chosen);
    return failures;
}
