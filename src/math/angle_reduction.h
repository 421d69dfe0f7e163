/* Range reduction for the trigonometric functions: takes whole quarter turns out of a float32 angle. */
#ifndef WEFT_MATH_ANGLE_REDUCTION_H
#define WEFT_MATH_ANGLE_REDUCTION_H

#include "lir/lir.h"

/* angle = quarters * pi / 2 + rest, where |rest| <= pi / 4. Only the low two bits of the i32 `quarters`
 * count. */
typedef struct weft_reduced_angle {
    weft_lir_value *rest, *quarters;
} weft_reduced_angle;

/* Each of these takes an angle that is not negative. */

/* Returns whether the angle is NaN or is small enough for the quick method. */
weft_lir_value *weft_math_is_moderate_angle(weft_lir_value *angle);
weft_reduced_angle weft_math_reduce_moderate_angle(weft_lir_value *angle);

/* Reduces any angle. The rest of an infinity is NaN. */
weft_reduced_angle weft_math_reduce_angle(weft_lir_value *angle);

#endif
