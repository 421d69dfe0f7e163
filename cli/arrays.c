/* Converts between arrays and nested shapes, reads elements of any type, and narrows element types. */
#include "arrays.h"

#include <stdlib.h>

#include "fail.h"

enum { MAX_COMPONENTS = 128 };

shape shape_of(const weft_array *array) {
    shape nested = {0};
    for (int axis = array->rank; axis-- > 0;)
        nested.sizes[nested.count++] = array->size[axis];
    if (array->components > 1)
        nested.sizes[nested.count++] = (size_t)array->components;
    return nested;
}

weft_array array_of_shape(shape nested, bool ends_with_components, weft_element element, const char *path) {
    weft_array array = {.element = element, .size = {1, 1, 1}, .components = 1};
    double count = 1;
    for (int i = 0; i < nested.count; i++)
        count *= fmax((double)nested.sizes[i], 1);
    if (count > INT32_MAX)
        fail("%s: It holds %.0f numbers, and the limit is %d", path, count, INT32_MAX);
    if (ends_with_components || nested.count == MAX_DIMENSIONS) {
        array.components = (int)nested.sizes[--nested.count];
        if (array.components < 2 || array.components > MAX_COMPONENTS)
            fail("%s: The last of 4 dimensions is a cell's values, so its size must be 2 to %d, and not %d",
                 path, MAX_COMPONENTS, array.components);
    }
    while (nested.count > 0)
        array.size[array.rank++] = nested.sizes[--nested.count];
    return array;
}

size_t element_count(const weft_array *array) {
    return array->size[0] * array->size[1] * array->size[2] * (size_t)array->components;
}

size_t element_bytes(weft_element element) {
    static const size_t in_order_of_elements[] = {4, 8, 1, 1, 2, 2, 4, 4};
    return in_order_of_elements[element];
}

double element_at(const weft_array *array, size_t index) {
    const union {
        float f32;
        double f64;
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
    } __attribute__((packed, may_alias)) *at =
        (const void *)((const char *)array->data + index * element_bytes(array->element));
    switch (array->element) {
    case WEFT_FLOAT32: return at->f32;
    case WEFT_FLOAT64: return at->f64;
    case WEFT_INT8: return at->i8;
    case WEFT_UINT8: return at->u8;
    case WEFT_INT16: return at->i16;
    case WEFT_UINT16: return at->u16;
    case WEFT_INT32: return at->i32;
    case WEFT_UINT32: break;
    }
    return at->u32;
}

bool narrow_to_integers(weft_array *array) {
    double *numbers = array->data, least = 0, most = 0;
    size_t count = element_count(array);
    bool has_fractions = false;
    for (size_t i = 0; i < count; i++) {
        has_fractions |= numbers[i] != trunc(numbers[i]) || (numbers[i] == 0 && signbit(numbers[i]));
        least = fmin(least, numbers[i]);
        most = fmax(most, numbers[i]);
    }
    if (has_fractions)
        return false;
    if (least < INT32_MIN || most > (least < 0 ? INT32_MAX : UINT32_MAX))
        return true;
    /* A narrow type lets the compiler see that products stay within 32 bits. */
    bool is_short = least >= INT16_MIN && most <= INT16_MAX;
    array->element = is_short ? WEFT_INT16 : most > INT32_MAX ? WEFT_UINT32 : WEFT_INT32;
    array->flags |= WEFT_ARRAY_PLAIN;
    array->data = allocate(count, element_bytes(array->element));
    for (size_t i = 0; i < count; i++) {
        if (is_short)
            ((int16_t *)array->data)[i] = (int16_t)numbers[i];
        else
            ((uint32_t *)array->data)[i] = (uint32_t)(int64_t)numbers[i];
    }
    free(numbers);
    return true;
}

void narrow_to_float32(weft_array *array) {
    if (array->element != WEFT_FLOAT64)
        return;
    const double *numbers = array->data;
    size_t count = element_count(array);
    for (size_t i = 0; i < count; i++)
        if (!fits_float32(numbers[i]))
            return;
    float *floats = allocate(count, sizeof *floats);
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)numbers[i];
    free(array->data);
    array->data = floats;
    array->element = WEFT_FLOAT32;
}

bool has_rounded_wholes(const weft_array *array) {
    for (size_t i = 0; i < element_count(array); i++) {
        double number = element_at(array, i);
        if (fabs(number) >= EXACT_IN_FLOAT32 && !fits_float32(number))
            return true;
    }
    return false;
}
