/* This is weft-bench-in-place. It times `a[i] += s * b[i]` through the C API beside the same loop in C, on
 * arrays that fit the caches and on arrays that do not. */
#include "add_scaled.h"
#include "cores.h"
#include "process.h"
#include "rounds.h"

#include <stdio.h>
#include <weft.h>

enum { SECONDS = 4, PERIOD = 7 };
enum { WEFT_COLUMN, C_COLUMN, COLUMN_COUNT };

static const char source[] = "function (a, s, b) { a[this.thread.x] += s * b[this.thread.x]; }";

/* With these values every sum is exact, so the result shows that each call added to each element once. */
static const float scale = 0.5F;

typedef struct turn {
    size_t count, column;
    double *ms; /* shared memory, in which the child leaves its time */
    float *a, *b;
    weft_kernel *kernel;
    size_t call_count;
} turn;

static void run(void *state) {
    turn *t = state;
    t->call_count++;
    if (t->column == C_COLUMN) {
        bench_add_scaled(t->a, scale, t->b, t->count);
        return;
    }
    weft_value arguments[] = {weft_array_1d(WEFT_FLOAT32, t->a, t->count), weft_number(scale),
                              weft_array_1d(WEFT_FLOAT32, t->b, t->count)};
    weft_error error;
    if (weft_kernel_run(t->kernel, arguments, 3, weft_array_1d(WEFT_FLOAT32, NULL, t->count), &error))
        bench_fail("%s", error.message);
}

static weft_kernel *make_kernel(void) {
    weft_device *device = NULL;
    weft_kernel *kernel = NULL;
    weft_error error;
    if (weft_device_open("cpu", &device, &error) || weft_kernel_create(device, source, &kernel, &error))
        bench_fail("%s", error.message);
    weft_kernel_set_flags(kernel, WEFT_WRITES_IN_PLACE);
    return kernel;
}

static const char *time_column(const void *subject) {
    turn t = *(const turn *)subject;
    t.a = bench_allocate(t.count * sizeof *t.a);
    t.b = bench_allocate(t.count * sizeof *t.b);
    for (size_t i = 0; i < t.count; i++)
        t.a[i] = t.b[i] = (float)(1 + i % PERIOD);
    if (t.column == C_COLUMN)
        bench_pin_openmp_threads();
    else
        t.kernel = make_kernel();
    run(&t); /* The first call compiles. */
    *t.ms = bench_call_for(BENCH_TURN_MS, run, &t);
    for (size_t i = 0; i < t.count; i++)
        if (t.a[i] != t.b[i] * (1 + scale * (float)t.call_count))
            bench_fail("element %zu is %g after %zu calls", i, t.a[i], t.call_count);
    return NULL;
}

/* Each turn has a process of its own, so that neither column meets the other's threads or their pinning. */
static double take_turn(void *context, size_t column) {
    turn *t = context;
    t->column = column;
    bench_answer answer = bench_ask_child(time_column, t);
    if (answer.has_failed)
        bench_fail("%s", answer.text);
    return *t->ms;
}

static void print_row(const char *title, size_t count) {
    turn t = {.count = count, .ms = bench_allocate_shared(sizeof *t.ms)};
    bench_times times[COLUMN_COUNT] = {0};
    bench_run_rounds(times, COLUMN_COUNT, SECONDS, take_turn, &t);
    printf("| %-29s | %s | %s | %s |\n", title,
           bench_time_text(bench_estimate_time(&times[WEFT_COLUMN])).characters,
           bench_time_text(bench_estimate_time(&times[C_COLUMN])).characters,
           bench_ratio_text(bench_estimate_ratio(&times[C_COLUMN], &times[WEFT_COLUMN])).characters);
    fflush(stdout); /* The next row's children must inherit nothing to print. */
}

int main(void) {
    printf("| `a[i] += s * b[i]`, %3d cores |        Weft |   C, OpenMP | C over Weft |\n",
           bench_core_count());
    printf("| ----------------------------- | ----------: | ----------: | ----------: |\n");
    fflush(stdout);
    print_row("256 K float32s", (size_t)1 << 18);
    print_row("16 M float32s", (size_t)1 << 24);
    return 0;
}
