/* Counts the lines and columns of UTF-8 source text. */
#include "base/position.h"

#include <string.h>

void weft_move_position(weft_position *position, weft_span span) {
    const char *text = span.source->text;
    if (position->source != span.source) {
        const char *first = strncmp(text, "\xef\xbb\xbf", 3) == 0 && span.start >= 3 ? text + 3 : text;
        *position = (weft_position){span.source, first, first, 1 + span.source->lines_before,
                                    1 + span.source->columns_before};
    }
    for (; position->at < text + span.start; position->at++) {
        if (*position->at == '\n' || (*position->at == '\r' && position->at[1] != '\n')) {
            position->line++;
            position->column = 1;
            position->line_start = position->at + 1;
        } else if (!weft_continues_character(*position->at)) {
            position->column++;
        }
    }
}
