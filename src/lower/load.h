/* Reads from one array argument or constant, whichever way it is stored. */
#ifndef WEFT_LOWER_LOAD_H
#define WEFT_LOWER_LOAD_H

#include "lower/lower.h"
#include "lower/object.h"

/* An array as the kernel sees it. A WEFT_IRREGULAR is several of the interface's arrays. */
typedef struct weft_input_array {
    weft_array_info *elements; /* NULL for an array of the interface that only serves another */
    uint32_t rank;
    weft_array_info *kinds; /* NULL if all elements have `tag` */
    int32_t tag;
    weft_array_info *starts[WEFT_AXIS_COUNT - 1]; /* outermost first; NULL unless it is ragged */
    bool is_field;          /* it is a column of a list of records, so its flat order means nothing */
    bool is_used_as_number; /* a row of it is, so far */
    bool is_measured; /* the kernel has read its `length`, so far, and so knows its rows from its elements */
} weft_input_array;

typedef struct weft_access {
    weft_inst
        *indices[WEFT_AXIS_COUNT]; /* f64s, outermost first. There may be more than the array has axes */
    uint32_t count;
    uint32_t component, read;
    weft_inst *guard; /* unless it holds, nothing is read */
} weft_access;

/* Describes a WEFT_ARRAY or a WEFT_IRREGULAR, or fails if it is malformed. */
weft_input_array *weft_describe_array(weft_lowerer *l, const weft_input *input);

weft_inst *weft_element_count(weft_lowerer *l, const weft_input_array *array);

typedef weft_js weft_array_reader(weft_lowerer *l, const weft_input_array *array, weft_access at);

/* These take fewer indices than there are axes, and give the length of that list, or whether it exists. */
weft_array_reader weft_load_length, weft_load_existence;

/* These give one component of an element. The second takes too few indices, of which the first runs on
 * through the axes before it. The third takes one index, and is flat only if the grid is as long as the
 * array. */
weft_array_reader weft_load_element, weft_load_flat, weft_load_along_grid;

#endif
