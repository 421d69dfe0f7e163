/* Activity analysis finds the values that both depend on a target and bear on the result, by steps that have
 * derivatives. Only those have gradients. */
#ifndef WEFT_PASSES_GRADIENT_ACTIVITY_H
#define WEFT_PASSES_GRADIENT_ACTIVITY_H

#include "ir/derivative.h"
#include "ir/ir.h"

typedef struct weft_activity {
    const weft_func *fn;
    bool *is_active; /* by id, and then by the index of a local */
} weft_activity;

weft_activity weft_find_activity(weft_job *job, const weft_func *fn, const weft_derivation *d);

static inline bool weft_is_active_local(const weft_activity *a, const weft_local *local) {
    return a->is_active[a->fn->insts.count + local->index];
}

/* Returns the position among the targets of the array or the param that a LOAD or a PARAM reads, or -1. */
int weft_target_of(const weft_derivation *d, const weft_inst *inst);

/* Returns the id after that of the last instruction in a construct. */
uint32_t weft_end_of(const weft_inst *construct);

/* Returns whether a construct holds anything that has a gradient or takes one. */
bool weft_holds_activity(const weft_activity *a, const weft_inst *construct);

/* Returns whether a loop's trips can be differentiated in any order, and so need nothing stored. That is so
 * if it only adds to its active carried values, and writes no active local. */
bool weft_only_accumulates(weft_job *job, const weft_activity *a, const weft_inst *loop);

#endif
