/* Checking the caller's values, and keeping copies of them. */
#ifndef WEFT_RUNTIME_MEMORY_VALUES_H
#define WEFT_RUNTIME_MEMORY_VALUES_H

#include "base/error.h"
#include "runtime/memory/value_kinds.h"

weft_status weft_check_value(const weft_value *value, const char *subject, weft_error *error);

/* Checks a list. In a plan's step, its items may also stand for inputs and results. */
weft_status weft_check_arguments(const weft_value *arguments, bool is_step, weft_error *error);

/* The rest take values that have been checked. */

typedef enum weft_copying {
    WEFT_BORROW_ARRAYS, /* the copy points to the same data; it is a constant, so see runtime/memory/columns.h
                         */
    WEFT_COPY_ARRAYS    /* each array becomes a buffer that holds what it holds now */
} weft_copying;

/* A copy owns its items and names, and retains its buffers. On failure it owns nothing. */
weft_status weft_copy_value(weft_value *copy, const weft_value *value, weft_copying copying,
                            weft_error *error);
void weft_release_value(const weft_value *copy);

/* Sets a field of a record that began as all zeros but for its kind, and has only been changed by this. */
weft_status weft_set_field(weft_value *record, const char *name, const weft_value *value, weft_error *error);

/* Whether any array in it is the caller's memory. */
bool weft_borrows_arrays(const weft_value *value);

#endif
