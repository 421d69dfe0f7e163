/* Measures one job under each column, and checks the results. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "column.h"

enum { BENCH_MOST_COLUMNS = 16 };

typedef struct bench_columns {
    bool is_resident; /* as in a trial */
    bool is_untimed;  /* each runs once, for its result */
    size_t count;
    bench_column items[BENCH_MOST_COLUMNS];
} bench_columns;

typedef struct bench_cell {
    enum { BENCH_NONE, BENCH_FAILED, BENCH_WRONG, BENCH_RIGHT, BENCH_TIMED } outcome;
    double ms;
} bench_cell;

typedef struct bench_row {
    const bench_job *job;
    bench_cell cells[BENCH_MOST_COLUMNS];
} bench_row;

/* Says on stderr why a cell failed or is wrong. */
bench_row bench_measure_row(const bench_job *job, const bench_columns *columns);

#endif
