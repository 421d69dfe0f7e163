/* Implements the lattice of the ranges of numbers that a value may take: their constructors, join, meet and
 * inclusion. */
#include "ir/range.h"

#include <math.h>

weft_range weft_range_empty(void) {
    return (weft_range){INFINITY, -INFINITY, 0};
}

weft_range weft_range_full(void) {
    return (weft_range){-INFINITY, INFINITY, WEFT_MAY_BE_ANYTHING};
}

weft_range weft_range_of(double number) {
    if (isnan(number))
        return (weft_range){INFINITY, -INFINITY, WEFT_MAY_BE_NAN};
    unsigned flags = (number == 0 && signbit(number) ? WEFT_MAY_BE_NEGATIVE_ZERO : 0U) |
                     (number != trunc(number) ? WEFT_MAY_BE_FRACTION : 0U) |
                     (number != (float)number ? WEFT_MAY_NEED_F64 : 0U);
    return (weft_range){number + 0.0, number + 0.0, flags};
}

weft_range weft_range_whole(double low, double high) {
    return weft_range_make(low, high, WEFT_MAY_NEED_F64);
}

weft_range weft_range_make(double low, double high, unsigned flags) {
    if (!(flags & WEFT_MAY_BE_FRACTION)) {
        low = ceil(low);
        high = floor(high);
        if (low >= -WEFT_EXACT_IN_F32 && high <= WEFT_EXACT_IN_F32)
            flags &= ~(unsigned)WEFT_MAY_NEED_F64;
    }
    if (low > high)
        return (weft_range){INFINITY, -INFINITY, flags & WEFT_MAY_BE_NAN};
    if (low > 0 || high < 0)
        flags &= ~(unsigned)WEFT_MAY_BE_NEGATIVE_ZERO;
    return (weft_range){low + 0.0, high + 0.0, flags};
}

weft_range weft_range_join(weft_range a, weft_range b) {
    return (weft_range){fmin(a.low, b.low), fmax(a.high, b.high), a.flags | b.flags};
}

weft_range weft_range_meet(weft_range a, weft_range b) {
    return weft_range_make(fmax(a.low, b.low), fmin(a.high, b.high), a.flags & b.flags);
}

bool weft_range_covers(weft_range outer, weft_range inner) {
    return outer.low <= inner.low && inner.high <= outer.high && !(inner.flags & ~outer.flags);
}

bool weft_range_has_numbers(weft_range range) {
    return range.low <= range.high;
}

bool weft_range_has(weft_range range, double number) {
    return range.low <= number && number <= range.high;
}

bool weft_range_is_whole_within(weft_range range, double low, double high) {
    return !(range.flags & (WEFT_MAY_BE_NAN | WEFT_MAY_BE_FRACTION)) && range.low >= low &&
           range.high <= high;
}

bool weft_range_is_single(weft_range range) {
    return range.low == range.high && !(range.flags & (WEFT_MAY_BE_NAN | WEFT_MAY_BE_NEGATIVE_ZERO));
}
