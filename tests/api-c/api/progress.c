/* Watching and stopping work through a progress handler. */
#include "support.h"

enum { SIDE = 4096 };
static const char LONG_SOURCE[] =
    "function (trips) {"
    "  let h = this.thread.x ^ this.thread.y;"
    "  for (let i = 0; i < trips; i++) h = Math.imul(h ^ (h >>> 15), 0x2c1b3c6d) + i | 0;"
    "  return h & 1;"
    "}";

typedef struct record {
    int count, stops_at;
    double last;
    bool has_fallen;
} record;

static bool note(void *user, double fraction) {
    record *r = user;
    r->has_fallen |= fraction < r->last;
    r->last = fraction;
    return ++r->count != r->stops_at;
}

TEST(finished_work_ends_with_one) {
    float in[] = {1, 2}, out[2];
    record of_kernel = {0}, of_plan = {0};
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_plan();
    weft_kernel_on_progress(kernel, note, &of_kernel);
    weft_plan_on_progress(plan, note, &of_plan);
    add_result(plan, add_step(plan, kernel, ARGUMENTS(weft_plan_input(0)), 2));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    assert_true(of_plan.last == 1 && of_kernel.count == 0);
    assert_ok(run(kernel, ARGUMENTS(FLOATS(in)), FLOATS(out)));
    assert_true(of_kernel.last == 1);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

/* The work grows until it lasts long enough, on whatever device, for the handler to be called twice. */
static weft_status run_until_stopped(weft_kernel *kernel, weft_value result, weft_queue *queue, record *r) {
    weft_status status = WEFT_OK;
    for (int trips = 8; status == WEFT_OK && trips < 1 << 22; trips *= 8) {
        *r = (record){.stops_at = 2};
        status = queue ? finish(submit(kernel, ARGUMENTS(weft_number(trips)), result, queue))
                       : run(kernel, ARGUMENTS(weft_number(trips)), result);
    }
    return status;
}

TEST(handler_stops_a_run_and_a_task) {
    skip_on_gl("a draw cannot be watched");
    weft_kernel *kernel = make_kernel(LONG_SOURCE);
    weft_buffer *grid = NULL;
    weft_queue *queue = NULL;
    weft_value layout = weft_array_2d(WEFT_UINT8, NULL, SIDE, SIDE);
    assert_ok(weft_buffer_allocate(device, &layout.as.array, &grid, &last_error));
    assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    for (int is_task = 0; is_task < 2; is_task++) {
        record r;
        weft_value result = weft_buffer_value(grid);
        weft_kernel_on_progress(kernel, note, &r);
        assert_fails(run_until_stopped(kernel, result, is_task ? queue : NULL, &r), WEFT_ERROR_STOPPED,
                     "stopped");
        assert_true(r.count == 2 && r.last > 0 && r.last <= 1 && !r.has_fallen);
        assert_fails(run_source(DOUBLE_SOURCE, ARGUMENTS(result), FLOATS((float[1]){0})), WEFT_ERROR_ARGUMENT,
                     "fail");
    }
    weft_queue_destroy(queue);
    weft_buffer_release(grid);
    weft_kernel_destroy(kernel);
}

int run_progress_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finished_work_ends_with_one),
        cmocka_unit_test(handler_stops_a_run_and_a_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
