/* Tests the GL backend's error handling, by running out of memory or losing the context at each GL call in
 * turn. */
#include <string.h>

#include "backend/backend.h"
#include "groups.h"

/* This kernel's loop may not end, so it has a status target to read. */
static const char SOURCE[] = "function (a, b) { let v = a[this.thread.x]; "
                             "for (let i = 0; i < b[0]; i++) v = next(v); while (v < 0) v *= v; return v; }";

static struct {
    weft_kernel *kernel;
    weft_value given, kept;
    float own[2], mapped[2], read[2];
} made;

static void make_objects(void) {
    static const float start[] = {1, 2};
    memset(&made, 0, sizeof made);
    made.kernel = make_kernel(SOURCE);
    assert_ok(weft_kernel_define(
        made.kernel, &(weft_definition){"next", "v => v + 1", WEFT_FUNCTION_MAPPED, 0}, &last_error));
    made.given = weft_buffer_value(make_buffer(FLOATS(start)));
    made.kept = weft_buffer_value(make_buffer(FLOATS(start)));
}

static void destroy_objects(void) {
    weft_kernel_destroy(made.kernel);
    weft_buffer_release(made.given.as.buffer);
    weft_buffer_release(made.kept.as.buffer);
    weft_release_caches();
}

static weft_status count_on(weft_value from, weft_value to) {
    static const int32_t trips[] = {3};
    return weft_kernel_run_map(made.kernel, ARGUMENTS(from, weft_array_1d(WEFT_INT32, trips, 1)),
                               RESULTS(to, FLOATS(made.mapped)), &last_error);
}

enum { STEP_COUNT = 4 };

static weft_status take_step(int step) {
    switch (step) {
    case 0: return count_on(made.given, made.kept);
    case 1: return weft_device_wait(device, &last_error);
    case 2: return count_on(made.kept, FLOATS(made.own));
    default: return weft_buffer_read(made.kept.as.buffer, made.read, sizeof made.read, &last_error);
    }
}

/* Takes the steps from `step` on, and returns the number of the first that fails, or STEP_COUNT. */
static int take_steps(int step) {
    while (step < STEP_COUNT && take_step(step) == WEFT_OK)
        step++;
    return step;
}

static void assert_rest_succeeds(int step) {
    for (; step < STEP_COUNT; step++)
        assert_ok(take_step(step));
    assert_floats(made.own, 7, 8);
    assert_floats(made.mapped, 7, 8);
    assert_floats(made.read, 4, 5);
}

/* The backend may get over a shortage by itself. */
TEST(step_that_ran_out_of_memory_can_be_taken_again) {
    int failures = 0;
    bool has_fired = true;
    for (int call = 1; has_fired; call++) {
        make_objects();
        inject_failure(OUT_OF_MEMORY, call);
        int step = take_steps(0);
        has_fired = end_failure();
        if (step < STEP_COUNT && !(has_fired && last_error.status == WEFT_ERROR_MEMORY))
            fail_msg("At call %d, step %d gives status %d: %s", call, step, last_error.status,
                     last_error.message);
        failures += step < STEP_COUNT;
        assert_rest_succeeds(step);
        destroy_objects();
        assert_in_range(live_objects(), 0, 1); /* the vertex shader stays */
    }
    assert_true(failures > 20);
}

TEST(shortage_frees_the_textures_that_were_kept_for_reuse) {
    make_objects();
    assert_rest_succeeds(0);
    int before = live_objects();
    inject_failure(OUT_OF_MEMORY, 1);
    assert_fails(weft_device_wait(device, &last_error), WEFT_ERROR_MEMORY, "too little memory");
    end_failure();
    assert_true(live_objects() < before);
    destroy_objects();
}

static void assert_all_is_lost(void) {
    float out[1];
    assert_fails(take_step(0), WEFT_ERROR_DEVICE, "lost");
    assert_fails(take_step(1), WEFT_ERROR_DEVICE, "lost");
    assert_fails(run_source("() => 1", NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_DEVICE, "lost");
}

/* The test restores the device after each loss, which no real driver can, to save starting a process for each
 * call. */
TEST(lost_context_fails_that_call_and_every_later_one) {
    int call = 1;
    for (bool has_fired = true; has_fired; call++) {
        make_objects();
        inject_failure((failure_kind)(LOSS_BY_ERROR + call % 3), call);
        int step = take_steps(0);
        has_fired = end_failure();
        assert_int_equal(step < STEP_COUNT, has_fired);
        if (has_fired) {
            check_failure(last_error.status, WEFT_ERROR_DEVICE, "lost", __FILE__, __LINE__);
            assert_all_is_lost();
        }
        destroy_objects();
        atomic_store(&device->is_lost, false);
    }
    assert_true(call > 20);
}

TEST(tasks_fail_once_the_context_is_lost) {
    weft_queue *queue = NULL;
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    make_objects();
    assert_ok(run(kernel, &made.given, 1, made.kept));
    assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    inject_failure(LOSS_BY_ERROR, 1);
    weft_task *first = submit(kernel, &made.given, 1, made.kept, queue);
    weft_task *second = submit(kernel, &made.given, 1, FLOATS(made.own), queue);
    assert_fails(finish(first), WEFT_ERROR_DEVICE, "lost");
    assert_fails(finish(second), WEFT_ERROR_DEVICE, "lost");
    assert_ok(weft_buffer_read(made.given.as.buffer, made.read, sizeof made.read, &last_error));
    assert_floats(made.read, 1, 2);
    weft_queue_destroy(queue);
    weft_kernel_destroy(kernel);
    destroy_objects();
}

int run_failure_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_that_ran_out_of_memory_can_be_taken_again),
        cmocka_unit_test(shortage_frees_the_textures_that_were_kept_for_reuse),
        cmocka_unit_test(lost_context_fails_that_call_and_every_later_one),
        cmocka_unit_test(tasks_fail_once_the_context_is_lost),
    };
    use_device("gl");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
