/* How far to specialise: a param is compiled in until it has changed too often, and from then on has a range
 * that only grows, in a few large steps. So no program keeps recompiling. */
#ifndef WEFT_RUNTIME_COMPILE_SPECIALIZATION_H
#define WEFT_RUNTIME_COMPILE_SPECIALIZATION_H

#include "runtime/call/call.h"

/* What one param has been in the calls that needed a new variant. All zeros is before the first. */
typedef struct weft_param_history {
    weft_range served; /* by the latest variant */
    weft_range wholes; /* all its whole values */
    uint32_t value_count;
} weft_param_history;

/* Notes `value`, and gives the range that the next variant should serve. */
weft_range weft_choose_range(weft_param_history *history, weft_role role, double value);

#endif
