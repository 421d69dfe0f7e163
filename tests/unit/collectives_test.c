/* Tests that a collective runs as ordinary launches of a schedule: it is expanded once, and it can pause and
 * be stopped. tests/api-c/api/ checks the results of collectives in depth. */
#include <stdio.h>
#include <stdlib.h>

#include "../api-c/api/support.h"
#include "runtime/compile/program_registry.h"
#include "runtime/exec/queue.h"
#include "runtime/kernel/offload.h"

enum { LENGTH = 5000, BINS = 4 };

static double ones[LENGTH], out[LENGTH];

/* ---- The collectives under test ---- */

typedef struct collective {
    weft_kernel *(*make)(void);
    size_t result_length;
    double last_cell; /* the last cell of the result, when the argument is `ones` */
} collective;

static weft_kernel *make_sum(void) {
    weft_kernel *kernel = make_kernel("function (a) { return a[this.thread.x]; }");
    assert_ok(
        weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_ALL, (weft_grid){1, {LENGTH}}, &last_error));
    return kernel;
}

static weft_kernel *make_histogram(void) {
    weft_kernel *kernel = make_kernel("function (a) { this.scatter(this.thread.x & 3, a[this.thread.x]); }");
    assert_ok(weft_kernel_set_scatter(kernel, WEFT_FOLD_SUM, (weft_grid){1, {LENGTH}}, &last_error));
    return kernel;
}

static weft_kernel *make_primitive(weft_primitive primitive) {
    weft_kernel *kernel = NULL;
    assert_ok(weft_kernel_create_primitive(device, primitive, &kernel, &last_error));
    return kernel;
}

static weft_kernel *make_count(void) {
    return make_primitive(WEFT_COUNT);
}

static weft_kernel *make_scan(void) {
    return make_primitive(WEFT_SCAN);
}

static weft_kernel *make_sort(void) {
    return make_primitive(WEFT_SORT);
}

static const collective COLLECTIVES[] = {{make_sum, 1, LENGTH},
                                         {make_histogram, BINS, 1250},
                                         {make_count, 1, LENGTH},
                                         {make_scan, LENGTH, LENGTH},
                                         {make_sort, LENGTH, 1}};

static const collective *const END = COLLECTIVES + COUNT_OF(COLLECTIVES);

/* Returns the place for the result, with a wrong value in its last cell. */
static weft_value fresh_result(const collective *c) {
    out[c->result_length - 1] = -1;
    return weft_array_1d(WEFT_FLOAT64, out, c->result_length);
}

static void assert_result(const collective *c) {
    assert_doubles(&out[c->result_length - 1], &c->last_cell, 1);
}

/* ---- What a second run does not do ---- */

/* Every kernel object makes a shared state, and every expansion looks up the programs of its helpers. */
static int kernels_made, programs_looked_up;

WRAP(weft_shared_state *, weft_shared_state_create, void) {
    kernels_made++;
    return __real_weft_shared_state_create();
}

WRAP(weft_status, weft_program_acquire, weft_sources sources, weft_program **program, weft_error *error) {
    programs_looked_up++;
    return __real_weft_program_acquire(sources, program, error);
}

TEST(second_run_makes_no_kernel_and_compiles_nothing) {
    for (const collective *c = COLLECTIVES; c < END; c++) {
        kernels_made = programs_looked_up = 0;
        weft_kernel *kernel = c->make();
        assert_ok(run(kernel, ARGUMENTS(DOUBLES(ones)), fresh_result(c)));
        assert_true(programs_looked_up > 0);
        uint64_t compiles = weft_compile_count();
        programs_looked_up = 0;
        assert_ok(run(kernel, ARGUMENTS(DOUBLES(ones)), fresh_result(c)));
        assert_result(c);
        assert_int_equal(kernels_made, 1);
        assert_int_equal(programs_looked_up, 0);
        assert_int_equal(weft_compile_count(), compiles);
        weft_kernel_destroy(kernel);
    }
}

TEST(plan_expands_its_collectives_when_it_is_prepared) {
    for (const collective *c = COLLECTIVES; c < END; c++) {
        weft_release_caches();
        weft_kernel *kernel = c->make();
        weft_plan *plan = make_plan();
        weft_value step, result = fresh_result(c);
        weft_array layout;
        assert_ok(weft_plan_add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), &result.as.array, &step,
                                     &last_error));
        add_result(plan, step);
        assert_ok(weft_plan_prepare(plan, ARGUMENTS(DOUBLES(ones)), &layout, 1, &last_error));
        uint64_t compiles = weft_compile_count();
        kernels_made = programs_looked_up = 0;
        assert_ok(run_plan(plan, ARGUMENTS(DOUBLES(ones)), RESULTS(result)));
        assert_result(c);
        assert_int_equal(kernels_made + programs_looked_up, 0);
        assert_int_equal(weft_compile_count(), compiles);
        weft_plan_destroy(plan);
        weft_kernel_destroy(kernel);
    }
}

TEST(kept_expansion_follows_new_scalars_and_sizes) {
    weft_kernel *sum = make_kernel("(scale) => scale"), *count = make_count();
    weft_kernel_set_flags(sum, WEFT_DYNAMIC_OUTPUT);
    for (size_t length = LENGTH; length > LENGTH - 200; length -= 50) {
        assert_ok(
            weft_kernel_set_reduce(sum, WEFT_FOLD_SUM, WEFT_AXIS_X, (weft_grid){1, {length}}, &last_error));
        assert_true(run_cell(sum, ARGUMENTS(weft_number(0.5))) == 0.5F * length);
        assert_true(run_cell(sum, ARGUMENTS(weft_number(1.5))) == 1.5F * length);
        assert_true(run_cell(count, ARGUMENTS(weft_array_1d(WEFT_FLOAT64, ones, length))) == length);
    }
    weft_kernel_destroy(sum);
    weft_kernel_destroy(count);
}

/* ---- Pausing, as the browser's queue does it ---- */

/* The tests advance each task themselves, so no queue gets it. */
WRAP(weft_status, weft_task_submit, weft_task *task, weft_status status, weft_queue *queue,
     weft_task **out_task) {
    (void)queue;
    assert_ok(status);
    task->is_queued = true;
    *out_task = task;
    return WEFT_OK;
}

static weft_queue *unused_queue;

static weft_task *start(const collective *c) {
    weft_kernel *kernel = c->make();
    weft_task *task = submit(kernel, ARGUMENTS(DOUBLES(ones)), fresh_result(c), unused_queue);
    weft_kernel_destroy(kernel);
    return task;
}

/* Runs the task with a deadline that has already passed, and returns whether it paused. */
static bool advance(weft_task *task) {
    task->cancellation.pause_at = 1;
    weft_task_execute(task);
    return task->status == WEFT_PAUSED;
}

static uint32_t count_launches(const weft_task *task) {
    return task->execution.schedule->launches.count -
           task->execution.schedule->launches.items[0].is_placeholder;
}

/* A backend with a scan or a sort of its own does that in one launch. */
static bool is_one_launch(const collective *c) {
    return (c->make == make_scan && device->backend->scan) || (c->make == make_sort && device->backend->sort);
}

TEST(collective_pauses_between_its_launches) {
    for (const collective *c = COLLECTIVES; c < END; c++) {
        weft_task *task = start(c);
        uint32_t pauses = 0;
        while (advance(task))
            pauses++;
        assert_true(pauses >= count_launches(task) - 1); /* The CPU also pauses within a launch. */
        assert_int_equal(count_launches(task) == 1, is_one_launch(c));
        assert_null(task->execution.scratch[0]);
        assert_ok(weft_task_complete(task, &last_error));
        assert_result(c);
    }
}

TEST(paused_collective_can_be_stopped) {
    for (const collective *c = COLLECTIVES; c < END; c++) {
        if (is_one_launch(c))
            continue;
        weft_task *task = start(c);
        assert_true(advance(task));
        assert_non_null(task->execution.scratch[0]);
        weft_task_stop(task);
        assert_false(advance(task));
        assert_null(task->execution.scratch[0]);
        assert_fails(weft_task_complete(task, &last_error), WEFT_ERROR_STOPPED, "stopped");
    }
}

/* The values differ in every digit, and are several chunks. */
TEST(sort_on_the_cpu_resumes_or_stops_after_any_pause) {
    enum { MANY = 150001 };
    static uint32_t values[MANY];
    static int32_t order[MANY];
    use_device("cpu");
    for (uint32_t i = 0; i < MANY; i++)
        values[i] = i * 0x9e3779b1;
    weft_kernel *kernel = make_primitive(WEFT_ARGSORT);
    uint32_t allowed = 0;
    for (bool is_paused = true; is_paused; allowed++) {
        weft_task *task = submit(kernel, ARGUMENTS(weft_array_1d(WEFT_UINT32, values, MANY)),
                                 weft_array_1d(WEFT_INT32, order, MANY), unused_queue);
        for (uint32_t i = 0; i <= allowed && is_paused; i++)
            is_paused = advance(task);
        if (is_paused) {
            weft_task_stop(task);
            assert_false(advance(task));
        }
        assert_int_equal(weft_task_complete(task, &last_error), is_paused ? WEFT_ERROR_STOPPED : WEFT_OK);
    }
    assert_true(allowed > 4);
    for (size_t i = 1; i < MANY; i++)
        assert_true(values[order[i - 1]] < values[order[i]]);
    weft_kernel_destroy(kernel);
}

static uint32_t launches_begun;

/* Pauses once in each launch, after the work, so the result is lost unless the task keeps it for the resume.
 */
static weft_status launch_and_pause(const weft_code *code, const weft_launch *launch, weft_error *error) {
    weft_cancellation *cancellation = launch->cancellation;
    if (cancellation->paused) {
        weft_free(cancellation->paused);
        cancellation->paused = NULL;
        return WEFT_OK;
    }
    launches_begun++;
    assert_true(weft_may_pause(cancellation));
    WEFT_TRY(weft_interpreter_backend.launch(code, launch, error));
    return weft_pause(cancellation, &launches_begun, sizeof launches_begun, error);
}

TEST(collective_resumes_inside_each_launch) {
    static weft_backend backend;
    static weft_device pausing = {.backend = &backend, .name = "pausing", .is_open = true};
    backend = weft_interpreter_backend;
    backend.launch = launch_and_pause;
    device = &pausing;
    for (const collective *c = COLLECTIVES; c < END; c++) {
        weft_task *task = start(c);
        uint32_t pauses = 0;
        launches_begun = 0;
        while (advance(task))
            pauses++;
        assert_int_equal(launches_begun, count_launches(task));
        assert_int_equal(pauses, 2 * launches_begun - 1);
        assert_ok(weft_task_complete(task, &last_error));
        assert_result(c);
    }
}

/* ---- The cost of a sort ---- */

/* Returns how many times as long as the CPU a GPU of the same speeds is expected to compute a sort. */
static double gpu_handicap_in_sort(size_t length) {
    weft_kernel *kernel = make_sort();
    assert_ok(run(kernel, ARGUMENTS(weft_array_1d(WEFT_FLOAT64, ones, length)),
                  weft_array_1d(WEFT_FLOAT64, out, length)));
    weft_demand demand = {0};
    weft_estimate estimates[WEFT_SIDE_COUNT];
    weft_demand_work(&demand, kernel);
    weft_estimate_job(&demand, &device->speeds, &device->speeds, estimates);
    assert_false(demand.is_float64);
    assert_true(demand.gpu_launch_count >= log2((double)length));
    weft_kernel_destroy(kernel);
    return estimates[WEFT_ON_GPU].computing / estimates[WEFT_ON_CPU].computing;
}

TEST(merge_passes_cost_more_than_a_radix_sort_as_the_values_grow) {
    use_device("cpu");
    double of_few = gpu_handicap_in_sort(LENGTH / 4);
    assert_true(of_few > 1 && gpu_handicap_in_sort(LENGTH) > of_few);
}

/* ---- The retry on the CPU ---- */

/* Every cell scatters, and then the first makes more trips than a card allows. */
TEST(scatter_that_is_retried_on_the_cpu_counts_each_cell_once) {
    use_device("gpu");
    weft_kernel *kernel = make_kernel("function (a) { this.scatter(0, 1); let n = 0, rounds = 0;"
                                      "  while (this.thread.x === 0 && rounds * rounds < a[0] * 9e8) {"
                                      "    for (let i = 0; i < 16000; i++) n = n + 1 & 0x3fffffff;"
                                      "    rounds++; }"
                                      "  this.scatter(1, n / 16000); }");
    float one[] = {1}, bins[2];
    assert_ok(weft_kernel_set_scatter(kernel, WEFT_FOLD_SUM, (weft_grid){1, {64}}, &last_error));
    assert_ok(run(kernel, ARGUMENTS(FLOATS(one)), FLOATS(bins)));
    assert_floats(bins, 64, 30000);
    assert_non_null(strstr(weft_kernel_fallback_reason(kernel), "more trips"));
    weft_kernel_destroy(kernel);
}

static int run_tests_on(const char *name) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(second_run_makes_no_kernel_and_compiles_nothing),
        cmocka_unit_test(plan_expands_its_collectives_when_it_is_prepared),
        cmocka_unit_test(kept_expansion_follows_new_scalars_and_sizes),
        cmocka_unit_test(collective_pauses_between_its_launches),
        cmocka_unit_test(paused_collective_can_be_stopped),
    };
    use_device(name);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void) {
    const struct CMUnitTest with_own_device[] = {
        cmocka_unit_test(sort_on_the_cpu_resumes_or_stops_after_any_pause),
        cmocka_unit_test(merge_passes_cost_more_than_a_radix_sort_as_the_values_grow),
        cmocka_unit_test(collective_resumes_inside_each_launch),
        cmocka_unit_test(scatter_that_is_retried_on_the_cpu_counts_each_cell_once),
    };
    setlinebuf(stdout);
    unsetenv("WEFT_DEVICE");
    for (size_t i = 0; i < LENGTH; i++)
        ones[i] = 1;
    if (weft_queue_create(NULL, NULL, &unused_queue, NULL) != WEFT_OK)
        return EXIT_FAILURE;
    int failures = run_tests_on("interpreter") + run_tests_on("cpu") + run_tests_on("cuda");
    failures += cmocka_run_group_tests(with_own_device, NULL, NULL);
    weft_queue_destroy(unused_queue);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
