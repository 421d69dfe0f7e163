/* Multiplies two square matrices and prints the product. Usage: matrix-product [SIZE] */
#include <stdio.h>
#include <stdlib.h>

#include "weft.h"

static const char source[] =
    "function (a, b, size) {\n"
    "  let sum = 0;\n"
    "  for (let i = 0; i < size; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];\n"
    "  return sum;\n"
    "}";

static weft_status multiply(const float *a, const float *b, float *product, size_t size, weft_error *error) {
    weft_value arguments[] = {weft_array_2d(WEFT_FLOAT32, a, size, size),
                              weft_array_2d(WEFT_FLOAT32, b, size, size), weft_number((double)size)};
    weft_device *device = NULL;
    weft_kernel *kernel = NULL;
    weft_status status = weft_device_open(NULL, &device, error);
    if (status == WEFT_OK)
        status = weft_kernel_create(device, source, &kernel, error);
    if (status == WEFT_OK)
        status =
            weft_kernel_run(kernel, arguments, 3, weft_array_2d(WEFT_FLOAT32, product, size, size), error);
    weft_kernel_destroy(kernel);
    weft_device_close(device);
    return status;
}

int main(int argc, char **argv) {
    size_t size = argc > 1 ? strtoul(argv[1], NULL, 10) : 4;
    if (size < 1 || size > 4096) {
        fputs("usage: matrix-product [SIZE from 1 to 4096]\n", stderr);
        return EXIT_FAILURE;
    }
    size_t cells = size * size;
    float *a = malloc(3 * cells * sizeof *a);
    if (!a) {
        perror("matrix-product");
        return EXIT_FAILURE;
    }
    float *b = a + cells, *product = b + cells;
    for (size_t i = 0; i < cells; i++) {
        a[i] = (float)(i % 7);
        b[i] = (float)(i % 5);
    }

    weft_error error;
    weft_status status = multiply(a, b, product, size, &error);
    if (status == WEFT_OK)
        for (size_t i = 0; i < cells; i++)
            printf("%g%c", product[i], (i + 1) % size ? ' ' : '\n');
    else
        fprintf(stderr, "%s\n", error.message);
    free(a);
    return status == WEFT_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
