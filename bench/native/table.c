#include "table.h"
#include "process.h"

#include <math.h>
#include <stdio.h>

enum { TITLE_WIDTH = 40, CELL_WIDTH = 16 };

static const char rule[] = "----------------------------------------";

/* The width that pads UTF-8 text to so many characters, since printf counts bytes. */
static int padded(const char *text, int width) {
    for (; *text; text++)
        width += (*text & 0xc0) == 0x80;
    return width;
}

/* How many decimals give three digits. */
static int decimals(double value) {
    return value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0;
}

/* NaN if either side has no time. */
static double ratio_of(const bench_row *row, size_t column) {
    bool has_times = row->cells[0].outcome == BENCH_TIMED && row->cells[column].outcome == BENCH_TIMED;
    return has_times && column > 0 ? row->cells[column].ms / row->cells[0].ms : NAN;
}

void bench_print_heading(const bench_columns *columns) {
    printf(
        "Native code on %d cores, on arrays that are already allocated. Each time is the best of its runs,\n"
        "and each ratio is that time over the first column's. Every result is checked against plain C.\n\n",
        bench_core_count());
    printf("| %-*s |", TITLE_WIDTH, "Workload");
    for (size_t i = 0; i < columns->count; i++)
        printf(" %*s |", CELL_WIDTH, columns->items[i].title);
    printf("\n| %.*s |", TITLE_WIDTH, rule);
    for (size_t i = 0; i < columns->count; i++)
        printf(" %.*s: |", CELL_WIDTH - 1, rule);
    printf("\n");
}

static void print_cell(bench_cell cell, double ratio) {
    static const char *const faults[] = {
        [BENCH_NONE] = "", [BENCH_FAILED] = "failed", [BENCH_WRONG] = "wrong"};
    char timing[64];
    if (cell.outcome == BENCH_TIMED) {
        double time = cell.ms < 1 ? cell.ms * 1000 : cell.ms;
        int length =
            snprintf(timing, sizeof timing, "%.*f %s", decimals(time), time, cell.ms < 1 ? "µs" : "ms");
        if (!isnan(ratio))
            snprintf(timing + length, sizeof timing - length, ", %.*f×", decimals(ratio), ratio);
    }
    const char *text = cell.outcome == BENCH_TIMED ? timing : faults[cell.outcome];
    printf(" %*s |", padded(text, CELL_WIDTH), text);
}

void bench_print_row(const bench_columns *columns, const bench_row *row) {
    printf("| %-*s |", padded(row->job->title, TITLE_WIDTH), row->job->title);
    for (size_t i = 0; i < columns->count; i++)
        print_cell(row->cells[i], ratio_of(row, i));
    printf("\n");
}

static void print_shares(const bench_columns *columns, size_t column, const bench_row *rows,
                         size_t row_count) {
    for (size_t i = 0; i < row_count; i++) {
        double ratio = ratio_of(&rows[i], column);
        if (!isnan(ratio))
            printf("- %s: %s has %.0f%% of the speed of %s.\n", rows[i].job->title, columns->items[0].title,
                   100 * ratio, columns->items[column].title);
    }
}

static void print_mean(const bench_columns *columns, size_t column, const bench_row *rows, size_t row_count) {
    double log_sum = 0, lowest = INFINITY;
    const char *worst = NULL;
    int count = 0;
    for (size_t i = 0; i < row_count; i++) {
        double ratio = ratio_of(&rows[i], column);
        if (isnan(ratio) || rows[i].job->is_aside)
            continue;
        log_sum += log(ratio);
        count++;
        if (ratio < lowest) {
            lowest = ratio;
            worst = rows[i].job->name;
        }
    }
    if (!worst)
        return;
    double mean = exp(log_sum / count);
    printf("- %s over %s, across %d of the workloads: geometric mean %.*f×, lowest %.*f× (%s).\n",
           columns->items[column].title, columns->items[0].title, count, decimals(mean), mean,
           decimals(lowest), lowest, worst);
}

void bench_print_summary(const bench_columns *columns, const bench_row *rows, size_t row_count) {
    printf("\n");
    for (size_t i = 1; i < columns->count; i++)
        (columns->items[i].is_ceiling ? print_shares : print_mean)(columns, i, rows, row_count);
}
