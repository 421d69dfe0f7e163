/* Appends formatted text and excerpts of source to a string builder. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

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
