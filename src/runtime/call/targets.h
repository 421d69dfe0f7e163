/* Lists the parts of a value that have gradients: its numbers, and its arrays of floats that are not empty.
 */
#ifndef WEFT_RUNTIME_CALL_TARGETS_H
#define WEFT_RUNTIME_CALL_TARGETS_H

#include "ir/array.h"

/* How many params and arrays a flattened call has before some part of it. */
typedef struct weft_call_position {
    uint32_t param, array;
} weft_call_position;

/* `layout` is completed, and is NULL for a number. */
typedef void weft_target_visitor(void *context, const weft_array *layout, weft_call_position at);

/* Visits them in order, and moves `at` past the value. Returns how many there are. `visit` may be NULL. */
uint32_t weft_visit_targets(const weft_value *value, weft_call_position *at, weft_target_visitor *visit,
                            void *context);

/* Gives the completed layout of an array or a buffer, or returns false for another kind of value. */
bool weft_layout_of_value(const weft_value *value, weft_array *layout);

#endif
