/* Appends formatted text and excerpts of source to a string builder. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/position.h"

enum { MAX_EXCERPT_BYTES = 72 };

void weft_text_append(weft_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t added = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    if (text->length + added >= text->capacity) {
        size_t capacity = 2 * (text->length + added + 1);
        char *moved = weft_job_allocate(text->job, capacity, 1);
        if (text->bytes)
            memcpy(moved, text->bytes, text->length);
        text->bytes = moved;
        text->capacity = capacity;
    }
    va_start(arguments, format);
    (void)vsnprintf(text->bytes + text->length, added + 1, format, arguments);
    va_end(arguments);
    text->length += added;
}

void weft_append_excerpt(weft_text *text, weft_span span) {
    const char *start = span.source->text + span.start;
    uint32_t length = 0;
    while (length < span.end - span.start && start[length] != '\n' && start[length] != '\r' &&
           (length < MAX_EXCERPT_BYTES || weft_continues_character(start[length])))
        length++;
    weft_text_append(text, "%.*s%s", (int)length, start, length < span.end - span.start ? "..." : "");
}
