/* Tests that a worker thread's failure reaches the caller, and that a run leaves the caller's floating-point
 * mode alone. */
#include <float.h>

#include "support.h"

enum { WIDTH = 515, HEIGHT = 131 /* large enough to be shared out */ };

TEST(failure_on_a_worker_comes_to_the_calling_thread) {
    static float out[WIDTH * HEIGHT];
    assert_fails(run_source("function () {\n"
                            "  let v = this.thread.x === 0 && this.thread.y === 100 ? 0 : 1;\n"
                            "  while (v < 1) v *= Math.exp(v);\n"
                            "  return v;\n"
                            "}",
                            NO_ARGUMENTS, weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT)),
                 WEFT_ERROR_LIMIT, "line 3");
}

TEST(subnormals_still_work_after_a_run) {
    const float input[] = {1};
    float out[1] = {0};
    assert_ok(run_source(DOUBLE_SOURCE, ARGUMENTS(FLOATS(input)), FLOATS(out)));
    volatile float tiny = FLT_MIN;
    tiny /= 4;
    assert_true(tiny * 4 == FLT_MIN);
}

int run_thread_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failure_on_a_worker_comes_to_the_calling_thread),
        cmocka_unit_test(subnormals_still_work_after_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
