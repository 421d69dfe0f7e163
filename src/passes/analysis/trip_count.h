/* Recognises a loop that steps an i32 counter between constants, as `for (let i = 0; i < 16; i++)` does. */
#ifndef WEFT_PASSES_ANALYSIS_TRIP_COUNT_H
#define WEFT_PASSES_ANALYSIS_TRIP_COUNT_H

#include "ir/ir.h"

typedef struct weft_trip_count {
    const weft_inst *test; /* the IF that ends the loop, before which all is pure; NULL for any other loop */
    const weft_inst *counter, *bound;
    int32_t step;
    bool is_inclusive; /* whether a trip is made with the counter at its bound */
} weft_trip_count;

/* Returns the constant that is added to a carried i32 on every trip, or 0 for any other value. */
int32_t weft_step_of(const weft_inst *value);

/* Returns whether an IF leaves a loop if its condition holds, and otherwise does nothing. */
bool weft_only_leaves(const weft_inst *branch, const weft_inst *loop);

/* Returns the IF that only leaves a loop, if all that comes before it in a trip is pure, or else NULL. */
const weft_inst *weft_opening_test(const weft_inst *loop);

/* Returns whether a few pure instructions give a value from what is outside a loop, as they give the bound
 * `start + count`. weft_rewrite_again can then compute it before the loop. */
bool weft_is_invariant(const weft_inst *value, const weft_inst *loop);

/* Does the same, but the loop's carried values may be used too, so the value is known at the top of a trip.
 */
bool weft_is_known_at_top(const weft_inst *value, const weft_inst *loop);

weft_trip_count weft_match_trip_count(const weft_inst *loop);

/* Returns how many trips pass the test if the counter runs between these values, or -1 unless both are
 * constants and the counter does not wrap. */
int64_t weft_count_trips(const weft_trip_count *match, const weft_inst *first, const weft_inst *bound);

#endif
