/* Times calls, and decides in which order the columns take turns, and when a row has enough rounds. */
#include "rounds.h"

#include <math.h>
#include <time.h>

/* A column stops early once it has this many rounds, and its ratio's spread is within this percentage. */
enum { PRECISE_ROUNDS = 5, PRECISE_PERCENT = 3 };

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

double bench_call_for(double ms, void (*run)(void *state), void *state) {
    double start = now_ms(), fastest = INFINITY;
    do {
        double before = now_ms();
        run(state);
        fastest = fmin(fastest, now_ms() - before);
    } while (now_ms() - start < ms);
    return fastest;
}

static bool is_imprecise(bench_estimate estimate) {
    return estimate.count < PRECISE_ROUNDS || 100 * bench_spread(estimate) > PRECISE_PERCENT;
}

/* Returns whether a column takes a turn in this round. The first does so for as long as any other does, and
 * until its own time is precise. */
static bool needs_round(const bench_times *times, size_t column_count, size_t column, size_t round) {
    if (times[column].count < round)
        return false;
    if (column > 0)
        return times[0].count < round ? round < PRECISE_ROUNDS
                                      : is_imprecise(bench_estimate_ratio(&times[column], &times[0]));
    for (size_t other = 1; other < column_count; other++)
        if (needs_round(times, column_count, other, round))
            return true;
    return is_imprecise(bench_estimate_time(&times[0]));
}

void bench_run_rounds(bench_times *times, size_t column_count, double seconds, bench_turn *take_turn,
                      void *context) {
    double deadline = now_ms() + 1000 * seconds;
    for (size_t round = 0; round < BENCH_MOST_ROUNDS; round++) {
        if (round >= BENCH_FEWEST_ROUNDS && now_ms() > deadline)
            return;
        bool is_due[column_count];
        for (size_t column = 0; column < column_count; column++)
            is_due[column] = needs_round(times, column_count, column, round);
        for (size_t i = 0; i < column_count; i++) {
            /* Every other round runs backwards, so that no column always follows the same one. */
            size_t column = round % 2 ? column_count - 1 - i : i;
            if (!is_due[column])
                continue;
            times[column].ms[round] = take_turn(context, column);
            times[column].count = isnan(times[column].ms[round]) ? 0 : round + 1;
        }
    }
}
