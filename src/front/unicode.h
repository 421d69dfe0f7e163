/* Reads, writes and classifies the characters of JavaScript source, in UTF-8 whatever the process's
 * locale. */
#ifndef WEFT_FRONT_UNICODE_H
#define WEFT_FRONT_UNICODE_H

#include <stdbool.h>
#include <stdint.h>

enum { WEFT_LAST_CHARACTER = 0x10ffff, WEFT_NO_CHARACTER };

/* Returns the character at `*at` and moves past it. A malformed byte reads as WEFT_NO_CHARACTER. */
uint32_t weft_read_character(const char **at);

/* Writes up to four bytes, and returns their end. */
char *weft_write_character(char *out, uint32_t character);

bool weft_is_line_end(uint32_t character);
bool weft_is_space(uint32_t character);
bool weft_is_name_part(uint32_t character);

static inline bool weft_is_digit(uint32_t character) {
    return character >= '0' && character <= '9';
}

#endif
