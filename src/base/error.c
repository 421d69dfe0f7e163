/* Formats error messages, with the line, the column and an excerpt of the source. */
#include "base/error.h"

#include <stdio.h>

#include "base/position.h"

enum {
    MAX_CAUSE_BYTES = 560, /* This leaves room in a message for the position and the excerpt. */
    EXCERPT_REACH = 60 /* the bytes shown on each side of the caret, as minified source is one long line */
};

static bool ends_line(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

/* Formats into `capacity` bytes, cutting between characters if the text is too long. */
WEFT_PRINTF(3, 0)
static size_t format_within(char *text, size_t capacity, const char *format, va_list arguments) {
    int length = vsnprintf(text, capacity, format, arguments);
    if (length >= 0 && (size_t)length < capacity)
        return (size_t)length;
    size_t cut = capacity - 2;
    while (cut > 0 && weft_continues_character(text[cut]))
        cut--;
    text[cut] = '\0';
    return cut;
}

static void append_excerpt(char *out, size_t capacity, const char *line, const char *at) {
    const char *from = at - line > EXCERPT_REACH ? at - EXCERPT_REACH : line;
    while (from < at && weft_continues_character(*from))
        from++;
    const char *to = at;
    while (!ends_line(*to) && to - at < EXCERPT_REACH)
        to++;
    while (to > at && weft_continues_character(*to))
        to--;

    char indent[EXCERPT_REACH + 1];
    size_t width = 0;
    for (const char *next = from; next < at; next++)
        if (!weft_continues_character(*next))
            indent[width++] = *next == '\t' ? '\t' : ' ';
    indent[width] = '\0';
    bool is_cut = from > line;
    (void)snprintf(out, capacity, "\n  %s%.*s%s\n  %s%s^", is_cut ? "..." : "", (int)(to - from), from,
                   ends_line(*to) ? "" : "...", is_cut ? "   " : "", indent);
}

void weft_describe(weft_error *error, weft_status status, weft_span span, const char *format,
                   va_list arguments) {
    if (!error)
        return;
    char *message = error->message;
    size_t capacity = sizeof error->message;
    error->status = status;
    error->line = error->column = 0;
    size_t length = format_within(message, span.source ? MAX_CAUSE_BYTES : capacity, format, arguments);
    if (!span.source)
        return;

    weft_position position = {0};
    weft_move_position(&position, span);
    error->line = position.line;
    error->column = position.column;
    const char *name = span.source->name;
    length += (size_t)snprintf(message + length, capacity - length,
                               "\n  at line %d, column %d of %s%.100s:", error->line, error->column,
                               !name   ? "the kernel"
                               : *name ? "function "
                                       : "the injected text",
                               name ? name : "");
    append_excerpt(message + length, capacity - length, position.line_start, position.at);
}

WEFT_PRINTF(4, 5)
static void describe_at(weft_error *error, weft_status status, weft_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weft_describe(error, status, span, format, arguments);
    va_end(arguments);
}

weft_status weft_fail_with_notice(weft_error *error, weft_status status, const weft_notice *notice) {
    describe_at(error, status, notice->span, "%s", notice->cause);
    return status;
}

void weft_write_notice(weft_error *text, const weft_notice *notice) {
    weft_fail_with_notice(text, WEFT_OK, notice);
}

weft_status weft_fail(weft_error *error, weft_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weft_describe(error, status, (weft_span){0}, format, arguments);
    va_end(arguments);
    return status;
}

weft_status weft_fail_memory(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_MEMORY, "Out of memory");
}
