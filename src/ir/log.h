/* The log of a launch, which holds what its cells give to `console.log`. An entry is a piece of constant text
 * and the value that follows it. */
#ifndef WEFT_IR_LOG_H
#define WEFT_IR_LOG_H

#include <stdatomic.h>
#include <stdint.h>

#include "base/limits.h"

/* An entry has one of these in the place of a value's tag if its text stands alone, or ends a line. */
enum { WEFT_LOG_TEXT = -1, WEFT_LOG_LINE_END = -2 };

typedef struct weft_log_entry {
    uint32_t text; /* its position among the function's reports */
    int32_t tag;
    double number;
} weft_log_entry;

/* A launch's `report` points to one of these if the kernel logs. Only one thread runs such a launch. The
 * count stops at the last entry, which takes all that there is no room for. */
typedef struct weft_log {
    atomic_uint report;
    uint32_t count;
    weft_log_entry entries[WEFT_MAX_LOG_ENTRIES + 1];
} weft_log;

#endif
