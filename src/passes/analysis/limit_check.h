/* Recognises the test by which a loop fails at the limit on idle trips, which lower/loop.c writes:
 *
 *   loop (%idle) { ... if (le %limit, %idle) { report; exit loop } ... }
 *
 * After optimisation, a loop that still has one is not known to end. */
#ifndef WEFT_PASSES_ANALYSIS_LIMIT_CHECK_H
#define WEFT_PASSES_ANALYSIS_LIMIT_CHECK_H

#include "ir/ir.h"

bool weft_is_limit_check(const weft_inst *inst);

/* Returns the loop's own limit check, or NULL. */
const weft_inst *weft_limit_check_of(const weft_inst *loop);

/* Returns whether the loop that has this check has no counter, so that every trip counts towards the
 * limit. */
bool weft_checks_every_trip(const weft_inst *check);

/* Returns whether this is the check that bound_loops.c adds at the end of a trip, on the idle trips of a loop
 * together with those of the loops inside it: `if (lt %limit, %total) { report }`. */
bool weft_is_nest_check(const weft_inst *inst);

/* Returns whether the loop has such a check, against `limit`. */
bool weft_limits_inner_loops(const weft_inst *loop, const weft_inst *limit);

static inline const weft_inst *weft_checked_limit(const weft_inst *check) {
    return check->operands[0]->operands[0];
}

static inline const weft_inst *weft_checked_count(const weft_inst *check) {
    return check->operands[0]->operands[1];
}

static inline const weft_inst *weft_checked_report(const weft_inst *check) {
    return check->detail.construct->regions[0].first;
}

#endif
