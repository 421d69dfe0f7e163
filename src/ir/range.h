/* The abstract value of range analysis: an interval, with flags for the special numbers that may be in it. */
#ifndef WEFT_IR_RANGE_H
#define WEFT_IR_RANGE_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* Up to these magnitudes every whole number is exact. */
#define WEFT_EXACT_IN_F32 0x1p24
#define WEFT_EXACT_IN_F64 0x1p53

enum {
    WEFT_MAY_BE_NAN = 1,
    WEFT_MAY_BE_NEGATIVE_ZERO = 2,
    WEFT_MAY_BE_FRACTION = 4,
    WEFT_MAY_NEED_F64 = 8, /* Rounding to float32 may alter a member. */
    WEFT_MAY_BE_ANYTHING = 15
};

typedef struct weft_range {
    double low, high; /* the bounds of the members other than NaN; low > high if there are none */
    unsigned flags;
} weft_range;

/* Returns whether the number has no fraction. NaN and the infinities therefore count as whole. */
static inline bool weft_is_whole(double number) {
    return !(number > -WEFT_EXACT_IN_F64 && number < WEFT_EXACT_IN_F64) ||
           number == (double)(long long)number;
}

/* Returns whether float32 would lose more of a number than the last digits of its fraction, because it is too
 * large for every whole number to fit, or too small to be told from zero. */
static inline bool weft_needs_float64(double number) {
    double size = fabs(number);
    return (size >= WEFT_EXACT_IN_F32 || size < FLT_MIN) && (float)number != number;
}

weft_range weft_range_empty(void);
weft_range weft_range_full(void);
weft_range weft_range_of(double number);
weft_range weft_range_whole(double low, double high);

/* Returns a range whose bounds and flags are each tightened by what the other implies. */
weft_range weft_range_make(double low, double high, unsigned flags);

weft_range weft_range_join(weft_range a, weft_range b);
weft_range weft_range_meet(weft_range a, weft_range b);
bool weft_range_covers(weft_range outer, weft_range inner);

bool weft_range_has_numbers(weft_range range);
bool weft_range_has(weft_range range, double number); /* This tests only the bounds. */

/* Returns whether every member is whole and within the bounds. -0 counts as 0. */
bool weft_range_is_whole_within(weft_range range, double low, double high);

/* Returns whether there is just one member, which is then `low`. */
bool weft_range_is_single(weft_range range);

#endif
