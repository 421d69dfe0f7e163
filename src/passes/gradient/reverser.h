/* The state of the pass that builds a cell's backward function, and the sums of cotangents that it keeps. */
#ifndef WEFT_PASSES_GRADIENT_REVERSER_H
#define WEFT_PASSES_GRADIENT_REVERSER_H

#include "passes/gradient/activity.h"
#include "passes/gradient/building.h"

/* The gradient of the result with respect to a value. Where `is_live` is false the value had no part in the
 * result, and its gradient is 0, even if `value` has become NaN. */
typedef struct weft_cotangent {
    weft_inst *value;   /* NULL for 0 */
    weft_inst *is_live; /* NULL for true */
    weft_inst *divisor; /* what `value` is yet to be divided by, or NULL */
} weft_cotangent;

typedef struct weft_reverser {
    weft_rewriter r; /* Its map has the values that were computed last. */
    const weft_derivation *d;
    weft_activity activity;
    weft_type type;
    const weft_region *region; /* the old region that is being reversed */
    weft_region **homes;       /* the new region in which the old one at each depth is being reversed */
    weft_cotangent *direct;    /* what a value has been given from its own region, by id */
    weft_local **held;         /* a variable with what it has been given from deeper ones, by id */
    weft_local **shadows;      /* the gradients of each active local's elements, by its index */
    uint32_t *last_sets;       /* the id of each local's last SET, by its index */

    /* Reverses a region, from `first` on, whose final jump's operands have these cotangents. The values
     * before `first` must have been computed. */
    void (*reverse_region)(struct weft_reverser *v, const weft_inst *first, const weft_cotangent *passed);
} weft_reverser;

void weft_give(weft_reverser *v, const weft_inst *old, weft_cotangent cotangent);
weft_cotangent weft_take(weft_reverser *v, const weft_inst *old);

/* Returns an equal cotangent that has no divisor, as those that weft_take returns have none. */
weft_cotangent weft_divide_out(weft_reverser *v, weft_cotangent cotangent);

/* These turn a cotangent into a number, and a number that may have been so made back into a cotangent. */
weft_inst *weft_settle(weft_reverser *v, weft_cotangent cotangent);
weft_cotangent weft_unless_zero(weft_reverser *v, weft_inst *number);

/* Returns whether a construct holds a GET or a SET of a local. */
bool weft_accesses(const weft_reverser *v, const weft_inst *construct, weft_op op, const weft_local *local);

/* Copies `length` elements between locals, from and to these i32 offsets. */
void weft_copy_elements(weft_builder *b, weft_local *to, weft_inst *to_start, weft_local *from,
                        weft_inst *from_start, uint32_t length);

#endif
