/* Decodes JavaScript's numbers, strings and names, with their separators and escapes. */
#include "front/literal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front/unicode.h"

enum {
    NOT_A_DIGIT = 16,
    MAX_EXPONENT = 100000000, /* No source has so many digits, so past this the value is 0 or Infinity. */
    EXPONENT_BYTES = 16
};

static unsigned digit_value(char digit) {
    if (weft_is_digit((uint32_t)digit))
        return (unsigned)(digit - '0');
    char lower = (char)(digit | 0x20);
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : NOT_A_DIGIT;
}

/* ---- Numbers ---- */

/* Skips digits and `_` separators. A separator counts only between two digits. */
static const char *skip_digits(const char *at, unsigned radix) {
    while (digit_value(*at) < radix)
        at += at[1] == '_' && digit_value(at[2]) < radix ? 2 : 1;
    return at;
}

/* Reads a binary, octal or hexadecimal number. It keeps the leading 60 bits or more, and the rest as a sticky
 * bit, so the one rounding is correct. */
static const char *read_power_of_two_digits(const char *at, unsigned radix, double *value) {
    uint64_t leading = 0;
    double scale = 1;
    for (const char *end = skip_digits(at, radix); at < end; at++) {
        if (*at == '_')
            continue;
        if (leading >> 60 == 0) {
            leading = leading * radix + digit_value(*at);
        } else {
            leading |= *at != '0';
            scale *= radix;
        }
    }
    *value = (double)leading * scale;
    return at;
}

static const char *read_exponent(const char *at, int *exponent) {
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');
    const char *end = skip_digits(digits, 10);
    for (const char *next = digits; next < end && *exponent < MAX_EXPONENT; next++)
        if (*next != '_')
            *exponent = *exponent * 10 + (*next - '0');
    if (at[1] == '-')
        *exponent = -*exponent;
    return end == digits ? at : end;
}

/* strtod rounds correctly but takes its decimal point from the locale, so it is given `125e-2` for `1.25`. */
static const char *read_decimal(weft_job *job, const char *at, double *value) {
    const char *point = skip_digits(at, 10);
    const char *digits_end = *point == '.' ? skip_digits(point + 1, 10) : point;
    int exponent = 0;
    const char *end = read_exponent(digits_end, &exponent);

    char *plain = WEFT_NEW_ARRAY(job, char, (size_t)(digits_end - at) + EXPONENT_BYTES);
    char *out = plain;
    for (; at < digits_end; at++) {
        if (weft_is_digit((uint32_t)*at)) {
            *out++ = *at;
            exponent -= at > point;
        }
    }
    (void)snprintf(out, EXPONENT_BYTES, "e%d", exponent);
    *value = strtod(plain, NULL);
    return end;
}

static unsigned prefix_radix(const char *at) {
    if (at[0] != '0')
        return 0;
    switch (at[1] | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
    }
}

/* Returns whether this is an octal number with only a leading 0: `017` is 15, while `019` is 19. */
static bool is_legacy_octal(const char *at) {
    size_t length = strspn(at, "01234567");
    return at[0] == '0' && length > 1 && !weft_is_digit((uint32_t)at[length]);
}

const char *weft_read_number(weft_job *job, const char *at, weft_token *token) {
    unsigned radix = prefix_radix(at);
    const char *end = NULL;
    if (radix && digit_value(at[2]) < radix)
        end = read_power_of_two_digits(at + 2, radix, &token->number);
    else if (is_legacy_octal(at))
        end = read_power_of_two_digits(at, 8, &token->number);
    else
        end = read_decimal(job, at, &token->number);

    token->kind = TOKEN_NUMBER;
    const char *after = end;
    uint32_t next = weft_read_character(&after);
    if (next == 'n' && !weft_is_name_part(weft_read_character(&after)))
        weft_set_token_error(token, "A kernel cannot use BigInt; write the number without the `n`");
    else if (weft_is_name_part(next))
        weft_set_token_error(token, "This is not a valid number; write it like `12`, `1.5e-3` or `0xff`");
    return end;
}

/* ---- Escapes ---- */

static uint32_t read_hex_digits(const char **at, size_t count) {
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++, (*at)++) {
        if (digit_value(**at) == NOT_A_DIGIT || value > WEFT_LAST_CHARACTER >> 4)
            return WEFT_NO_CHARACTER;
        value = value << 4 | digit_value(**at);
    }
    return value;
}

/* Reads what follows `\u`: `00e9` or `{e9}`. */
static uint32_t read_unicode_escape(const char **at) {
    if (**at != '{')
        return read_hex_digits(at, 4);
    size_t count = strspn(++*at, "0123456789abcdefABCDEF");
    if (count == 0 || (*at)[count] != '}')
        return WEFT_NO_CHARACTER;
    uint32_t character = read_hex_digits(at, count);
    (*at)++;
    return character;
}

/* Joins a surrogate pair, since a string may spell one character as two UTF-16 escapes. */
static uint32_t join_surrogates(uint32_t high, const char **at) {
    if (high >> 10 != 0xd800 >> 10 || strncmp(*at, "\\u", 2) != 0)
        return high;
    const char *after = *at + 2;
    uint32_t low = read_unicode_escape(&after);
    if (low >> 10 != 0xdc00 >> 10)
        return high;
    *at = after;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

static uint32_t read_octal_escape(const char **at) {
    uint32_t value = 0;
    for (int i = 0; i < 3 && value < 32 && digit_value(**at) < 8; i++)
        value = value * 8 + digit_value(*(*at)++);
    return value;
}

/* Reads what follows a backslash in a string. */
static uint32_t read_escape(const char **at) {
    if (digit_value(**at) < 8)
        return read_octal_escape(at);
    uint32_t character = weft_read_character(at);
    switch (character) {
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'x': return read_hex_digits(at, 2);
    case 'u': return join_surrogates(read_unicode_escape(at), at);
    default: return character;
    }
}

/* ---- Strings and names. Neither grows when it is decoded. ---- */

/* Returns the length of a line continuation (a backslash and a line end), or 0 if there is none here. */
static size_t continuation_length(const char *at) {
    if (at[0] != '\\')
        return 0;
    const char *after = at + 1;
    if (!weft_is_line_end(weft_read_character(&after)))
        return 0;
    return (size_t)(after - at) + (at[1] == '\r' && at[2] == '\n');
}

/* Returns the closing quote, or the line end or NUL that cuts the string short. */
static const char *find_string_end(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n' && *at != '\r') {
        size_t continuation = continuation_length(at);
        at += continuation ? continuation : at[0] == '\\' && at[1] ? 2 : 1;
    }
    return at;
}

const char *weft_read_string(weft_job *job, const char *at, weft_token *token) {
    const char *end = find_string_end(at);
    if (*end != *at) {
        weft_set_token_error(token, "This string never ends; add the closing quote");
        return end;
    }
    char *out = WEFT_NEW_ARRAY(job, char, (size_t)(end - at));
    token->kind = TOKEN_STRING;
    token->text = out;
    for (at++; at < end;) {
        size_t continuation = continuation_length(at);
        at += continuation;
        if (continuation)
            continue;
        uint32_t character = weft_read_character(&at);
        if (character == '\\')
            character = read_escape(&at);
        if (character == WEFT_NO_CHARACTER) {
            weft_set_token_error(token, "This string has a malformed escape or character");
            break;
        }
        out = weft_write_character(out, character);
    }
    return end + 1;
}

static uint32_t read_name_character(const char **at) {
    if (strncmp(*at, "\\u", 2) != 0)
        return weft_read_character(at);
    *at += 2;
    return read_unicode_escape(at);
}

const char *weft_read_name(weft_job *job, const char *at, weft_token *token) {
    const char *end = at;
    for (const char *next = at; weft_is_name_part(read_name_character(&next));)
        end = next;
    char *out = WEFT_NEW_ARRAY(job, char, (size_t)(end - at) + 1);
    token->kind = TOKEN_NAME;
    token->text = out;
    while (at < end)
        out = weft_write_character(out, read_name_character(&at));
    if (*end == '\\')
        weft_set_token_error(token,
                             "This name has a malformed escape; write the letter itself, or `\\uXXXX`");
    return end;
}
