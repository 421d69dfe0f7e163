/* The benchmark's output: Markdown, padded so that it also reads well in a terminal. Every ratio is a
 * column's time over the first column's. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "row.h"

void bench_print_heading(const bench_columns *columns);
void bench_print_row(const bench_columns *columns, const bench_row *row);
void bench_print_summary(const bench_columns *columns, const bench_row *rows, size_t row_count);

/* How Weft on CUDA, as the first column, stands against CUDA C, the card's copy and cuBLAS. */
void bench_print_goals(const bench_columns *columns, const bench_row *rows, size_t row_count);

#endif
