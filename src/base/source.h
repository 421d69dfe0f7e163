/* Describes the user's source text, and the places in it that errors and syntax nodes point to. */
#ifndef WEFT_BASE_SOURCE_H
#define WEFT_BASE_SOURCE_H

#include <stdint.h>

/* The source text of one function. */
typedef struct weft_source {
    const char *text; /* the text, in UTF-8 and ending with NUL */
    const char *name; /* the name of an added function, or NULL for the kernel */
    unsigned flags;   /* This field and the next mean the same as in weft_definition. */
    uint64_t integer_parameters;
    int lines_before, columns_before; /* the offset of the text in the script that it was cut from */
} weft_source;

/* A range of bytes in a source. A span whose `source` is NULL stands for no position. */
typedef struct weft_span {
    const weft_source *source;
    uint32_t start, end;
} weft_span;

#endif
