/* Reports errors and warnings: fills in a weft_error with a message and a position in the user's source. */
#ifndef WEFT_BASE_ERROR_H
#define WEFT_BASE_ERROR_H

#include <stdarg.h>

#include "base/source.h"
#include "weft.h"

#define WEFT_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

/* Evaluates `call`, and returns its status from the enclosing function unless it is WEFT_OK. */
#define WEFT_TRY(call)               \
    do {                             \
        weft_status tried_ = (call); \
        if (tried_ != WEFT_OK)       \
            return tried_;           \
    } while (0)

/* A warning or a run-time error that has not been formatted yet. Formatting waits until the notice is shown,
 * because finding a line number takes time in a long source. */
typedef struct weft_notice {
    const char *cause;
    weft_span span;
} weft_notice;

/* Formats the notice into `text->message`. */
void weft_write_notice(weft_error *text, const weft_notice *notice);

/* Fills `error`, unless it is NULL, with the notice and its position. Returns `status`. */
weft_status weft_fail_with_notice(weft_error *error, weft_status status, const weft_notice *notice);

/* Fills `error`, unless it is NULL, with the formatted message. Returns `status`. */
weft_status weft_fail(weft_error *error, weft_status status, const char *format, ...) WEFT_PRINTF(3, 4);
weft_status weft_fail_memory(weft_error *error);

/* Fills `error` with the message, the position, and the source line with a caret under `span`. */
void weft_describe(weft_error *error, weft_status status, weft_span span, const char *format,
                   va_list arguments) WEFT_PRINTF(4, 0);

#endif
