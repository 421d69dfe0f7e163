/* Lines and columns in a source, as an editor counts them. */
#ifndef WEFT_BASE_POSITION_H
#define WEFT_BASE_POSITION_H

#include "base/text.h"

typedef struct weft_position {
    const weft_source *source;
    const char *at, *line_start;
    int line, column;
} weft_position;

static inline bool weft_continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* To the start of `span`. The position is all zeros, in another source, or not after that. */
void weft_move_position(weft_position *position, weft_span span);

/* The span's text on one line, cut short if it is long. */
void weft_append_excerpt(weft_text *text, weft_span span);

#endif
