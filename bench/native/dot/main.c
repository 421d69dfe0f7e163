/* This is weft-bench-dot. It times a dot product through the C API beside the fastest plain read of the same
 * two arrays, which shows how close a reduction comes to the memory's bandwidth. */
#include "cores.h"
#include "process.h"
#include "read.h"
#include "rounds.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <weft.h>

enum { COUNT = 1 << 24, SECONDS = 8 };
enum { DOT_COLUMN, READ_COLUMN, COLUMN_COUNT };

static const size_t array_bytes = COUNT * sizeof(float);
static const char source[] = "function (a, b) { return a[this.thread.x] * b[this.thread.x]; }";

typedef struct workload {
    const float *a, *b;
    long double dot;   /* the expected dot product */
    uint32_t checksum; /* the expected exclusive or of all words */
    double *ms;        /* shared memory, in which a child leaves its time */
} workload;

static const float *random_array(uint32_t random) {
    float *array = bench_allocate(array_bytes);
    for (size_t i = 0; i < COUNT; i++) {
        random = random * 1664525 + 1013904223;
        array[i] = (float)(random >> 8) / (1 << 24);
    }
    return array;
}

static workload make_workload(void) {
    workload w = {.a = random_array(1), .b = random_array(2), .ms = bench_allocate_shared(sizeof *w.ms)};
    for (size_t i = 0; i < COUNT; i++) {
        uint32_t words[2];
        memcpy(words, (float[]){w.a[i], w.b[i]}, sizeof words);
        w.checksum ^= words[0] ^ words[1];
        w.dot += w.a[i] * w.b[i];
    }
    return w;
}

typedef struct dot_call {
    const workload *workload;
    weft_kernel *kernel;
} dot_call;

static void run_dot(void *state) {
    const dot_call *call = state;
    const workload *w = call->workload;
    weft_value arguments[] = {weft_array_1d(WEFT_FLOAT32, w->a, COUNT),
                              weft_array_1d(WEFT_FLOAT32, w->b, COUNT)};
    weft_error error;
    double dot = NAN;
    if (weft_kernel_run(call->kernel, arguments, 2, weft_array_1d(WEFT_FLOAT64, &dot, 1), &error))
        bench_fail("%s", error.message);
    if (!(fabsl(dot - w->dot) <= 1e-9 * w->dot))
        bench_fail("the dot product is %.17g in place of %.17Lg", dot, w->dot);
}

static const char *time_dot(const void *subject) {
    dot_call call = {.workload = subject};
    weft_device *device = NULL;
    weft_error error;
    if (weft_device_open("cpu", &device, &error) ||
        weft_kernel_create(device, source, &call.kernel, &error) ||
        weft_kernel_set_reduce(call.kernel, WEFT_FOLD_SUM, WEFT_AXIS_ALL, (weft_grid){1, {COUNT}}, &error))
        bench_fail("%s", error.message);
    run_dot(&call); /* The first call compiles. */
    *call.workload->ms = bench_call_for(BENCH_TURN_MS, run_dot, &call);
    return NULL;
}

typedef struct read_call {
    const workload *workload;
    int streams;
} read_call;

static void run_read(void *state) {
    const read_call *call = state;
    const workload *w = call->workload;
    if (bench_read(w->a, w->b, array_bytes, call->streams) != w->checksum)
        bench_fail("the read in %d streams missed some words", call->streams);
}

static const char *time_read(const void *subject) {
    const workload *w = subject;
    bench_pin_openmp_threads();
    *w->ms = INFINITY;
    for (int streams = 1; streams <= BENCH_MOST_STREAMS; streams *= 2)
        *w->ms = fmin(*w->ms, bench_call_for(BENCH_TURN_MS, run_read, &(read_call){w, streams}));
    return NULL;
}

/* Each turn has a process of its own, so that neither column meets the other's threads or their pinning. */
static double take_turn(void *context, size_t column) {
    const workload *w = context;
    bench_answer answer = bench_ask_child(column == DOT_COLUMN ? time_dot : time_read, w);
    if (answer.has_failed)
        bench_fail("%s", answer.text);
    return *w->ms;
}

static void print_row(const char *title, const bench_times *times) {
    bench_estimate ms = bench_estimate_time(times);
    bench_estimate per_ms = {ms.count, 1 / ms.median, 1 / ms.high, 1 / ms.low};
    printf("| %-38s | %s | %s |\n", title, bench_time_text(ms).characters,
           bench_estimate_text(per_ms, 2e-6 * array_bytes, " GB/s").characters);
}

int main(void) {
    workload w = make_workload();
    bench_times times[COLUMN_COUNT] = {0};
    bench_run_rounds(times, COLUMN_COUNT, SECONDS, take_turn, &w);

    printf("| Two arrays of 16 M float32s, %3d cores |        Time |     Bandwidth |\n", bench_core_count());
    printf("| -------------------------------------- | ----------: | ------------: |\n");
    print_row("Dot product, by Weft's C API", &times[DOT_COLUMN]);
    print_row("Fastest plain read, in C with OpenMP", &times[READ_COLUMN]);
    bench_estimate ratio = bench_estimate_ratio(&times[READ_COLUMN], &times[DOT_COLUMN]);
    printf("\nThe dot product's bandwidth is %s that of the read.\n", bench_ratio_text(ratio).characters);
    return 0;
}
