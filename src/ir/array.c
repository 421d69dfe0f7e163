/* Implements the public constructors of weft_value, and the checks and copies of ir/array.h. */
#include "ir/array.h"

#include <string.h>

#include "base/limits.h"
#include "ir/interface.h"

weft_value weft_number(double number) {
    return (weft_value){WEFT_NUMBER, .as.number = number};
}

weft_value weft_boolean(bool boolean) {
    return (weft_value){WEFT_BOOLEAN, .as.boolean = boolean};
}

static weft_value array_value(weft_element element, uintptr_t data, int rank, size_t width, size_t height,
                              size_t depth) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): as an integer, GCC does not take the data to be read here */
    weft_array array = {.data = (void *)data, .element = element, .rank = rank};
    memcpy(array.size, (size_t[]){width, height, depth}, sizeof array.size);
    return (weft_value){WEFT_ARRAY, .as.array = array};
}

weft_value weft_array_1d(weft_element element, const void *data, size_t width) {
    return array_value(element, (uintptr_t)data, 1, width, 1, 1);
}

weft_value weft_array_2d(weft_element element, const void *data, size_t width, size_t height) {
    return array_value(element, (uintptr_t)data, 2, width, height, 1);
}

weft_value weft_array_3d(weft_element element, const void *data, size_t width, size_t height, size_t depth) {
    return array_value(element, (uintptr_t)data, 3, width, height, depth);
}

weft_value weft_image(const void *rgba, size_t width, size_t height) {
    weft_value image = array_value(WEFT_UINT8, (uintptr_t)rgba, 2, width, height, 1);
    image.as.array.components = WEFT_MAX_VECTOR;
    image.as.array.flags = WEFT_ARRAY_IMAGE;
    return image;
}

weft_value weft_buffer_value(weft_buffer *buffer) {
    return (weft_value){WEFT_BUFFER, .as.buffer = buffer};
}

static weft_status check_form(const weft_array *array, const char *subject, weft_error *error) {
    if ((unsigned)array->element > WEFT_UINT32)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has the element type %d, which is no weft_element",
                         subject, array->element);
    if (array->components < 1 || array->components > WEFT_MAX_COMPONENTS)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has %d components; a cell has 1 to %d", subject,
                         array->components, WEFT_MAX_COMPONENTS);
    if (array->flags & WEFT_ARRAY_CLAMPED && array->element != WEFT_UINT8)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s is clamped, so its elements must be WEFT_UINT8",
                         subject);
    if (array->rank < (array->components > 1 ? 0 : 1) || array->rank > WEFT_AXIS_COUNT)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has rank %d; an array has 1 to 3 dimensions",
                         subject, array->rank);
    if (array->flags & WEFT_ARRAY_IMAGE &&
        (array->element != WEFT_UINT8 || array->components != WEFT_MAX_VECTOR || array->rank < 2))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s is an image, so it must have rows of 4 bytes a cell",
                         subject);
    return WEFT_OK;
}

/* Returns the array's extent in elements. No size or stride is more than WEFT_MAX_ELEMENTS, so this cannot
 * overflow. */
static uint64_t extent(const weft_array *array) {
    if (weft_is_empty(array))
        return 0;
    return (uint64_t)(array->size[2] - 1) * array->plane_stride +
           (uint64_t)(array->size[1] - 1) * array->row_stride +
           (uint64_t)array->size[0] * (uint64_t)array->components;
}

weft_status weft_complete_array(weft_array *array, const char *subject, weft_error *error) {
    weft_fill_in_array(array);
    WEFT_TRY(check_form(array, subject, error));
    const size_t *size = array->size;
    bool is_too_large =
        size[0] > WEFT_MAX_ELEMENTS || size[1] > WEFT_MAX_ELEMENTS || size[2] > WEFT_MAX_ELEMENTS;
    size_t row = size[0] * (size_t)array->components;
    size_t plane = size[1] * array->row_stride;
    if (is_too_large || array->row_stride > WEFT_MAX_ELEMENTS || array->plane_stride > WEFT_MAX_ELEMENTS ||
        extent(array) > WEFT_MAX_ELEMENTS)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "%s is too large at %zu x %zu x %zu; the limit is %d elements", subject, size[0],
                         size[1], size[2], WEFT_MAX_ELEMENTS);
    if (extent(array) * weft_element_bytes(array->element) >
        PTRDIFF_MAX) /* This happens only where addresses have 32 bits. */
        return weft_fail(error, WEFT_ERROR_LIMIT, "%s is too large at %zu x %zu x %zu; the limit is 2 GiB",
                         subject, size[0], size[1], size[2]);
    if (!weft_is_empty(array) && ((array->rank > 1 && array->row_stride < row) ||
                                  (array->rank > 2 && array->plane_stride < plane - array->row_stride + row)))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "%s has a stride that is shorter than the row or plane it steps over", subject);
    if (array->flags & WEFT_ARRAY_OF_ROWS &&
        (array->rank < 2 || array->row_stride != row || (array->rank > 2 && array->plane_stride != plane)))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "%s is a list of rows, so it must have 2 or 3 dimensions and no strides", subject);
    return WEFT_OK;
}

weft_status weft_check_array_data(const weft_array *array, const char *subject, weft_error *error) {
    if (!array->data && !weft_is_empty(array))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has NULL for its data", subject);
    if (array->flags & WEFT_ARRAY_OF_ROWS) {
        for (size_t i = 0; i < weft_block_count(array); i++) {
            weft_array row = weft_block_of(array, i);
            WEFT_TRY(weft_check_array_data(&row, subject, error));
        }
        return WEFT_OK;
    }
    if ((uintptr_t)array->data & (weft_element_bytes(array->element) - 1))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has data that is not aligned for its element type",
                         subject);
    return WEFT_OK;
}

size_t weft_array_extent_bytes(const weft_array *array) {
    return (size_t)extent(array) * weft_element_bytes(array->element);
}

weft_array weft_block_of(const weft_array *array, size_t index) {
    if (!(array->flags & WEFT_ARRAY_OF_ROWS))
        return *array;
    bool is_empty = weft_is_empty(array);
    return (weft_array){.data = is_empty ? NULL : ((void *const *)array->data)[index],
                        .element = array->element,
                        .rank = 1,
                        .size = {is_empty ? 0 : array->size[0], 1, 1},
                        .components = array->components};
}

weft_array weft_dense_layout(const weft_array *array) {
    weft_array dense = *array;
    dense.flags &= ~(unsigned)WEFT_ARRAY_OF_ROWS;
    dense.data = NULL;
    dense.row_stride = array->rank < 2 ? 0 : array->size[0] * (size_t)array->components;
    dense.plane_stride = array->rank < 3 ? 0 : array->size[1] * dense.row_stride;
    return dense;
}

bool weft_is_dense(const weft_array *array) {
    weft_array dense = weft_dense_layout(array);
    return extent(&dense) == extent(array) && !(array->flags & WEFT_ARRAY_OF_ROWS);
}

static const void *row_of(const weft_array *array, size_t y, size_t z) {
    if (array->flags & WEFT_ARRAY_OF_ROWS)
        return ((void *const *)array->data)[z * array->size[1] + y];
    size_t offset = z * array->plane_stride + y * array->row_stride;
    return (const char *)array->data + offset * weft_element_bytes(array->element);
}

void weft_copy_densely(void *to, const weft_array *from) {
    size_t row_bytes = from->size[0] * (size_t)from->components * weft_element_bytes(from->element);
    if (!weft_is_empty(from) && weft_is_dense(from)) {
        memcpy(to, from->data, weft_array_extent_bytes(from));
        return;
    }
    char *next = to;
    for (size_t z = 0; row_bytes && z < from->size[2]; z++)
        for (size_t y = 0; y < from->size[1]; y++, next += row_bytes)
            memcpy(next, row_of(from, y, z), row_bytes);
}

bool weft_have_same_grid(const weft_array *a, const weft_array *b) {
    return a->element == b->element && a->rank == b->rank && memcmp(a->size, b->size, sizeof a->size) == 0 &&
           weft_form_of(a) == weft_form_of(b);
}

bool weft_arrays_overlap(const weft_array *a, const weft_array *b) {
    if (b->flags & WEFT_ARRAY_OF_ROWS) {
        for (size_t i = 0; i < weft_block_count(b); i++) {
            weft_array row = weft_block_of(b, i);
            if (weft_arrays_overlap(a, &row))
                return true;
        }
        return false;
    }
    const weft_array *low = (uintptr_t)a->data < (uintptr_t)b->data ? a : b;
    const weft_array *high = low == a ? b : a;
    return (uintptr_t)high->data - (uintptr_t)low->data < weft_array_extent_bytes(low) &&
           !weft_is_empty(high);
}
