/* Whether a call's data needs float64. */
#ifndef WEFT_CLI_PRECISION_H
#define WEFT_CLI_PRECISION_H

#include "weft.h"

/* What float32 arithmetic would do to a value, from the least harm to the most. */
typedef enum loss {
    NO_LOSS,
    ROUNDING,   /* it would round a fraction, or a whole number that meets one */
    LOST_WHOLES /* it would change whole numbers as it read them */
} loss;

static inline loss worse(loss a, loss b) {
    return a > b ? a : b;
}

/* Of a value from a file. An array of float64s has that type because its maker wanted it, whatever it holds.
 */
loss loss_of(const weft_value *value);

/* Of a number on the command line. A fraction such as 0.1, whose every digit float32 keeps, loses nothing. */
loss loss_of_typed(double number);

/* Whether `text` is an integer in decimal digits that no float64 holds. It ends at the first other character.
 */
bool is_inexact_integer(const char *text);

#endif
