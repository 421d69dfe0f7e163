/* A dot product through the C API, beside the fastest plain read of the same two arrays. */
#include "cores.h"
#include "process.h"
#include "read.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <weft.h>

enum { COUNT = 1 << 24, ROUNDS = 6, RUNS = 40 };

static const size_t array_bytes = COUNT * sizeof(float);
static const char source[] = "function (a, b) { return a[this.thread.x] * b[this.thread.x]; }";

static double now_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static const float *draw_array(uint32_t random) {
    float *array = bench_allocate(array_bytes);
    for (size_t i = 0; i < COUNT; i++) {
        random = random * 1664525 + 1013904223;
        array[i] = (float)(random >> 8) / (1 << 24);
    }
    return array;
}

static void check_dot(double actual, const float *a, const float *b) {
    long double expected = 0;
    for (size_t i = 0; i < COUNT; i++)
        expected += a[i] * b[i];
    if (!(fabsl(actual - expected) <= 1e-9 * expected))
        bench_fail("the dot product is %.17g in place of %.17Lg", actual, expected);
}

static double best_dot_seconds(const float *a, const float *b) {
    weft_device *device = NULL;
    weft_kernel *kernel = NULL;
    weft_error error;
    if (weft_device_open("cpu", &device, &error) || weft_kernel_create(device, source, &kernel, &error) ||
        weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_ALL, (weft_grid){1, {COUNT}}, &error))
        bench_fail("%s", error.message);

    weft_value arguments[] = {weft_array_1d(WEFT_FLOAT32, a, COUNT), weft_array_1d(WEFT_FLOAT32, b, COUNT)};
    double dot = NAN, best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = now_seconds();
        if (weft_kernel_run(kernel, arguments, 2, weft_array_1d(WEFT_FLOAT64, &dot, 1), &error))
            bench_fail("%s", error.message);
        best = fmin(best, now_seconds() - start);
    }
    check_dot(dot, a, b);
    weft_kernel_destroy(kernel);
    weft_device_close(device);
    return best;
}

static uint32_t exclusive_or(const float *array) {
    uint32_t all = 0, word = 0;
    for (size_t i = 0; i < COUNT; i++) {
        memcpy(&word, &array[i], sizeof word);
        all ^= word;
    }
    return all;
}

static double best_read_seconds(const float *a, const float *b) {
    uint32_t expected = exclusive_or(a) ^ exclusive_or(b);
    bench_pin_openmp_threads();
    double best = INFINITY;
    for (int streams = 1; streams <= BENCH_MOST_STREAMS; streams *= 2)
        for (int run = 0; run < RUNS / 4; run++) {
            double start = now_seconds();
            uint32_t actual = bench_read(a, b, array_bytes, streams);
            best = fmin(best, now_seconds() - start);
            if (actual != expected)
                bench_fail("the read in %d streams missed some words", streams);
        }
    return best;
}

/* In a process of its own, so that neither side has the other's threads about, or its pinning. */
static double in_child(double (*measure)(const float *, const float *), const float *a, const float *b) {
    double *shared = bench_allocate_shared(sizeof *shared);
    pid_t child = fork();
    if (child == 0) {
        *shared = measure(a, b);
        _Exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        bench_fail("a measurement failed");
    double seconds = *shared;
    bench_free(shared, sizeof *shared);
    return seconds;
}

int main(void) {
    const float *a = draw_array(1), *b = draw_array(2);
    double dot = INFINITY, read = INFINITY;
    for (int round = 0; round < ROUNDS; round++) { /* in turns, as a shared host's bandwidth drifts */
        dot = fmin(dot, in_child(best_dot_seconds, a, b));
        read = fmin(read, in_child(best_read_seconds, a, b));
    }

    double gigabytes = 2e-9 * array_bytes;
    printf("| Two arrays of 16 M float32s, %3d cores |     Time | Bandwidth |\n", bench_core_count());
    printf("| -------------------------------------- | -------: | --------: |\n");
    printf("| Dot product, by Weft's C API           | %5.2f ms | %4.1f GB/s |\n", 1e3 * dot,
           gigabytes / dot);
    printf("| Fastest plain read, in C with OpenMP   | %5.2f ms | %4.1f GB/s |\n", 1e3 * read,
           gigabytes / read);
    printf("\nThe dot product reaches %.0f%% of read bandwidth.\n", 100 * read / dot);
    return 0;
}
