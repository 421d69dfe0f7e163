/* Describing failures and warnings. */
#ifndef WEFT_BASE_ERROR_H
#define WEFT_BASE_ERROR_H

#include <stdarg.h>

#include "weft.h"

#define WEFT_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* Returns any failure to our caller. */
#define WEFT_TRY(call)               \
    do {                             \
        weft_status tried_ = (call); \
        if (tried_ != WEFT_OK)       \
            return tried_;           \
    } while (0)

/* The text of one function. */
typedef struct weft_source {
    const char *text; /* UTF-8, ending with NUL */
    const char *name; /* of an added function; NULL for the kernel */
    unsigned flags;   /* this and the next as in weft_definition */
    uint64_t integer_parameters;
    int lines_before, columns_before; /* in the script that it was cut from */
} weft_source;

/* A stretch of source, in bytes. With no source it stands for no position. */
typedef struct weft_span {
    const weft_source *source;
    uint32_t start, end;
} weft_span;

/* A warning or a run-time error, kept apart from its position until it is given: finding a line takes time in
 * a long source. */
typedef struct weft_notice {
    const char *cause;
    weft_span span;
} weft_notice;

/* Writes the notice out in `text->message`. */
void weft_write_notice(weft_error *text, const weft_notice *notice);

/* Fills `error`, if there is one, with the notice and its position, and returns `status`. */
weft_status weft_fail_with_notice(weft_error *error, weft_status status, const weft_notice *notice);

/* Fills `error`, if there is one, and returns `status`. */
weft_status weft_fail(weft_error *error, weft_status status, const char *format, ...) WEFT_PRINTF(3, 4);
weft_status weft_fail_memory(weft_error *error);

/* Fills `error` with the message, the position, and the source line with a caret under `span`. */
void weft_describe(weft_error *error, weft_status status, weft_span span, const char *format,
                   va_list arguments) WEFT_PRINTF(4, 0);

#endif
