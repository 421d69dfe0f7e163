/* Makes a job's inputs, runs each turn of each column in a child process, and checks every result against
 * that of the C loops. */
#include "row.h"
#include "process.h"
#include "rounds.h"

#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 60, UNTIMED_LIMIT_SECONDS = 600 };

/* A child leaves its time and its result here, in memory that it shares with its parent. */
typedef struct report {
    double ms;
    float numbers[];
} report;

static int compare_floats(const void *a, const void *b) {
    float left = *(const float *)a, right = *(const float *)b;
    return (left > right) - (left < right);
}

static float *random_array(const bench_argument *argument, uint32_t *random) {
    size_t count = bench_cell_count(argument->shape);
    float *array = bench_allocate(count * sizeof *array);
    double span = argument->high - argument->low + argument->is_whole;
    for (size_t i = 0; i < count; i++) {
        *random = *random * 1664525 + 1013904223;
        double number = argument->low + span * (*random >> 8) / (1 << 24);
        array[i] = argument->is_whole ? floor(number) : number;
    }
    if (argument->is_sorted)
        qsort(array, count, sizeof *array, compare_floats);
    return array;
}

static bench_trial open_trial(const bench_job *job) {
    if (job->argument_count > BENCH_MOST_ARGUMENTS)
        bench_fail("%s has more than %d arguments", job->name, BENCH_MOST_ARGUMENTS);
    size_t result_count = bench_cell_count(bench_result_grid(job)) * job->result_components;
    bench_trial trial = {.job = job, .result_bytes = result_count * sizeof(float)};
    uint32_t random = 1;
    for (size_t i = 0; i < job->argument_count; i++) {
        if (job->arguments[i].shape.rank > 0)
            trial.call.arrays[i] = random_array(&job->arguments[i], &random);
        else
            trial.call.numbers[i] = job->arguments[i].low;
    }
    return trial;
}

static void close_trial(const bench_trial *trial) {
    for (size_t i = 0; i < trial->job->argument_count; i++)
        if (trial->call.arrays[i])
            bench_free(trial->call.arrays[i], bench_argument_bytes(trial->job, i));
}

static _Noreturn void run_and_exit(const bench_column *column, bench_trial trial, bool is_timed,
                                   report *out) {
    alarm(is_timed ? TIME_LIMIT_SECONDS : UNTIMED_LIMIT_SECONDS);
    trial.device = column->device;
    trial.call.result = bench_allocate(trial.result_bytes);
    /* Weft's buffers have huge pages, so a peer that is compared with one gets them too. */
    if (trial.job->ends_in_buffer)
        madvise(trial.call.result, trial.result_bytes, MADV_HUGEPAGE);
    /* The result starts as NaNs, so that a cell that is never written is wrong. */
    memset(trial.call.result, 0xff, trial.result_bytes);
    void *state = column->prepare(&trial);
    /* This makes at least the first call, which compiles. */
    bench_call_for(is_timed ? trial.job->warm_up_ms : 0, column->run, state);
    if (is_timed)
        out->ms = bench_call_for(BENCH_TURN_MS, column->run, state);
    if (column->finish)
        column->finish(state);
    memcpy(out->numbers, trial.call.result, trial.result_bytes);
    _Exit(EXIT_SUCCESS);
}

static bool run_child(const bench_column *column, const bench_trial *trial, bool is_timed, report *out) {
    pid_t child = fork();
    if (child == 0)
        run_and_exit(column, *trial, is_timed, out);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        bench_fail("cannot run a process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        fprintf(stderr, "%s, %s: %s\n", trial->job->name, column->name,
                WTERMSIG(status) == SIGALRM ? "took too long" : strsignal(WTERMSIG(status)));
    return status == 0;
}

static bool is_right(const bench_column *column, const bench_trial *trial, const float *actual,
                     const float *expected) {
    size_t count = trial->result_bytes / sizeof(float), outlier_count = 0, first = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_outside_sample = trial->job->is_large && isnan(expected[i]);
        if (is_outside_sample ? isfinite(actual[i]) : fabsf(actual[i] - expected[i]) <= trial->job->tolerance)
            continue;
        if (outlier_count++ == 0)
            first = i;
    }
    if (outlier_count <= trial->job->outlier_share * count)
        return true;
    fprintf(stderr, "%s, %s: %zu of %zu numbers differ, first %.9g in place of %.9g\n", trial->job->name,
            column->name, outlier_count, count, actual[first], expected[first]);
    return false;
}

typedef struct measurement {
    const bench_columns *columns;
    const bench_trial *trial;
    const float *expected;
    report *out;
    bench_outcome *outcomes;
} measurement;

static bench_outcome try_column(const measurement *m, const bench_column *column) {
    const bench_job *job = m->trial->job;
    if ((column->takes && !column->takes(job)) || (job->is_large && !column->is_gpu))
        return BENCH_NONE;
    if (!run_child(column, m->trial, !m->columns->is_untimed, m->out))
        return BENCH_FAILED;
    return column->is_unchecked || is_right(column, m->trial, m->out->numbers, m->expected) ? BENCH_RIGHT
                                                                                            : BENCH_WRONG;
}

static double take_turn(void *context, size_t column) {
    const measurement *m = context;
    m->outcomes[column] = try_column(m, &m->columns->items[column]);
    return m->outcomes[column] == BENCH_RIGHT ? m->out->ms : NAN;
}

bench_row bench_measure_row(const bench_job *job, const bench_columns *columns) {
    bench_trial trial = open_trial(job);
    trial.is_resident = columns->is_resident;
    size_t report_bytes = sizeof(report) + trial.result_bytes;
    report *reference = bench_allocate_shared(report_bytes), *out = bench_allocate_shared(report_bytes);
    if (!run_child(&bench_c, &trial, false, reference))
        bench_fail("the reference for %s failed", job->name);

    bench_row row = {.job = job};
    measurement m = {columns, &trial, reference->numbers, out, row.outcomes};
    if (columns->is_untimed) {
        for (size_t i = 0; i < columns->count; i++)
            row.outcomes[i] = try_column(&m, &columns->items[i]);
    } else {
        bench_run_rounds(row.times, columns->count, columns->seconds, take_turn, &m);
    }
    bench_free(reference, report_bytes);
    bench_free(out, report_bytes);
    close_trial(&trial);
    return row;
}
