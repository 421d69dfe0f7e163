/* Tests that a GL draw that may be long is split into bands, and can be stopped between them. */
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

#include "groups.h"

enum { WIDTH = 1001, HEIGHT = 700 };

/* Only the data says how long this loop takes, so on a GPU its trips are counted too. */
static const char LOOP_SOURCE[] =
    "function (a) { let v = this.thread.y; for (let i = 0; i < a[0]; i++) v = v * a[1] + 1; return v; }";

static float out[HEIGHT][WIDTH];
static int draw_count, texels_drawn;
static region first_drawn;
static sem_t has_begun, may_go_on;

static void count_draw(region drawn) {
    first_drawn = draw_count++ ? first_drawn : drawn;
    texels_drawn += drawn.width * drawn.height;
}

static void hold_first_draw(region drawn) {
    count_draw(drawn);
    if (draw_count == 1) {
        sem_post(&has_begun);
        sem_wait(&may_go_on);
    }
}

static weft_task *start(const char *source, void (*watcher)(region drawn)) {
    static weft_queue *queue;
    static const int32_t trips_and_gain[] = {5, 1};
    if (!queue) {
        use_device("gl");
        sem_init(&has_begun, 0, 0);
        sem_init(&may_go_on, 0, 0);
        assert_ok(weft_queue_create(NULL, NULL, &queue, &last_error));
    }
    draw_count = texels_drawn = 0;
    watch_draws(watcher);
    weft_kernel *kernel = make_kernel(source);
    weft_task *task = submit(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, trips_and_gain, 2)),
                             weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT), queue);
    weft_kernel_destroy(kernel);
    return task;
}

TEST(short_draw_is_whole) {
    assert_ok(finish(start("function (a) { return this.thread.y + a[0]; }", count_draw)));
    assert_int_equal(draw_count, 1);
    assert_int_equal(texels_drawn, WIDTH * HEIGHT);
}

TEST(stopped_task_draws_no_further_band) {
    weft_task *task = start(LOOP_SOURCE, hold_first_draw);
    sem_wait(&has_begun);
    weft_task_stop(task);
    sem_post(&may_go_on);
    assert_fails(finish(task), WEFT_ERROR_STOPPED, "stopped");
    assert_int_equal(draw_count, 1);
    assert_true(first_drawn.height < HEIGHT);
}

TEST(bands_cover_the_grid_once) {
    assert_ok(finish(start(LOOP_SOURCE, count_draw)));
    assert_true(draw_count > 1);
    assert_int_equal(texels_drawn, WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int y = i / WIDTH;
        assert_floats(&out[y][i % WIDTH], (float)y + 5);
    }
}

/* Returns a kernel whose cells from row 100 on need `trips`, and whose others need one. */
static const char *source_with_trips(const char *trips) {
    static char source[200];
    snprintf(source, sizeof source,
             "function (a) { let n = a[1]; while (this.thread.y >= 100 && n !== %s) n = n + 1 & 4095; "
             "return n; }",
             trips);
    return source;
}

TEST(loop_within_the_first_allowance_is_drawn_once) {
    assert_ok(finish(start(source_with_trips("1000"), count_draw)));
    assert_int_equal(texels_drawn, WIDTH * HEIGHT);
}

TEST(longer_loop_is_drawn_again) {
    assert_ok(finish(start(source_with_trips("3000"), count_draw)));
    assert_in_range(texels_drawn, WIDTH * HEIGHT + 1, 2 * WIDTH * HEIGHT + 1);
    assert_floats(&out[99][WIDTH - 1], 1, 3000);
    assert_floats(&out[HEIGHT - 1][WIDTH - 1], 3000);
}

int run_band_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_draw_is_whole),
        cmocka_unit_test(stopped_task_draws_no_further_band),
        cmocka_unit_test(bands_cover_the_grid_once),
        cmocka_unit_test(loop_within_the_first_allowance_is_drawn_once),
        cmocka_unit_test(longer_loop_is_drawn_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The driver is about to compile and draw as the process exits, which must neither crash nor hang. */
int exit_while_drawing(void) {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    start(LOOP_SOURCE, hold_first_draw);
    sem_wait(&has_begun);
    return sem_post(&may_go_on);
}
