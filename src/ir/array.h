/* Checks, measures and copies the arrays that a kernel reads and writes, as a weft_array describes them. */
#ifndef WEFT_IR_ARRAY_H
#define WEFT_IR_ARRAY_H

#include "base/error.h"
#include "ir/interface.h"

/* Completes `array` by filling in the sizes, strides and components that it leaves to their defaults, or
 * reports what is wrong with it. An axis that it lacks gets the size 1 and the stride 0. Its data is not
 * read. */
weft_status weft_complete_array(weft_array *array, const char *subject, weft_error *error);

/* Completes an array with no checks, so it must be one that has passed them. */
static inline void weft_fill_in_array(weft_array *array) {
    array->components = array->components ? array->components : 1;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        array->size[axis] = axis < array->rank ? array->size[axis] : 1;
    size_t row = array->size[0] * (size_t)array->components;
    array->row_stride = array->rank < 2 ? 0 : array->row_stride ? array->row_stride : row;
    size_t plane = array->size[1] * array->row_stride;
    array->plane_stride = array->rank < 3 ? 0 : array->plane_stride ? array->plane_stride : plane;
}

/* The functions from here on take completed arrays. */
static inline bool weft_is_empty(const weft_array *array) {
    return !array->size[0] || !array->size[1] || !array->size[2];
}

weft_status weft_check_array_data(const weft_array *array, const char *subject, weft_error *error);

/* Returns the distance from the start of the first element to the end of the last. */
size_t weft_array_extent_bytes(const weft_array *array);

/* Returns how many separate blocks of memory hold the array: one for each row if it is WEFT_ARRAY_OF_ROWS,
 * and otherwise one. */
static inline size_t weft_block_count(const weft_array *array) {
    return array->flags & WEFT_ARRAY_OF_ROWS && !weft_is_empty(array) ? array->size[1] * array->size[2] : 1;
}

/* Returns one of those blocks, as an array. */
weft_array weft_block_of(const weft_array *array, size_t index);

/* Returns an array of the same shape that has no gaps, and no data. */
weft_array weft_dense_layout(const weft_array *array);
bool weft_is_dense(const weft_array *array);
void weft_copy_densely(void *to, const weft_array *from);

/* Returns whether the array makes a call with automatic precision compute in float64. */
static inline bool weft_is_wide_array(const weft_array *array) {
    return array->element == WEFT_FLOAT64 && !(array->flags & WEFT_ARRAY_FITS_FLOAT32);
}

/* Returns the array's form, which is those of its flags that say how it is stored. Compiled code depends on
 * them. */
static inline uint8_t weft_form_of(const weft_array *array) {
    return array->flags & (WEFT_ARRAY_IMAGE | WEFT_ARRAY_PACKINGS | WEFT_ARRAY_CLAMPED | WEFT_ARRAY_OF_ROWS);
}

/* Returns whether the arrays have the same element type, rank, sizes and form. */
bool weft_have_same_grid(const weft_array *a, const weft_array *b);

/* `a` is one block. */
bool weft_arrays_overlap(const weft_array *a, const weft_array *b);

#endif
