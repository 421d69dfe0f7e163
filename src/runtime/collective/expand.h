/* Expands collectives (reductions, scatters, scans, compactions, counts and sorts) into ordinary launches,
 * before a schedule runs. The launches pass data through scratch slots, and the executor runs them like any
 * others, so a collective can pause or be stopped wherever a plain kernel can. reduce.c, scan.c and sort.c
 * show each expansion. */
#ifndef WEFT_RUNTIME_COLLECTIVE_EXPAND_H
#define WEFT_RUNTIME_COLLECTIVE_EXPAND_H

#include "runtime/exec/schedule.h"

/* Returns whether a call of the variant is a collective that takes more than the variant's own launch. */
static inline bool weft_needs_expansion(const weft_variant *variant) {
    const weft_collective *collective = &variant->interface.collective;
    if (collective->kind < WEFT_PRIMITIVE)
        return collective->has_combine_stage;
    if (weft_is_sorting(*collective))
        return !variant->device->backend->sort;
    return weft_primitive_of(*collective) == WEFT_COUNT || !variant->device->backend->scan;
}

/* Replaces each such launch of the schedule with its expansion, and compiles the helpers that it needs. The
 * slots of the launches must be final. After a failure the schedule can only be released. */
weft_status weft_expand_collectives(weft_schedule *schedule, weft_error *error);

/* Returns whether the schedule, which is the expansion of a single call, is also that of a call of `variant`
 * with these params. If it is, the params replace those of the user's launch. No task may refer to it. */
bool weft_reuse_expansion(weft_schedule *schedule, const weft_variant *variant, const double *params);

#endif
