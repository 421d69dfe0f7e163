/* Measures what float32 would lose of the command's arguments and constants. */
#include "precision.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arrays.h"

static loss loss_of_array(const weft_array *array) {
    bool is_float64 = array->element == WEFT_FLOAT64;
    if (!is_float64 && array->element != WEFT_INT32 && array->element != WEFT_UINT32)
        return NO_LOSS;
    if (has_rounded_wholes(array))
        return is_float64 ? LOST_WHOLES : ROUNDING;
    return is_float64 ? ROUNDING : NO_LOSS;
}

loss loss_of(const weft_value *value) {
    loss worst = NO_LOSS;
    switch (value->kind) {
    case WEFT_NUMBER: return fits_float32(value->as.number) ? NO_LOSS : ROUNDING;
    case WEFT_ARRAY: return loss_of_array(&value->as.array);
    case WEFT_RECORD:
    case WEFT_LIST:
    case WEFT_IRREGULAR:
        for (size_t i = 0; i < value->as.items.count; i++)
            worst = worse(worst, loss_of(&value->as.items.values[i]));
        return worst;
    default: return NO_LOSS;
    }
}

loss loss_of_typed(double number) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.*g", FLT_DIG + 1, (double)(float)number);
    bool keeps_digits = fabs(number) < EXACT_IN_FLOAT32 && strtod(digits, NULL) == number;
    return fits_float32(number) || keeps_digits ? NO_LOSS : ROUNDING;
}

bool is_inexact_integer(const char *text) {
    text += strspn(text, "+-0");
    size_t length = strspn(text, "0123456789");
    if (length <= DBL_DIG || (text[length] && strchr(".eE", text[length])))
        return false;
    char held[DBL_MAX_10_EXP + 2];
    snprintf(held, sizeof held, "%.0f", strtod(text, NULL));
    return strlen(held) != length || memcmp(held, text, length) != 0;
}
