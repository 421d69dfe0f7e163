/* Several threads using one device at once, and the state that a run leaves on its caller's thread. */
#include <float.h>
#include <pthread.h>
#include <stdlib.h>

#include "support.h"

enum { THREAD_COUNT = 6, ROUND_COUNT = 8, WIDTH = 515, HEIGHT = 131 /* large enough to be shared out */ };

typedef struct worker {
    pthread_t thread;
    weft_buffer *shared; /* holds 0, 1, 2... */
    int number;
    int right_rounds; /* cmocka's checks work only on the main thread */
} worker;

static bool fills_grid(const worker *self, weft_kernel *kernel, float *out) {
    if (weft_kernel_set_constant(kernel, "gain", weft_number(self->number % 3), NULL) != WEFT_OK ||
        weft_kernel_run(kernel, ARGUMENTS(weft_buffer_value(self->shared), weft_number(self->number)),
                        weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT), NULL) != WEFT_OK)
        return false;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (out[y * WIDTH + x] != x * (self->number % 3) + y + self->number)
                return false;
    return true;
}

/* Threads race to compile the same source, and to free it. Every third one has the same constant. */
static void *work(void *context) {
    static const char source[] =
        "function (a, n) { return a[this.thread.x] * this.constants.gain + this.thread.y + n; }";
    worker *self = context;
    for (int round = 0; round < ROUND_COUNT; round++) {
        float *out = calloc((size_t)WIDTH * HEIGHT, sizeof *out);
        weft_kernel *kernel = NULL;
        weft_buffer_retain(self->shared);
        if (out && weft_kernel_create(device, source, &kernel, NULL) == WEFT_OK)
            self->right_rounds += fills_grid(self, kernel, out);
        weft_buffer_release(self->shared);
        weft_kernel_destroy(kernel);
        free(out);
    }
    return NULL;
}

TEST(threads_share_a_device_a_buffer_and_code) {
    float ramp[WIDTH];
    for (int x = 0; x < WIDTH; x++)
        ramp[x] = (float)x;
    weft_buffer *shared = make_buffer(FLOATS(ramp));
    worker workers[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        workers[i] = (worker){.shared = shared, .number = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < THREAD_COUNT; i++)
        assert_int_equal(workers[i].right_rounds, ROUND_COUNT);
    weft_buffer_release(shared);
}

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
        cmocka_unit_test(threads_share_a_device_a_buffer_and_code),
        cmocka_unit_test(warning_from_a_worker_comes_on_the_calling_thread),
        cmocka_unit_test(subnormals_still_work_after_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
