/* Decides how far a variant is specialised. A param's value is compiled in until it has changed too often.
 * After that the param gets a range, which grows in a few large steps, so no program keeps recompiling. */
#ifndef WEFT_RUNTIME_COMPILE_SPECIALIZATION_H
#define WEFT_RUNTIME_COMPILE_SPECIALIZATION_H

#include "runtime/call/call.h"

/* The values that one param has had in the calls that needed a new variant. It starts as all zeros. */
typedef struct weft_param_history {
    weft_range served; /* the range that the latest variant serves */
    weft_range wholes; /* the range of all its whole values */
    uint32_t value_count;
} weft_param_history;

/* Adds `value` to the history, and returns the range that the next variant should serve. */
weft_range weft_choose_range(weft_param_history *history, weft_role role, double value);

#endif
