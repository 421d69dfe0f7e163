/* Formats the rows of a table, and the geometric means and goals that follow it. */
#include "table.h"
#include "process.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TITLE_WIDTH = 40, FIRST_WIDTH = 14, CELL_WIDTH = 24 };

static const char rule[] = "----------------------------------------";

/* Returns the field width that pads UTF-8 text to `width` characters, since printf counts bytes. */
static int padded(const char *text, int width) {
    for (; *text; text++)
        width += (*text & 0xc0) == 0x80;
    return width;
}

static int column_width(size_t column) {
    return column == 0 ? FIRST_WIDTH : CELL_WIDTH;
}

/* Returns an estimate with no rounds for the first column, or if either column has no times. */
static bench_estimate ratio_of(const bench_row *row, size_t column) {
    return bench_estimate_ratio(&row->times[column], column > 0 ? &row->times[0] : &(bench_times){0});
}

void bench_print_heading(const bench_columns *columns) {
    printf("| %-*s |", TITLE_WIDTH, "Workload");
    for (size_t i = 0; i < columns->count; i++)
        printf(" %*s |", column_width(i), columns->items[i].title);
    printf("\n| %.*s |", TITLE_WIDTH, rule);
    for (size_t i = 0; i < columns->count; i++)
        printf(" %.*s: |", column_width(i) - 1, rule);
    printf("\n");
}

static void print_cell(const bench_row *row, size_t column) {
    static const char *const words[] = {
        [BENCH_NONE] = "", [BENCH_FAILED] = "failed", [BENCH_WRONG] = "wrong", [BENCH_RIGHT] = "right"};
    bench_estimate ms = bench_estimate_time(&row->times[column]), ratio = ratio_of(row, column);
    char text[3 * sizeof(bench_text)];
    snprintf(text, sizeof text, "%s%s%s",
             ms.count ? bench_time_text(ms).characters : words[row->outcomes[column]],
             ratio.count ? ", " : "", ratio.count ? bench_ratio_text(ratio).characters : "");
    printf(" %*s |", padded(text, column_width(column)), text);
}

void bench_print_row(const bench_columns *columns, const bench_row *row) {
    printf("| %-*s |", padded(row->job->title, TITLE_WIDTH), row->job->title);
    for (size_t i = 0; i < columns->count; i++)
        print_cell(row, i);
    printf("\n");
}

/* The geometric mean of a column's ratios, and the rows with the lowest and the highest. */
typedef struct summary {
    int count, unsettled_count;
    bench_estimate mean; /* with the interval that it has if the errors of the rows are independent */
    const bench_row *lowest, *highest;
} summary;

/* Summarises the row of the named job or, if `job` is NULL, all rows that count towards the means. A ratio
 * that has not settled counts by its median, since leaving it out would bias the mean. */
static summary summarise(size_t column, const char *job, const bench_row *rows, size_t row_count) {
    summary s = {0};
    double log_sum = 0, square_sum = 0;
    for (const bench_row *row = rows; row < rows + row_count; row++) {
        bench_estimate ratio = ratio_of(row, column);
        if (!ratio.count || (job ? strcmp(row->job->name, job) != 0 : row->job->is_outside_means))
            continue;
        s.count++;
        s.mean.count = ratio.count > s.mean.count ? ratio.count : s.mean.count;
        s.unsettled_count += !bench_is_settled(ratio);
        log_sum += log(ratio.median);
        square_sum += pow(log1p(bench_spread(ratio)), 2);
        if (!s.lowest || ratio.median < ratio_of(s.lowest, column).median)
            s.lowest = row;
        if (!s.highest || ratio.median > ratio_of(s.highest, column).median)
            s.highest = row;
    }
    s.mean.median = exp(log_sum / s.count);
    s.mean.low = exp((log_sum - sqrt(square_sum)) / s.count);
    s.mean.high = exp((log_sum + sqrt(square_sum)) / s.count);
    return s;
}

static void print_mean(const bench_columns *columns, size_t column, const bench_row *rows, size_t row_count) {
    summary s = summarise(column, NULL, rows, row_count);
    if (s.count < 2)
        return;
    printf("- **%s** takes **%s** the time of %s, by geometric mean over %d rows",
           columns->items[column].title, bench_ratio_text(s.mean).characters, columns->items[0].title,
           s.count);
    if (s.unsettled_count)
        printf(", %d of them unsettled", s.unsettled_count);
    printf(".\n  The lowest is %s, for %s, and the highest %s, for %s.\n",
           bench_ratio_text(ratio_of(s.lowest, column)).characters, s.lowest->job->name,
           bench_ratio_text(ratio_of(s.highest, column)).characters, s.highest->job->name);
}

/* Prints the mean of the C column again, without the rows in which the C does less work than the kernels. */
static void print_equal_work_mean(size_t column, const bench_row *rows, size_t row_count) {
    bench_row *equal = bench_allocate(bench_job_count * sizeof *equal);
    size_t equal_count = 0;
    for (size_t i = 0; i < row_count; i++)
        if (!rows[i].job->has_cheaper_loops)
            equal[equal_count++] = rows[i];
    summary s = summarise(column, NULL, equal, equal_count);
    if (s.count >= 2 && equal_count < row_count)
        printf("  Over the %d rows in which it does as much work as the kernels, the mean is **%s**.\n",
               s.count, bench_ratio_text(s.mean).characters);
    bench_free(equal, bench_job_count * sizeof *equal);
}

void bench_print_summary(const bench_columns *columns, const bench_row *rows, size_t row_count) {
    printf("\n");
    for (size_t i = 1; i < columns->count; i++) {
        print_mean(columns, i, rows, row_count);
        if (strcmp(columns->items[i].name, bench_c.name) == 0)
            print_equal_work_mean(i, rows, row_count);
    }
}

/* Returns 0 for a missing column, since the first column has no ratios. */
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
        summary s = summarise(position_of(columns, goals[i].column), goals[i].job, rows, row_count);
        printf("Goal: %d%% %s. ", goals[i].percent, goals[i].title);
        if (is_on_card && s.count)
            printf("%s: %.1f%%, over %d workload%s%s.\n",
                   100 * s.mean.median >= goals[i].percent ? "Met" : "Missed", 100 * s.mean.median, s.count,
                   s.count == 1 ? "" : "s", s.unsettled_count ? ", with unsettled ratios" : "");
        else
            printf("Not measured.\n");
    }
}
