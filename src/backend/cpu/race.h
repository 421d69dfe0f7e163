/* Chooses by the clock between a kernel's vector code and its scalar code, which give the same bits but for
 * the subnormal float32s that any code may flush.
 *
 * The leader runs every launch but a few. Those are trials of the other, which are given up once they have
 * taken longer than the leader would, and are rare enough to cost a few parts in a hundred. */
#ifndef WEFT_BACKEND_CPU_RACE_H
#define WEFT_BACKEND_CPU_RACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Launches on several threads may share one. A lost update only delays a trial. */
typedef struct weft_race {
    atomic_bool do_scalars_lead;
    _Atomic float tile_nanoseconds;     /* the leader's best time for a tile, or 0 */
    _Atomic uint32_t launches_to_trial; /* It is 0 if there are no trials. */
} weft_race;

/* One launch's part in a race. */
typedef struct weft_heat {
    bool is_scalar;
    int64_t start, deadline; /* The deadline is 0 unless this is a trial. */
} weft_heat;

void weft_open_race(weft_race *race, bool do_scalars_lead, bool has_trials);

weft_heat weft_begin_heat(weft_race *race, int64_t tile_count);
void weft_end_heat(weft_race *race, const weft_heat *heat, int64_t tile_count);

/* Returns whether the next tiles of the launch should run as scalar code. */
bool weft_runs_scalars(const weft_heat *heat);

#endif
