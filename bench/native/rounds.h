/* Times the columns of a row in interleaved rounds, until their ratios settle or the row's time is up. */
#ifndef BENCH_ROUNDS_H
#define BENCH_ROUNDS_H

#include "statistics.h"

/* A turn is short, so that the turns of one round meet the same load on the machine. */
enum { BENCH_TURN_MS = 60 };

/* Calls `run` repeatedly for `ms`, and at least once. Returns the milliseconds of the fastest call. */
double bench_call_for(double ms, void (*run)(void *state), void *state);

/* Returns a column's milliseconds in one more round, or NaN if the column has none and is to be dropped. */
typedef double bench_turn(void *context, size_t column);

/* Fills in `times`, which has a zeroed item for each column. Ratios are to the first column. A column that
 * is dropped is left with no times. */
void bench_run_rounds(bench_times *times, size_t column_count, double seconds, bench_turn *take_turn,
                      void *context);

#endif
