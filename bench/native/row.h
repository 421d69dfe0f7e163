/* Measures one row of a table: it runs one job in each column, and checks the results. */
#ifndef BENCH_ROW_H
#define BENCH_ROW_H

#include "column.h"
#include "statistics.h"

enum { BENCH_MOST_COLUMNS = 16 };

/* The columns of a table, and how they are measured. */
typedef struct bench_columns {
    bool is_resident; /* whether the arguments and the result stay on the device */
    bool is_untimed;  /* whether each column runs only once, to have its result checked */
    double seconds;   /* the time after which a row starts no optional round */
    size_t count;
    bench_column items[BENCH_MOST_COLUMNS];
} bench_columns;

typedef enum bench_outcome { BENCH_NONE, BENCH_FAILED, BENCH_WRONG, BENCH_RIGHT } bench_outcome;

typedef struct bench_row {
    const bench_job *job;
    bench_outcome outcomes[BENCH_MOST_COLUMNS];
    bench_times times[BENCH_MOST_COLUMNS]; /* empty unless the column was timed and its results were right */
} bench_row;

/* Measures a row. If a column fails or gives a wrong result, the reason goes to stderr. */
bench_row bench_measure_row(const bench_job *job, const bench_columns *columns);

#endif
