/* Lowers writes to the arrays that a kernel is given. passes/semantic/ownership.c later proves them safe. */
#ifndef WEFT_LOWER_IN_PLACE_H
#define WEFT_LOWER_IN_PLACE_H

#include "lower/lowerer.h"

/* An element of an array argument that is assigned to. Where the array or the component is chosen at run
 * time, it has a location for each choice, and at most one of their guards holds. */
typedef struct weft_target {
    weft_locations places;
    uint32_t vector_length; /* the components that are all assigned, as a vector; or 0 for one number */
    uint32_t write_count;   /* the writes to those arrays when the target was lowered */
    weft_span span;
} weft_target;

/* Lowers the indices that lead from a view to an element. They are in `steps`, the last first. */
const weft_target *weft_lower_target(weft_lowerer *l, weft_js view, weft_nodes steps);

weft_js weft_read_target(weft_lowerer *l, const weft_target *target);
void weft_write_target(weft_lowerer *l, const weft_target *target, weft_js value);

/* Lowers `target op= operand` as one indivisible step, and gives the number that the element held. Returns
 * false, and does nothing, if there is no such step. */
bool weft_update_target(weft_lowerer *l, const weft_target *target, weft_operator op, weft_inst *operand,
                        weft_inst **before);

/* These take the name of a function of `Atomics`. */
bool weft_is_atomic_function(const char *name);
weft_inst *weft_call_atomic(weft_lowerer *l, const char *name, const weft_js_values *arguments,
                            weft_span span);

/* Marks the arrays that the function writes, now that it is in SSA form, or refuses a write that is not
 * allowed. Returns whether any is newly marked, in which case its reads must be lowered again. */
bool weft_mark_written_arrays(weft_lowerer *l);

#endif
