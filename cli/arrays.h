/* Arrays that have no gaps, with every size and the components filled in. */
#ifndef WEFT_CLI_ARRAYS_H
#define WEFT_CLI_ARRAYS_H

#include "weft.h"

enum { MAX_DIMENSIONS = 4 };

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

/* Gives an array of float64s the type that keeps them whole for a kernel, if they all fit one. */
void narrow_to_wholes(weft_array *array);

static inline weft_value value_of(weft_array array) {
    return (weft_value){WEFT_ARRAY, .as.array = array};
}

#endif
