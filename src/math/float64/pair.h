/* Double-double arithmetic, in which a number is the sum of two float64s and has about 100 bits.
 *
 * A pair is rough if it is on its way to a float32. One float64 is then ample, so each operation is the plain
 * one, and the same formula serves both precisions. */
#ifndef WEFT_MATH_FLOAT64_PAIR_H
#define WEFT_MATH_FLOAT64_PAIR_H

#include "math/notation.h"

/* The tail is NULL where it is known to be 0. It is at most a few units in the head's last place, except
 * after a sum in which the heads cancel. */
typedef struct weft_pair {
    expr head, tail;
    bool is_rough;
} weft_pair;

/* Returns `number` as a pair that is as rough as `model`. */
static inline weft_pair pair_of(weft_pair model, expr number) {
    return (weft_pair){number, NULL, model.is_rough};
}

static inline weft_pair pair_like(weft_pair model, double number) {
    return pair_of(model, like(model.head, number));
}

/* Returns a constant that is given to twice the precision of a float64. */
static inline weft_pair long_constant(weft_pair model, double head, double tail) {
    return (weft_pair){like(model.head, head), model.is_rough ? NULL : like(model.head, tail),
                       model.is_rough};
}

static inline expr total(weft_pair a) {
    return a.tail ? add(a.head, a.tail) : a.head;
}

/* Multiplies by a factor that rounds nothing, which is a power of two of either sign. */
static inline weft_pair pair_scale(weft_pair a, expr factor) {
    return (weft_pair){mul(a.head, factor), a.tail ? mul(a.tail, factor) : NULL, a.is_rough};
}

static inline weft_pair pair_negate(weft_pair a) {
    return (weft_pair){negate(a.head), a.tail ? negate(a.tail) : NULL, a.is_rough};
}

weft_pair weft_pair_choose(expr condition, weft_pair yes, weft_pair no);
weft_pair weft_pair_add(weft_pair a, weft_pair b);

/* This is quicker, and needs `a` to be 0 or to have an exponent no less than that of `b`. */
weft_pair weft_pair_add_smaller(weft_pair a, weft_pair b);

/* Adds a term that is small beside `a`, together with the tail of `a`, so that the new head is the nearest
 * float64 to the whole. */
weft_pair weft_pair_add_term(weft_pair a, expr term);

weft_pair weft_pair_multiply(weft_pair a, weft_pair b);
weft_pair weft_pair_divide(weft_pair a, weft_pair b);
weft_pair weft_pair_root(weft_pair a);

#endif
