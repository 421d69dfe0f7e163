/* Summarises measurements as a median with a confidence interval, and writes such estimates as text.
 * bench/statistics.js does the same for the tables that Node prints. */
#ifndef BENCH_STATISTICS_H
#define BENCH_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* A figure has settled if it has this many rounds, and its interval is within this percentage of it. */
enum { BENCH_FEWEST_ROUNDS = 3, BENCH_SETTLED_PERCENT = 10 };
enum { BENCH_MOST_ROUNDS = 64 };

/* One column's time in each round, in milliseconds. */
typedef struct bench_times {
    size_t count;
    double ms[BENCH_MOST_ROUNDS];
} bench_times;

typedef struct bench_estimate {
    size_t count; /* the number of rounds; with none, the other fields are NaN */
    double median, low, high;
} bench_estimate;

bench_estimate bench_estimate_time(const bench_times *times);

/* Divides the two times of each round, so that whatever slowed the whole round cancels. */
bench_estimate bench_estimate_ratio(const bench_times *over, const bench_times *under);

/* Returns the distance from the median to the farther end of the interval, as a share of the median. */
double bench_spread(bench_estimate estimate);
bool bench_is_settled(bench_estimate estimate);

typedef struct bench_text {
    char characters[96];
} bench_text;

/* Returns "2.01× ±2%" for a settled estimate, and only its interval, as in "(1.02–3.42×)", for another. */
bench_text bench_estimate_text(bench_estimate estimate, double scale, const char *unit);
bench_text bench_time_text(bench_estimate ms);
bench_text bench_ratio_text(bench_estimate ratio);

#endif
