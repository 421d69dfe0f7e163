/* Implements the bulk conversions of ir/numbers.h, as plain loops that the C compiler vectorises. */
#include "ir/numbers.h"

#include <math.h>

#define LOAD(type)                                           \
    for (size_t i = 0; i < count; i++)                       \
        numbers[i] = ((const type *)array->data + first)[i]; \
    return

void weft_load_numbers(const weft_array *array, size_t first, size_t count, double *numbers) {
    switch (array->element) {
    case WEFT_FLOAT32: LOAD(float);
    case WEFT_FLOAT64: LOAD(double);
    case WEFT_INT8: LOAD(int8_t);
    case WEFT_UINT8: LOAD(uint8_t);
    case WEFT_INT16: LOAD(int16_t);
    case WEFT_UINT16: LOAD(uint16_t);
    case WEFT_INT32: LOAD(int32_t);
    case WEFT_UINT32: LOAD(uint32_t);
    }
}

static inline int64_t wrap(double number) {
    return fabs(number) < 0x1p63 ? (int64_t)number : isfinite(number) ? (int64_t)fmod(number, 0x1p32) : 0;
}

static inline double clamp(double number) {
    return number > 0 ? rint(number < UINT8_MAX ? number : UINT8_MAX) : 0;
}

#define STORE(type, convert)                                          \
    for (size_t i = 0; i < count; i++)                                \
        ((type *)array->data + first)[i] = (type)convert(numbers[i]); \
    return

void weft_store_numbers(const weft_array *array, size_t first, size_t count, const double *numbers) {
    if (array->flags & WEFT_ARRAY_CLAMPED) {
        STORE(uint8_t, clamp);
    }
    switch (array->element) {
    case WEFT_FLOAT32: STORE(float, );
    case WEFT_FLOAT64: STORE(double, );
    case WEFT_INT8:
    case WEFT_UINT8: STORE(uint8_t, wrap);
    case WEFT_INT16:
    case WEFT_UINT16: STORE(uint16_t, wrap);
    case WEFT_INT32:
    case WEFT_UINT32: STORE(uint32_t, wrap);
    }
}
