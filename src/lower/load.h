/* Builds the accesses to one array argument or constant, whichever way it is stored. */
#ifndef WEFT_LOWER_LOAD_H
#define WEFT_LOWER_LOAD_H

#include "lower/lower.h"
#include "lower/object.h"

/* An array as the kernel sees it. A WEFT_IRREGULAR is several of the interface's arrays. */
typedef struct weft_input_array {
    /* its elements, or NULL for an array of the interface that only serves another */
    weft_array_info *elements;
    uint32_t rank;
    weft_array_info *kinds; /* each element's kind, or NULL if all elements have `tag` */
    int32_t tag;
    /* the tables of row starts, outermost first; NULL unless it is ragged */
    weft_array_info *starts[WEFT_AXIS_COUNT - 1];
    /* the params that size the axes which z runs through, outermost first; NULL unless it has more than 3 */
    const weft_input *outer_sizes;
    bool is_field;          /* whether it is a column of a list of records, whose flat order means nothing */
    bool is_argument;       /* whether it is among the arguments, and not the constants */
    uint32_t write_count;   /* the writes to it that have been lowered so far */
    bool is_used_as_number; /* whether a row of it has been used as a number so far */
    /* whether the kernel has read its `length` so far, and so knows its rows from its elements */
    bool is_measured;
} weft_input_array;

typedef struct weft_access {
    weft_inst
        /* the f64 indices, outermost first. There may be more than the array has axes */
        *indices[WEFT_MAX_RANK];
    uint32_t count;
    uint32_t component, read;
    weft_inst *guard; /* the condition without which nothing is read */
} weft_access;

/* One component of one element of an array, as a place to write to. */
typedef struct weft_location {
    weft_input_array *array;
    weft_inst *guard;          /* whether it exists, and is the place that is meant */
    weft_inst *element, *kind; /* the ELEMENTs of its number and, if the array has them, of its kind */
} weft_location;
typedef WEFT_VECTOR(weft_location) weft_locations;

/* Describes a WEFT_ARRAY or a WEFT_IRREGULAR, or fails if it is malformed. */
weft_input_array *weft_describe_array(weft_lowerer *l, const weft_input *input);

weft_inst *weft_element_count(weft_lowerer *l, const weft_input_array *array);

typedef weft_js weft_array_reader(weft_lowerer *l, const weft_input_array *array, weft_access at);

/* These take fewer indices than there are axes. They return the length of that list, and whether it
 * exists. */
weft_array_reader weft_load_length, weft_load_existence;

/* These return one component of an element. weft_load_flat takes too few indices, of which the first runs on
 * through the axes before it. weft_load_along_grid takes one index, which is flat only if the grid is as long
 * as the array. */
weft_array_reader weft_load_element, weft_load_flat, weft_load_along_grid;

/* Takes an index for each axis. */
weft_location weft_locate(weft_lowerer *l, weft_input_array *array, weft_access at);
weft_js weft_fetch(weft_lowerer *l, weft_location place);

/* Builds a FETCH, a STORE or an UPDATE of an ELEMENT, with the other operands that it takes. */
weft_inst *weft_build_access(weft_lowerer *l, weft_op op, weft_type type, weft_update update,
                             weft_inst *const *operands);

/* Returns the number that stands for a tag in an array of kinds, as an i32. */
weft_inst *weft_kind_of_tag(weft_lowerer *l, weft_inst *tag);

#endif
