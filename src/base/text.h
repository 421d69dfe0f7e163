/* A string builder in a job's arena. */
#ifndef WEFT_BASE_TEXT_H
#define WEFT_BASE_TEXT_H

#include "base/job.h"

typedef struct weft_text {
    weft_job *job;
    char *bytes; /* ends with NUL once anything was appended */
    size_t length, capacity;
} weft_text;

void weft_text_append(weft_text *text, const char *format, ...) WEFT_PRINTF(2, 3);

#endif
