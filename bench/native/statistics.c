/* Computes medians and their confidence intervals from order statistics, which assume no distribution. */
#include "statistics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int compare_doubles(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* Returns how many values may be dropped from each end of a sorted sample, so that the rest still enclose
 * the true median with 90% confidence. The number that lie below the median is binomially distributed. */
static size_t trimmed_count(size_t count) {
    double term = pow(0.5, count), tail = term;
    for (size_t trimmed = 0;; trimmed++) {
        term *= (double)(count - trimmed) / (trimmed + 1);
        tail += term;
        if (tail > 0.05)
            return trimmed;
    }
}

static bench_estimate estimate_median(double *values, size_t count) {
    if (count == 0)
        return (bench_estimate){0, NAN, NAN, NAN};
    qsort(values, count, sizeof *values, compare_doubles);
    size_t trimmed = trimmed_count(count);
    double median = (values[(count - 1) / 2] + values[count / 2]) / 2;
    return (bench_estimate){count, median, values[trimmed], values[count - 1 - trimmed]};
}

bench_estimate bench_estimate_time(const bench_times *times) {
    bench_times copy = *times;
    return estimate_median(copy.ms, copy.count);
}

bench_estimate bench_estimate_ratio(const bench_times *over, const bench_times *under) {
    double ratios[BENCH_MOST_ROUNDS];
    size_t count = over->count < under->count ? over->count : under->count;
    for (size_t i = 0; i < count; i++)
        ratios[i] = over->ms[i] / under->ms[i];
    return estimate_median(ratios, count);
}

double bench_spread(bench_estimate estimate) {
    return fmax(estimate.high - estimate.median, estimate.median - estimate.low) / estimate.median;
}

bool bench_is_settled(bench_estimate estimate) {
    return estimate.count >= BENCH_FEWEST_ROUNDS && 100 * bench_spread(estimate) <= BENCH_SETTLED_PERCENT;
}

/* Returns a number to three significant digits. */
static bench_text number_text(double value) {
    bench_text text;
    int decimals = value < 0.1 ? 4 : value < 1 ? 3 : value < 10 ? 2 : value < 100 ? 1 : 0;
    snprintf(text.characters, sizeof text.characters, "%.*f", decimals, value);
    return text;
}

bench_text bench_estimate_text(bench_estimate estimate, double scale, const char *unit) {
    bench_text text;
    if (bench_is_settled(estimate))
        snprintf(text.characters, sizeof text.characters, "%.20s%s ±%.0f%%",
                 number_text(scale * estimate.median).characters, unit, ceil(100 * bench_spread(estimate)));
    else
        snprintf(text.characters, sizeof text.characters, "(%.20s–%.20s%s)",
                 number_text(scale * estimate.low).characters, number_text(scale * estimate.high).characters,
                 unit);
    return text;
}

bench_text bench_time_text(bench_estimate ms) {
    return ms.median < 1 ? bench_estimate_text(ms, 1000, " µs") : bench_estimate_text(ms, 1, " ms");
}

bench_text bench_ratio_text(bench_estimate ratio) {
    return bench_estimate_text(ratio, 1, "×");
}
