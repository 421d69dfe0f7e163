/* Passes the gradient of a kernel's result to the cells that made it. */
#ifndef WEFT_PASSES_GRADIENT_SEEDS_H
#define WEFT_PASSES_GRADIENT_SEEDS_H

#include "passes/gradient/reverser.h"

/* Returns the cotangent of the value that an OUTPUT or a SCATTER hands out. */
weft_cotangent weft_seed_of(weft_reverser *v, const weft_inst *old);

/* Returns the sweep that counts ties, given a function with single exits. */
weft_func *weft_count_ties(weft_job *job, const weft_func *fn, const weft_derivation *d);

/* Returns whether the kernel's result is a minimum or a maximum, whose ties are counted in the first sweep.
 */
static inline bool weft_has_ties(const weft_derivation *d) {
    return d->setting.collective.fold == WEFT_FOLD_MIN || d->setting.collective.fold == WEFT_FOLD_MAX;
}

#endif
