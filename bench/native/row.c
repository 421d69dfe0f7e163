/* Makes a job's inputs, gives each column its turns, and checks every result against that of the C loops. */
#include "row.h"
#include "process.h"
#include "rounds.h"
#include "runner.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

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
    bench_runner runners[BENCH_MOST_COLUMNS];
    const float *expected;
    bench_outcome *outcomes;
} measurement;

static bench_outcome try_column(bench_runner *runner, const float *expected) {
    const bench_column *column = runner->column;
    const bench_job *job = runner->trial->job;
    if ((column->takes && !column->takes(job)) || (job->is_large && !column->is_gpu))
        return BENCH_NONE;
    if (!bench_take_turn(runner))
        return BENCH_FAILED;
    return column->is_unchecked || is_right(column, runner->trial, runner->report->numbers, expected)
               ? BENCH_RIGHT
               : BENCH_WRONG;
}

static double take_turn(void *context, size_t column) {
    measurement *m = context;
    m->outcomes[column] = try_column(&m->runners[column], m->expected);
    return m->outcomes[column] == BENCH_RIGHT ? m->runners[column].report->ms : NAN;
}

bench_row bench_measure_row(const bench_job *job, const bench_columns *columns) {
    bench_trial trial = open_trial(job);
    trial.is_resident = columns->is_resident;
    size_t report_bytes = sizeof(bench_report) + trial.result_bytes;
    bench_report *reference = bench_allocate_shared(report_bytes), *out = bench_allocate_shared(report_bytes);
    if (!bench_take_turn(&(bench_runner){.column = &bench_c, .trial = &trial, .report = reference}))
        bench_fail("the reference for %s failed", job->name);

    bench_row row = {.job = job};
    measurement m = {.expected = reference->numbers, .outcomes = row.outcomes};
    for (size_t i = 0; i < columns->count; i++)
        m.runners[i] = (bench_runner){&columns->items[i], &trial, !columns->is_untimed, .report = out};
    for (size_t i = 0; i < columns->count && columns->is_untimed; i++)
        take_turn(&m, i);
    if (!columns->is_untimed)
        bench_run_rounds(row.times, columns->count, columns->seconds, take_turn, &m);
    for (size_t i = 0; i < columns->count; i++)
        bench_stop_runner(&m.runners[i]);
    bench_free(reference, report_bytes);
    bench_free(out, report_bytes);
    close_trial(&trial);
    return row;
}
