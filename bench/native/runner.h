/* Runs a column's turns on one trial in a child process. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "column.h"

#include <sys/types.h>

/* A child leaves its time and its result here, in memory that it shares with its parent. */
typedef struct bench_report {
    double ms;
    float numbers[];
} bench_report;

typedef struct bench_runner {
    const bench_column *column;
    const bench_trial *trial;
    bool is_timed;
    bench_report *report;
    pid_t child; /* It is 0 while there is none. */
    int socket;
} bench_runner;

/* Fills the report, and returns whether the turn succeeded. A GPU's column keeps its child for the next turn,
 * since a GPU takes many times as long to open as a turn lasts. */
bool bench_take_turn(bench_runner *runner);

/* Ends the child, if there is one. */
void bench_stop_runner(bench_runner *runner);

#endif
