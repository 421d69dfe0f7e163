/* Finds the line and the column of a place in a source, as an editor counts them. */
#ifndef WEFT_BASE_POSITION_H
#define WEFT_BASE_POSITION_H

#include <stdbool.h>

#include "base/source.h"

typedef struct weft_position {
    const weft_source *source;
    const char *at, *line_start;
    int line, column;
} weft_position;

static inline bool weft_continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Advances `position` to the start of `span`. It must be zeroed, in another source, or not past that
 * start. */
void weft_move_position(weft_position *position, weft_span span);

#endif
