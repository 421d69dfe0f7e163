/* Tests images as arguments and as results. */
#include <string.h>

#include "support.h"

#define assert_bytes(actual, ...) \
    assert_memory_equal(actual, ((const uint8_t[]){__VA_ARGS__}), sizeof((const uint8_t[]){__VA_ARGS__}))

static const char COPY_SOURCE[] = "function (image) { this.color(image[this.thread.y][this.thread.x]); }";

TEST(pixels_are_from_0_to_1_with_the_bottom_row_first) {
    const uint8_t column[] = {255, 0, 0, 255, 0, 51, 255, 0};
    float out[8] = {0};
    weft_value result = weft_array_1d(WEFT_FLOAT32, out, 2);
    result.as.array.components = 4;
    assert_ok(run_source("function (image) { return image[this.thread.x][0]; }",
                         ARGUMENTS(weft_image(column, 1, 2)), result));
    assert_floats(out, 0, 0.2f, 1, 0, 1, 0, 0, 1);
}

TEST(colours_are_clamped_and_the_top_row_is_first) {
    uint8_t out[3 * 4];
    memset(out, 7, sizeof out);
    assert_ok(run_source("function () {\n"
                         "  if (this.thread.y === 0) this.color(0.5, -1, 2);\n"
                         "  if (this.thread.y === 1) this.color(NaN, 0, 1, 0.2);\n"
                         "}",
                         NO_ARGUMENTS, weft_image(out, 1, 3)));
    assert_bytes(out, 0, 0, 0, 0, 0, 0, 255, 51, 128, 0, 255, 255);
}

TEST(cpu_mode_rounds_colours_down) {
    uint8_t out[4] = {0};
    weft_kernel *kernel = make_kernel("function () { this.color(0.5, 0.999, 1); }");
    weft_kernel_set_flags(kernel, WEFT_LIKE_CPU_MODE);
    assert_ok(run(kernel, NO_ARGUMENTS, weft_image(out, 1, 1)));
    assert_bytes(out, 127, 254, 255, 255);
    weft_kernel_destroy(kernel);
}

TEST(every_byte_survives_a_copy_through_gaps_and_a_buffer) {
    enum { WIDTH = 37, HEIGHT = 5, STRIDE = 4 * WIDTH + 8 };
    uint8_t in[HEIGHT][STRIDE], out[HEIGHT][STRIDE] = {0};
    for (int i = 0; i < HEIGHT * STRIDE; i++)
        in[i / STRIDE][i % STRIDE] = i % STRIDE < 4 * WIDTH ? (uint8_t)(i * 7) : 0;
    weft_value first = weft_image(in, WIDTH, HEIGHT), last = weft_image(out, WIDTH, HEIGHT);
    first.as.array.row_stride = last.as.array.row_stride = STRIDE;
    weft_buffer *between = make_buffer(weft_image(NULL, WIDTH, HEIGHT));
    assert_int_equal(weft_buffer_layout(between).flags, WEFT_ARRAY_IMAGE);
    assert_ok(run_source(COPY_SOURCE, ARGUMENTS(first), weft_buffer_value(between)));
    assert_ok(run_source(COPY_SOURCE, ARGUMENTS(weft_buffer_value(between)), last));
    assert_memory_equal(out, in, sizeof in);
    weft_buffer_release(between);
}

TEST(plan_passes_an_image_from_step_to_step) {
    const uint8_t in[] = {1, 2, 3, 4, 5, 6, 7, 8};
    uint8_t out[8] = {0};
    weft_array grid = weft_image(NULL, 1, 2).as.array;
    weft_kernel *kernel = make_kernel(COPY_SOURCE);
    weft_plan *plan = make_plan();
    weft_value image = weft_plan_input(0);
    for (int i = 0; i < 3; i++)
        assert_ok(weft_plan_add_step(plan, kernel, ARGUMENTS(image), &grid, &image, &last_error));
    add_result(plan, image);
    assert_ok(run_plan(plan, ARGUMENTS(weft_image(in, 1, 2)), RESULTS(weft_image(out, 1, 2))));
    assert_memory_equal(out, in, sizeof in);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(misshapen_image_is_refused) {
    static const char source[] = "function () { this.color(0, 0, 0); }";
    float room[4];
    weft_value floats = weft_image(room, 1, 1), stack = floats, bytes = floats;
    floats.as.array.element = WEFT_FLOAT32;
    stack.as.array.rank = 3;
    bytes.as.array.flags = 0;
    assert_fails(run_source(source, NO_ARGUMENTS, floats), WEFT_ERROR_ARGUMENT, "4 bytes a cell");
    assert_fails(run_source(source, NO_ARGUMENTS, stack), WEFT_ERROR_ARGUMENT, "2 dimensions");
    assert_fails(run_source(source, NO_ARGUMENTS, bytes), WEFT_ERROR_SOURCE, "graphical");
    assert_fails(run_source(source, NO_ARGUMENTS, FLOATS(room)), WEFT_ERROR_SOURCE, "graphical");
}

int run_image_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pixels_are_from_0_to_1_with_the_bottom_row_first),
        cmocka_unit_test(colours_are_clamped_and_the_top_row_is_first),
        cmocka_unit_test(cpu_mode_rounds_colours_down),
        cmocka_unit_test(every_byte_survives_a_copy_through_gaps_and_a_buffer),
        cmocka_unit_test(plan_passes_an_image_from_step_to_step),
        cmocka_unit_test(misshapen_image_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
