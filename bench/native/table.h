/* Prints the tables as Markdown, padded so that they also read well in a terminal. Every ratio is a column's
 * time over the first column's. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "row.h"

void bench_print_heading(const bench_columns *columns);
void bench_print_row(const bench_columns *columns, const bench_row *row);
void bench_print_summary(const bench_columns *columns, const bench_row *rows, size_t row_count);

/* Prints whether Weft on CUDA, as the first column, meets its goals against CUDA C, a copy and cuBLAS. */
void bench_print_goals(const bench_columns *columns, const bench_row *rows, size_t row_count);

#endif
