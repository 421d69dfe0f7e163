/* Gives the size and the range of each element type, and reads one element of any type. */
#include "ir/interface.h"

#include <math.h>

static const struct {
    size_t bytes;
    double low, high;
} elements[] = {
    [WEFT_FLOAT32] = {4, -INFINITY, INFINITY}, [WEFT_FLOAT64] = {8, -INFINITY, INFINITY},
    [WEFT_INT8] = {1, INT8_MIN, INT8_MAX},     [WEFT_UINT8] = {1, 0, UINT8_MAX},
    [WEFT_INT16] = {2, INT16_MIN, INT16_MAX},  [WEFT_UINT16] = {2, 0, UINT16_MAX},
    [WEFT_INT32] = {4, INT32_MIN, INT32_MAX},  [WEFT_UINT32] = {4, 0, UINT32_MAX},
};

size_t weft_element_bytes(weft_element element) {
    return elements[element].bytes;
}

bool weft_element_is_integer(weft_element element) {
    return element != WEFT_FLOAT32 && element != WEFT_FLOAT64;
}

weft_range weft_element_range(weft_element element) {
    if (weft_element_is_integer(element))
        return weft_range_whole(elements[element].low, elements[element].high);
    weft_range range = weft_range_full();
    if (element == WEFT_FLOAT32)
        range.flags &= ~(unsigned)WEFT_MAY_NEED_F64;
    return range;
}

weft_range weft_array_range(const weft_interface *interface, uint32_t array) {
    const weft_param *bound = weft_bound_of(interface, array);
    if (!weft_is_whole_param(bound))
        return weft_element_range(interface->arrays[array].element);
    return weft_range_make(-bound->range.high, bound->range.high, WEFT_MAY_BE_NEGATIVE_ZERO);
}

double weft_element_at(const void *data, weft_element element, int64_t at) {
    switch (element) {
    case WEFT_FLOAT32: return ((const float *)data)[at];
    case WEFT_FLOAT64: return ((const double *)data)[at];
    case WEFT_INT8: return ((const int8_t *)data)[at];
    case WEFT_UINT8: return ((const uint8_t *)data)[at];
    case WEFT_INT16: return ((const int16_t *)data)[at];
    case WEFT_UINT16: return ((const uint16_t *)data)[at];
    case WEFT_INT32: return ((const int32_t *)data)[at];
    case WEFT_UINT32: break;
    }
    return ((const uint32_t *)data)[at];
}
