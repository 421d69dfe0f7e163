/* Formats numbers, lists and strings as JavaScript literals. */
#include "backend/js/literals.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { NUMBER_BYTES = 48, NUMBERS_IN_A_LINE = 16 };

/* Restores the decimal point, for which the caller's locale may have used a comma or several bytes. */
static void restore_point(char *digits) {
    char *point = digits + strspn(digits, "-0123456789");
    if (*point == '\0' || *point == 'e')
        return;
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}

static const char *write_number(char digits[NUMBER_BYTES], double number) {
    if (!isfinite(number))
        return isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity";
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, NUMBER_BYTES, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    restore_point(digits);
    return digits;
}

const char *weft_script_number_literal(weft_job *job, double number) {
    char digits[NUMBER_BYTES];
    return weft_job_format(job, "%s", write_number(digits, number));
}

const char *weft_script_list_literal(weft_job *job, const double *numbers, size_t count) {
    weft_text text = {.job = job};
    weft_text_append(&text, "[");
    for (size_t i = 0; i < count; i++) {
        char digits[NUMBER_BYTES];
        const char *separator = i % NUMBERS_IN_A_LINE ? ", " : ",\n      ";
        weft_text_append(&text, "%s%s", i ? separator : "", write_number(digits, numbers[i]));
    }
    weft_text_append(&text, "]");
    return text.bytes;
}

/* `<` is escaped so that the text cannot end a <script> element that holds it. */
const char *weft_script_string_literal(weft_job *job, const char *text) {
    weft_text literal = {.job = job};
    weft_text_append(&literal, "'");
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next == '\n')
            weft_text_append(&literal, "\\n");
        else if (*next < ' ' || *next == '<')
            weft_text_append(&literal, "\\x%02x", *next);
        else
            weft_text_append(&literal, "%s%c", *next == '\'' || *next == '\\' ? "\\" : "", *next);
    }
    weft_text_append(&literal, "'");
    return literal.bytes;
}

const char *weft_script_array_class(weft_element element) {
    static const char *const names[] = {
        [WEFT_FLOAT32] = "Float32Array", [WEFT_FLOAT64] = "Float64Array", [WEFT_INT8] = "Int8Array",
        [WEFT_UINT8] = "Uint8Array",     [WEFT_INT16] = "Int16Array",     [WEFT_UINT16] = "Uint16Array",
        [WEFT_INT32] = "Int32Array",     [WEFT_UINT32] = "Uint32Array"};
    return names[element];
}
