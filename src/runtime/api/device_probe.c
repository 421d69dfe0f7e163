/* Runs a known-answer kernel on a device. The kernel has a loop, a branch, whole and fractional arithmetic
 * and a read outside its array, and its grid does not fill a block. Every number in it is exact, so every
 * correct device gives the same answer. */
#include "runtime/api/device_probe.h"

enum { WIDTH = 37, HEIGHT = 3, TERMS = 5 };

static const char SOURCE[] = "function (a, scale) {"
                             "  const { x, y } = this.thread;"
                             "  let sum = 0;"
                             "  for (let i = 0; i < 5; i++) sum += a[y][(x + i) % 40];"
                             "  return x % 3 === y ? -sum : sum * scale + (x ^ y);"
                             "}";

static float element_at(int x, int y) {
    return x < WIDTH ? (float)(x * 7 + y) / 4 : 0;
}

static float answer_at(int x, int y) {
    float sum = 0;
    for (int i = 0; i < TERMS; i++)
        sum += element_at((x + i) % 40, y);
    return x % 3 == y ? -sum : sum / 2 + (float)(x ^ y);
}

weft_status weft_probe_device(weft_device *device, weft_error *error) {
    float in[HEIGHT * WIDTH], out[HEIGHT * WIDTH] = {0};
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        in[i] = element_at(i % WIDTH, i / WIDTH);
    weft_kernel *kernel = NULL;
    WEFT_TRY(weft_kernel_create(device, SOURCE, &kernel, error));
    weft_value arguments[] = {weft_array_2d(WEFT_FLOAT32, in, WIDTH, HEIGHT), weft_number(0.5)};
    weft_status status =
        weft_kernel_run(kernel, arguments, 2, weft_array_2d(WEFT_FLOAT32, out, WIDTH, HEIGHT), error);
    weft_kernel_destroy(kernel);
    WEFT_TRY(status);
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        if (out[i] != answer_at(i % WIDTH, i / WIDTH))
            return weft_fail(error, WEFT_ERROR_DEVICE, "It gave %g where %g is right", out[i],
                             answer_at(i % WIDTH, i / WIDTH));
    return WEFT_OK;
}
