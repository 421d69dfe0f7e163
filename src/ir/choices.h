/* Tells whether a guard can hold, where it compares a choice among constants with a constant.
 *
 *   select(c, 1, 3) == 2      never holds, though 2 lies in the range of the choice
 *
 * Such guards pick the array that a variable holds. The function must be in SSA form. */
#ifndef WEFT_IR_CHOICES_H
#define WEFT_IR_CHOICES_H

#include "ir/ir.h"

typedef struct weft_choices weft_choices;

/* The answer serves until the function changes. */
weft_choices *weft_find_choices(weft_job *job, const weft_func *fn);

/* True is always a safe answer. */
bool weft_may_hold(weft_choices *choices, const weft_inst *guard);

#endif
