/* Deciding whether a call's data needs float64. */
#ifndef WEFT_CLI_PRECISION_H
#define WEFT_CLI_PRECISION_H

#include "weft.h"

/* This ranks what float32 arithmetic would do to a value, from the least harm to the most. */
typedef enum loss {
    NO_LOSS,
    ROUNDING,   /* it would round a fraction, or a whole number that meets one */
    LOST_WHOLES /* it would change whole numbers as it read them */
} loss;

static inline loss worse(loss a, loss b) {
    return a > b ? a : b;
}

/* Returns the loss for a value from a file. An array of float64s always counts as rounded, whatever it holds,
 * because its author chose that type. */
loss loss_of(const weft_value *value);

/* Returns the loss for a number on the command line. A fraction such as 0.1, whose every digit float32 keeps,
 * loses nothing. */
loss loss_of_typed(double number);

/* Returns whether `text` starts with a decimal integer that no float64 holds exactly. */
bool is_inexact_integer(const char *text);

#endif
