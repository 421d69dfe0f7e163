#include "table.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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
    printf("| %-*s |", TITLE_WIDTH, "Workload");
    for (size_t i = 0; i < columns->count; i++)
        printf(" %*s |", CELL_WIDTH, columns->items[i].title);
    printf("\n| %.*s |", TITLE_WIDTH, rule);
    for (size_t i = 0; i < columns->count; i++)
        printf(" %.*s: |", CELL_WIDTH - 1, rule);
    printf("\n");
}

static void print_cell(bench_cell cell, double ratio) {
    static const char *const words[] = {
        [BENCH_NONE] = "", [BENCH_FAILED] = "failed", [BENCH_WRONG] = "wrong", [BENCH_RIGHT] = "right"};
    char timing[64];
    if (cell.outcome == BENCH_TIMED) {
        double time = cell.ms < 1 ? cell.ms * 1000 : cell.ms;
        int length =
            snprintf(timing, sizeof timing, "%.*f %s", decimals(time), time, cell.ms < 1 ? "µs" : "ms");
        if (!isnan(ratio))
            snprintf(timing + length, sizeof timing - length, ", %.*f×", decimals(ratio), ratio);
    }
    const char *text = cell.outcome == BENCH_TIMED ? timing : words[cell.outcome];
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

typedef struct spread {
    double mean, lowest;
    const char *worst;
    int count;
} spread;

/* Of the rows of one job, or with NULL of all that count towards a mean. */
static spread spread_of(size_t column, const char *job, const bench_row *rows, size_t row_count) {
    spread s = {.lowest = INFINITY};
    double log_sum = 0;
    for (size_t i = 0; i < row_count; i++) {
        double ratio = ratio_of(&rows[i], column);
        if (isnan(ratio) || (job ? strcmp(rows[i].job->name, job) != 0 : rows[i].job->is_aside))
            continue;
        log_sum += log(ratio);
        s.count++;
        if (ratio < s.lowest) {
            s.lowest = ratio;
            s.worst = rows[i].job->name;
        }
    }
    s.mean = exp(log_sum / s.count);
    return s;
}

static void print_mean(const bench_columns *columns, size_t column, const bench_row *rows, size_t row_count) {
    spread s = spread_of(column, NULL, rows, row_count);
    if (s.worst)
        printf("- %s over %s, across %d of the workloads: geometric mean %.*f×, lowest %.*f× (%s).\n",
               columns->items[column].title, columns->items[0].title, s.count, decimals(s.mean), s.mean,
               decimals(s.lowest), s.lowest, s.worst);
}

void bench_print_summary(const bench_columns *columns, const bench_row *rows, size_t row_count) {
    printf("\n");
    for (size_t i = 1; i < columns->count; i++)
        (columns->items[i].is_ceiling ? print_shares : print_mean)(columns, i, rows, row_count);
}

/* 0, whose ratios are all NaN, if it is missing. */
static size_t position_of(const bench_columns *columns, const bench_column *wanted) {
    for (size_t i = 0; i < columns->count; i++)
        if (strcmp(columns->items[i].name, wanted->name) == 0)
            return i;
    return 0;
}

void bench_print_goals(const bench_columns *columns, const bench_row *rows, size_t row_count) {
    static const struct {
        const char *title, *job;
        const bench_column *column;
        int percent;
    } goals[] = {
        {"of the speed of plain CUDA C, by geometric mean", NULL, &bench_cuda_c, 100},
        {"of copy bandwidth in saxpy", "saxpy", &bench_card_copy, 85},
        {"of float32 cuBLAS in the 4096² matrix product", "matmul-large", &bench_cublas, 40},
    };
    bool is_on_card = columns->items[0].is_gpu && strcmp(columns->items[0].name, "weft:cuda") == 0;
    for (size_t i = 0; i < sizeof goals / sizeof *goals; i++) {
        spread s = spread_of(position_of(columns, goals[i].column), goals[i].job, rows, row_count);
        printf("Goal: %d%% %s. ", goals[i].percent, goals[i].title);
        if (is_on_card && s.worst)
            printf("%s: %.1f%%, over %d workload%s.\n", 100 * s.mean >= goals[i].percent ? "Met" : "Missed",
                   100 * s.mean, s.count, s.count == 1 ? "" : "s");
        else
            printf("Not measured.\n");
    }
}
