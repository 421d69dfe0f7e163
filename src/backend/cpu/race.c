/* Times launches, and schedules the trials that race.h describes. */
#include "backend/cpu/race.h"

#include "os/clock.h"

/* The first launch meets cold caches, so the first trial is the third. The periods are primes, so that
 * trials do not keep in step with a cycle in the program's data. */
enum { LAUNCHES_TO_FIRST_TRIAL = 3, LAUNCHES_AFTER_WIN = 7, LAUNCHES_AFTER_LOSS = 61 };

void weft_open_race(weft_race *race, bool do_scalars_lead, bool has_trials) {
    atomic_init(&race->do_scalars_lead, do_scalars_lead);
    atomic_init(&race->launches_to_trial, has_trials ? LAUNCHES_TO_FIRST_TRIAL : 0);
}

weft_heat weft_begin_heat(weft_race *race, int64_t tile_count) {
    weft_heat heat = {.is_scalar = atomic_load(&race->do_scalars_lead)};
    uint32_t left = atomic_load(&race->launches_to_trial);
    if (left == 0)
        return heat;
    heat.start = weft_nanoseconds();
    atomic_store(&race->launches_to_trial, left > 1 ? left - 1 : LAUNCHES_AFTER_LOSS);
    if (left == 1) {
        heat.is_scalar = !heat.is_scalar;
        heat.deadline =
            heat.start + 1 + (int64_t)((double)atomic_load(&race->tile_nanoseconds) * (double)tile_count);
    }
    return heat;
}

bool weft_runs_scalars(const weft_heat *heat) {
    return heat->is_scalar != (heat->deadline && weft_nanoseconds() > heat->deadline);
}

/* Launches may differ in their data, so a trial must beat the leader's best since the last trial. A win may
 * have been luck, so the next trial comes soon after one. */
void weft_end_heat(weft_race *race, const weft_heat *heat, int64_t tile_count) {
    int64_t end = heat->start ? weft_nanoseconds() : 0;
    float taken = (float)(end - heat->start) / (float)tile_count, best = atomic_load(&race->tile_nanoseconds);
    if (heat->deadline)
        atomic_store(&race->tile_nanoseconds, 0);
    else if (taken > 0 && (best == 0 || taken < best))
        atomic_store(&race->tile_nanoseconds, taken);
    if (taken > 0 && end < heat->deadline) {
        atomic_store(&race->do_scalars_lead, heat->is_scalar);
        atomic_store(&race->launches_to_trial, LAUNCHES_AFTER_WIN);
    }
}
