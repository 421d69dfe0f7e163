/* Helpers for the command's arrays, which are dense and have all their sizes and components filled in. */
#ifndef WEFT_CLI_ARRAYS_H
#define WEFT_CLI_ARRAYS_H

#include <math.h>

#include "weft.h"

/* Float32 holds every whole number up to EXACT_IN_FLOAT32. */
enum { MAX_DIMENSIONS = 4, EXACT_IN_FLOAT32 = 1 << 24 };

/* A shape lists sizes as NumPy and JSON nest them: the outermost first, and a cell's components last. */
typedef struct shape {
    int count;
    size_t sizes[MAX_DIMENSIONS];
} shape;

shape shape_of(const weft_array *array);

/* Returns an array of this shape with no data. Fails, naming `path`, if a kernel cannot take such an
 * array. */
weft_array array_of_shape(shape nested, bool ends_with_components, weft_element element, const char *path);

size_t element_count(const weft_array *array);
size_t element_bytes(weft_element element);
double element_at(const weft_array *array, size_t index);

/* Converts an array of float64s to an integer type, if its elements are all whole and fit one. Returns
 * whether they are all whole. */
bool narrow_to_integers(weft_array *array);

/* Converts an array of float64s to float32, if that changes no element. */
void narrow_to_float32(weft_array *array);

/* Returns whether float32 would change an element whose magnitude is 2^24 or more. */
bool has_rounded_wholes(const weft_array *array);

static inline bool fits_float32(double number) {
    return (float)number == number || isnan(number);
}

static inline weft_value value_of(weft_array array) {
    return (weft_value){WEFT_ARRAY, .as.array = array};
}

#endif
