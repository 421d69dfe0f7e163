/* Implements UTF-8, and JavaScript's classes of white space and of the characters in names. */
#include "front/unicode.h"

#include "base/memory.h"

uint32_t weft_read_character(const char **at) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return WEFT_NO_CHARACTER;
    int extra = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x3fU >> extra);
    for (int i = 1; i <= extra; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return WEFT_NO_CHARACTER;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    if (character < smallest[extra] || character > WEFT_LAST_CHARACTER)
        return WEFT_NO_CHARACTER;
    *at += extra;
    return character;
}

char *weft_write_character(char *out, uint32_t character) {
    static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
    /* NUL takes the two-byte form, so that "a\0b" does not pass for "a". */
    int extra = (character >= 0x80 || character == 0) + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)(lead[extra] | character >> 6 * extra);
    while (extra-- > 0)
        *out++ = (char)(0x80 | (character >> 6 * extra & 0x3f));
    return out;
}

bool weft_is_line_end(uint32_t character) {
    return character == '\n' || character == '\r' || character == 0x2028 || character == 0x2029;
}

bool weft_is_space(uint32_t character) {
    switch (character) {
    case ' ':
    case '\t':
    case '\v':
    case '\f':
    case 0xa0:
    case 0x1680:
    case 0x202f:
    case 0x205f:
    case 0x3000:
    case 0xfeff: return true;
    default: return character >= 0x2000 && character <= 0x200a;
    }
}

/* Source from a running function has already passed the engine's check against the Unicode tables. So past
 * ASCII everything counts as a letter, except the symbols that get pasted into hand-written text: curly
 * quotes, dashes, mathematical signs, wide punctuation and emoji. */
bool weft_is_name_part(uint32_t character) {
    static const struct {
        uint32_t first, last;
    } symbols[] = {{0x80, 0xa9},     {0xab, 0xb4},       {0xb6, 0xb6},
                   {0xb8, 0xb9},     {0xbb, 0xbf},       {0xd7, 0xd7},
                   {0xf7, 0xf7},     {0x2000, 0x200b},   {0x200e, 0x203e},
                   {0x2041, 0x2053}, {0x2055, 0x2070},   {0x2190, 0x2bff},
                   {0x3000, 0x3004}, {0xd800, 0xf8ff},   {0xff01, 0xff0f},
                   {0xff1a, 0xff20}, {0x1f000, 0x1faff}, {0xf0000, WEFT_NO_CHARACTER}};
    if (character < 0x80)
        return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || weft_is_digit(character) ||
               character == '_' || character == '$';
    for (size_t i = 0; i < WEFT_COUNT_OF(symbols); i++)
        if (character >= symbols[i].first && character <= symbols[i].last)
            return false;
    return !weft_is_space(character);
}
