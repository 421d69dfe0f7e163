/* Tests the CUDA backend's error handling, by making each call of the driver fail in turn. */
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/context.h"
#include "groups.h"

static void inject_failure(driver_call of, int countdown, CUresult status) {
    forget_counts();
    pretended.failure.of = of;
    pretended.failure.countdown = countdown;
    pretended.failure.status = status;
}

static const char *end_failure(void) {
    pretended.failure.countdown = 0;
    return counted.failed_call;
}

/* ---- An open device ---- */

static struct {
    weft_kernel *kernel;
    weft_plan *plan;
    weft_value given, kept;
} made;

static void make_objects(void) {
    static const float start[] = {1, 2};
    made.kernel = make_kernel("function (a, n) { return a[this.thread.x] + n; }");
    made.given = weft_buffer_value(make_buffer(FLOATS(start)));
    made.kept = allocate_floats(2);
    made.plan = make_plan();
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < 3; i++)
        value = add_step(made.plan, made.kernel, ARGUMENTS(value, weft_plan_input(1)), 2);
    add_result(made.plan, value);
}

static void destroy_objects(void) {
    weft_plan_destroy(made.plan);
    weft_kernel_destroy(made.kernel);
    weft_buffer_release(made.given.as.buffer);
    weft_buffer_release(made.kept.as.buffer);
}

enum { STEP_COUNT = 7 };

/* The plan is launched call by call, then made into a graph, and then updated. A step that succeeds must be
 * right. */
static weft_status take_step(int step) {
    float out[2] = {0};
    switch (step) {
    case 0: return run(made.kernel, ARGUMENTS(made.given, weft_number(10)), made.kept);
    case 1: return weft_device_wait(device, &last_error);
    case 2:
        WEFT_TRY(weft_buffer_read(made.kept.as.buffer, out, sizeof out, &last_error));
        assert_floats(out, 11, 12);
        return WEFT_OK;
    case 6: weft_release_caches(); return WEFT_OK;
    default:
        WEFT_TRY(run_plan(made.plan, ARGUMENTS(made.kept, weft_number(step)), RESULTS(FLOATS(out))));
        assert_floats(out, 11 + 3 * step, 12 + 3 * step);
        return WEFT_OK;
    }
}

static int take_steps(int step) {
    while (step < STEP_COUNT && take_step(step) == WEFT_OK)
        step++;
    return step;
}

/* Checks that a lost device fails every call without touching the driver, and then has the double restore
 * it. */
static void assert_lost_and_revive(void) {
    float out[1];
    forget_counts();
    assert_fails(take_step(1), WEFT_ERROR_DEVICE, "lost");
    assert_fails(run_source("() => 1", NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_DEVICE, "lost");
    assert_int_equal(counted.calls[CALL_CtxPushCurrent], 0);
    assert_int_equal(live_objects[PUSHED_CONTEXT], 0);
    revive_contexts();
    atomic_store(&device->is_lost, false);
}

static void assert_failure_is_explained(CUresult planned, const char *call) {
    bool is_shortage = planned == CUDA_ERROR_OUT_OF_MEMORY;
    const char *words = is_shortage ? "memory" : planned == CUDA_ERROR_UNKNOWN ? "UNKNOWN" : "LAUNCH_FAILED";
    if (!strcasestr(last_error.message, words) ||
        last_error.status != (is_shortage ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE))
        fail_msg("When %s fails, the status is %d: %s", call, last_error.status, last_error.message);
}

static bool allocates(const char *call) {
    return strstr(call, "Alloc") || strstr(call, "Load") ||
           (strstr(call, "Graph") && !strstr(call, "Launch"));
}

/* Returns whether the failure happened. Unless it lost the device, the failed step can be taken again. */
static bool survive(int countdown, CUresult status) {
    make_objects();
    int blocks_before = live_objects[DEVICE_MEMORY], modules_before = live_objects[MODULE];
    inject_failure(ANY_CALL, countdown, status);
    int step = take_steps(0);
    const char *call = end_failure();
    assert_true(call || step == STEP_COUNT);
    if (call && step < STEP_COUNT)
        assert_failure_is_explained(status, call);
    bool is_lost = weft_device_wait(device, NULL) != WEFT_OK;
    if (is_lost && status == CUDA_ERROR_OUT_OF_MEMORY && (!call || allocates(call)))
        fail_msg("The device is lost when %s runs out of memory", call);
    if (is_lost)
        assert_lost_and_revive();
    else
        assert_int_equal(take_steps(step), STEP_COUNT);
    destroy_objects();
    weft_release_caches();
    if (!is_lost && (live_objects[DEVICE_MEMORY] != blocks_before || live_objects[MODULE] != modules_before))
        fail_msg("Memory or code leaks when %s fails, as call %d", call, countdown);
    assert_int_equal(live_objects[GRAPH] + live_objects[EXECUTABLE_GRAPH] + live_objects[PUSHED_CONTEXT], 0);
    return call != NULL;
}

static void fail_each_call(CUresult status) {
    int countdown = 1;
    weft_release_caches();
    while (survive(countdown, status))
        countdown++;
    assert_true(countdown > 50);
    assert_true(counted.calls[CALL_GraphExecKernelNodeSetParams] > 0);
}

TEST(lack_of_memory_at_each_call) {
    fail_each_call(CUDA_ERROR_OUT_OF_MEMORY);
}

TEST(transient_error_at_each_call) {
    fail_each_call(CUDA_ERROR_UNKNOWN);
}

TEST(loss_of_the_context_at_each_call) {
    fail_each_call(CUDA_ERROR_LAUNCH_FAILED);
}

TEST(launch_that_lacks_memory_for_its_threads_leaves_the_device_usable) {
    make_objects();
    inject_failure(CALL_LaunchKernel, 1, CUDA_ERROR_OUT_OF_MEMORY);
    assert_int_equal(take_steps(0), STEP_COUNT);
    assert_non_null(end_failure());
    destroy_objects();
}

TEST(refusal_of_the_ptx_quotes_the_drivers_log) {
    float out[1];
    inject_failure(CALL_ModuleLoadDataEx, 1, CUDA_ERROR_INVALID_PTX);
    assert_fails(run_source("() => 41", NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_DEVICE,
                 "the test asked for this");
    assert_ok(run_source("() => 41", NO_ARGUMENTS, FLOATS(out)));
    assert_floats(out, 41);
}

TEST(status_that_has_no_words_is_given_as_a_number) {
    inject_failure(CALL_CtxPushCurrent, 1, 12345);
    assert_fails(weft_device_wait(device, &last_error), WEFT_ERROR_DEVICE, "12345");
}

int run_failure_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(launch_that_lacks_memory_for_its_threads_leaves_the_device_usable),
        cmocka_unit_test(refusal_of_the_ptx_quotes_the_drivers_log),
        cmocka_unit_test(status_that_has_no_words_is_given_as_a_number),
        cmocka_unit_test(lack_of_memory_at_each_call),
        cmocka_unit_test(transient_error_at_each_call),
        cmocka_unit_test(loss_of_the_context_at_each_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* ---- Opening ---- */

enum { OPENED = 2, REFUSED = 3 };

static int opening_countdown;

static int try_to_open(void) {
    inject_failure(ANY_CALL, opening_countdown, CUDA_ERROR_UNKNOWN);
    weft_status status = weft_device_open("cuda:0", &device, &last_error);
    if (!end_failure())
        return status == WEFT_OK ? OPENED : EXIT_FAILURE;
    int left_count = 0;
    for (int kind = 0; kind < OBJECT_KIND_COUNT; kind++)
        left_count += live_objects[kind];
    /* If the context cannot be left, its other objects can only be freed with it. */
    if (strcmp(counted.failed_call, "cuCtxPopCurrent") == 0)
        left_count = live_objects[RETAINED_CONTEXT];
    if (status == WEFT_ERROR_DEVICE && strstr(last_error.message, "UNKNOWN") && left_count == 0)
        return REFUSED;
    print_error("When %s fails, %d objects are left, with: %s\n", counted.failed_call, left_count,
                last_error.message);
    return EXIT_FAILURE;
}

TEST(opening_that_fails_at_each_call_leaves_nothing) {
    int outcome = REFUSED;
    for (opening_countdown = 1; outcome == REFUSED; opening_countdown++)
        outcome = status_in_own_process(try_to_open);
    assert_int_equal(outcome, OPENED);
    assert_true(opening_countdown > 12);
}

int run_opening_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(opening_that_fails_at_each_call_leaves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
