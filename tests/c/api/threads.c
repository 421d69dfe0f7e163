/* What a run does on its caller's thread, and the state that it leaves there. */
#include <float.h>

#include "support.h"

enum { WIDTH = 515, HEIGHT = 131 /* large enough to be shared out */ };

static _Thread_local int warnings_on_this_thread;

static void count_warning_here(__attribute__((unused)) void *user,
                               __attribute__((unused)) const char *message) {
    warnings_on_this_thread++;
}

TEST(warning_from_a_worker_comes_on_the_calling_thread) {
    static float out[WIDTH * HEIGHT];
    weft_kernel *kernel = make_kernel("function () {\n"
                                      "  let v = this.thread.x === 0 ? this.thread.y % 8 : 0;\n"
                                      "  while (v > 6) v = Math.abs(v);\n"
                                      "  return v;\n"
                                      "}");
    warnings_on_this_thread = 0;
    weft_kernel_on_warning(kernel, count_warning_here, NULL);
    assert_ok(run(kernel, NO_ARGUMENTS, weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT)));
    assert_int_equal(warnings_on_this_thread, 1);
    weft_kernel_destroy(kernel);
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
        cmocka_unit_test(warning_from_a_worker_comes_on_the_calling_thread),
        cmocka_unit_test(subnormals_still_work_after_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
