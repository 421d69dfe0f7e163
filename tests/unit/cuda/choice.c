/* Tests the choice of a CUDA device: which card a name opens, which PTX it is given, and where the automatic
 * device sends a kernel. Each test has a process of its own. On a machine with a GPU, a kernel that leaves
 * CUDA may go to GL. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "groups.h"

enum { WIDTH = 64 };

/* A loop whose trips are not compiled in counts as long. */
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
    use_device(NULL);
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
    use_device(NULL);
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

TEST(cuda_comes_first_but_a_small_job_stays_with_its_data) {
    float out[WIDTH] = {0};
    use_device(NULL);
    assert_string_equal(weft_device_name(device), "cuda");
    assert_int_equal(assert_long_job_placed(NULL), 0);
    weft_kernel *small = make_kernel(DOUBLE_SOURCE);
    weft_value on_card = allocate_floats(WIDTH);
    assert_ok(run_source(LONG_SOURCE, ARGUMENTS(FLOATS(THREES)), on_card));
    for (int turn = 0; turn < 2; turn++) {
        forget_counts();
        assert_ok(run(small, ARGUMENTS(FLOATS(THREES)), FLOATS(out)));
        assert_floats(out, 6);
        assert_placed(small, "small");
        assert_int_equal(counted.calls[CALL_CtxPushCurrent], 0);
        assert_ok(run(small, &on_card, 1, FLOATS(out)));
        assert_floats(out, 18);
        assert_placed(small, NULL);
    }
    weft_buffer_release(on_card.as.buffer);
    weft_kernel_destroy(small);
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
    use_device(NULL);
    assert_int_equal(kernels_run_by_plan(DOUBLE_SOURCE, 12), 0);
    assert_int_equal(kernels_run_by_plan(LONG_SOURCE, 18), 2);
}

TEST(card_that_gives_a_wrong_answer_is_passed_over_with_a_warning) {
    pretended.cards[0].miscomputes = true;
    use_device(NULL);
    assert_int_equal(assert_long_job_placed("failed a test kernel"), 1);
    assert_int_equal(counted.kernels_run[0], 1);
}

TEST(card_that_cannot_run_the_test_kernel_is_passed_over_with_a_warning) {
    pretended.failure.of = CALL_ModuleLoadDataEx;
    pretended.failure.countdown = 1;
    pretended.failure.status = CUDA_ERROR_INVALID_PTX;
    use_device(NULL);
    assert_int_equal(assert_long_job_placed("INVALID_PTX"), 1);
}

TEST(automatic_device_moves_on_after_a_loss) {
    float out[WIDTH];
    use_device(NULL);
    assert_long_job_placed(NULL);
    pretended.failure.of = CALL_EventSynchronize;
    pretended.failure.countdown = 1;
    pretended.failure.status = CUDA_ERROR_LAUNCH_FAILED;
    assert_fails(run_source(LONG_SOURCE, ARGUMENTS(FLOATS(THREES)), FLOATS(out)), WEFT_ERROR_DEVICE,
                 "LAUNCH_FAILED");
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
    use_device(NULL);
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
    use_device(NULL);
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

    use_device(NULL);
    weft_kernel *kernel = make_kernel(OVERLONG_SOURCE);
    forget_counts();
    assert_ok(run(kernel, ARGUMENTS(FLOATS(THREES)), FLOATS(out)));
    assert_floats(out, 30003, 3);
    assert_placed(kernel, "more trips");
    assert_int_equal(counted.kernels_run[0], 1);

    /* The step after it finds its result, and stays on the card. */
    weft_kernel *twice = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_plan();
    weft_value first = add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), WIDTH);
    add_result(plan, add_step(plan, twice, &first, 1, WIDTH));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(THREES)), RESULTS(FLOATS(out))));
    assert_floats(out, 60006, 6);
    assert_int_equal(counted.kernels_run[0], 3);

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
    use_device(NULL);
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
        cmocka_unit_test(cuda_comes_first_but_a_small_job_stays_with_its_data),
        cmocka_unit_test(plan_is_judged_as_a_whole),
        cmocka_unit_test(card_that_gives_a_wrong_answer_is_passed_over_with_a_warning),
        cmocka_unit_test(card_that_cannot_run_the_test_kernel_is_passed_over_with_a_warning),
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
