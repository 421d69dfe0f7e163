/* Arrays that have no gaps, with every size and the components filled in. */
#ifndef WEFT_CLI_ARRAYS_H
#define WEFT_CLI_ARRAYS_H

#include <math.h>

#include "weft.h"

/* Float32 has every whole number up to the second. */
enum { MAX_DIMENSIONS = 4, EXACT_IN_FLOAT32 = 1 << 24 };

/* As NumPy and JSON nest them: the outermost first, and a cell's components last. */
typedef struct shape {
    int count;
    size_t sizes[MAX_DIMENSIONS];
} shape;

shape shape_of(const weft_array *array);

/* With no data. Fails, naming `path`, if a kernel cannot take so large an array. */
weft_array array_of_shape(shape nested, bool ends_with_components, weft_element element, const char *path);

size_t element_count(const weft_array *array);
size_t element_bytes(weft_element element);
double element_at(const weft_array *array, size_t index);

/* Gives an array of float64s the type that keeps them whole for a kernel, if they all fit one. Returns
 * whether they are all whole. */
bool narrow_to_wholes(weft_array *array);

/* Makes an array of float64s one of float32s, if that changes none of them. */
void narrow_to_float32(weft_array *array);

/* Whether float32 would change an element that is so large that it has no fraction there. */
bool has_rounded_wholes(const weft_array *array);

static inline bool fits_float32(double number) {
    return (float)number == number || isnan(number);
}

static inline weft_value value_of(weft_array array) {
    return (weft_value){WEFT_ARRAY, .as.array = array};
}

#endif
