/* Validates the values that a caller passes, and makes copies of them that Weft owns. */
#ifndef WEFT_RUNTIME_MEMORY_VALUES_H
#define WEFT_RUNTIME_MEMORY_VALUES_H

#include "base/error.h"
#include "runtime/memory/value_kinds.h"

/* Checks a value and everything in it. `subject` names the value in an error message. */
weft_status weft_check_value(const weft_value *value, const char *subject, weft_error *error);

/* Checks a list of arguments. With `is_step`, an argument may also stand for a plan's input or result. */
weft_status weft_check_arguments(const weft_value *arguments, bool is_step, weft_error *error);

/* The functions below need values that have been checked. */

typedef enum weft_copying {
    WEFT_BORROW_ARRAYS, /* Arrays are not copied. This is for constants, so columns.h applies. */
    WEFT_COPY_ARRAYS    /* Each array is copied into a new buffer. */
} weft_copying;

/* Makes a deep copy, which owns its items and names and retains its buffers. After a failure the copy owns
 * nothing. */
weft_status weft_copy_value(weft_value *copy, const weft_value *value, weft_copying copying,
                            weft_error *error);
void weft_release_value(const weft_value *copy);

/* Sets a field of a record to a copy of `value`. The record must have begun empty, and must have been changed
 * only by this function. */
weft_status weft_set_field(weft_value *record, const char *name, const weft_value *value, weft_error *error);

/* Returns whether any array in the value is the caller's memory. */
bool weft_borrows_arrays(const weft_value *value);

#endif
