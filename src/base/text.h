/* A string builder that lives in a job's arena. */
#ifndef WEFT_BASE_TEXT_H
#define WEFT_BASE_TEXT_H

#include "base/job.h"

typedef struct weft_text {
    weft_job *job;
    char *bytes; /* the text, which ends with NUL once anything has been appended */
    size_t length, capacity;
} weft_text;

void weft_text_append(weft_text *text, const char *format, ...) WEFT_PRINTF(2, 3);

/* Appends the first line of the span's text, cut short if it is long. */
void weft_append_excerpt(weft_text *text, weft_span span);

#endif
