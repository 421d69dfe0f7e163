/* Small tests and constructors for weft_value. */
#ifndef WEFT_RUNTIME_MEMORY_VALUE_KINDS_H
#define WEFT_RUNTIME_MEMORY_VALUE_KINDS_H

#include "weft.h"

static inline bool weft_has_items(const weft_value *value) {
    return value->kind == WEFT_RECORD || value->kind == WEFT_LIST || value->kind == WEFT_IRREGULAR ||
           value->kind == WEFT_COLUMNS;
}

/* Returns whether the value is a number or a boolean. Each of those reaches a kernel as one param. */
static inline bool weft_is_scalar(const weft_value *value) {
    return value->kind == WEFT_NUMBER || value->kind == WEFT_BOOLEAN;
}

static inline weft_value weft_list_of(const weft_value *values, size_t count) {
    return (weft_value){WEFT_LIST, .as.items = {count, values, NULL}};
}

#endif
