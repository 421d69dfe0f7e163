/* Transposes a list of records into a record of arrays.
 *
 *   [{x: 1, y: 2}, {x: 3, y: 4}, ...]   becomes   {x: [1, 3, ...], y: [2, 4, ...]} */
#include "runtime/memory/columns.h"

#include <string.h>

#include "ir/interface.h"
#include "runtime/memory/value_kinds.h"

/* A list of at most this length is compiled item by item, with its numbers compiled in. The JavaScript
 * package uses the same limit for its arguments. */
enum { MAX_UNROLLED_LENGTH = 16 };

static bool is_element(const weft_value *value) {
    return weft_is_scalar(value) || value->kind == WEFT_NULL || value->kind == WEFT_UNDEFINED;
}

/* Returns whether two values can be stored in the same columns, and would need at least one. */
static bool are_alike(const weft_value *a, const weft_value *b) {
    if (a->kind != WEFT_RECORD || b->kind != WEFT_RECORD || a->as.items.count != b->as.items.count)
        return is_element(a) && is_element(b);
    bool has_column = false;
    for (size_t i = 0; i < a->as.items.count; i++) {
        const weft_value *first = &a->as.items.values[i], *second = &b->as.items.values[i];
        bool is_opaque = first->kind == WEFT_OPAQUE && second->kind == WEFT_OPAQUE;
        if (strcmp(a->as.items.names[i], b->as.items.names[i]) != 0 ||
            !(is_opaque || are_alike(first, second)))
            return false;
        has_column |= !is_opaque;
    }
    return has_column;
}

bool weft_suits_columns(const weft_value *value) {
    if (value->kind != WEFT_LIST || value->as.items.count <= MAX_UNROLLED_LENGTH)
        return false;
    const weft_value *items = value->as.items.values;
    for (size_t i = 0; i < value->as.items.count; i++)
        if (items[i].kind != WEFT_RECORD || !are_alike(&items[0], &items[i]))
            return false;
    return true;
}

static double number_of(const weft_value *element) {
    return element->kind == WEFT_NUMBER    ? element->as.number
           : element->kind == WEFT_BOOLEAN ? element->as.boolean
           : element->kind == WEFT_NULL    ? 0
                                           : NAN;
}

/* Stores whole numbers as int32s and others as float64s, so that they keep the precision that params have. */
static weft_value make_column(weft_job *job, const weft_value *const *elements, size_t count) {
    double *numbers = WEFT_NEW_ARRAY(job, double, count);
    int32_t *integers = WEFT_NEW_ARRAY(job, int32_t, count);
    uint8_t *kinds = WEFT_NEW_ARRAY(job, uint8_t, count);
    bool are_integers = true, are_numbers = true, is_wide = false;
    for (size_t i = 0; i < count; i++) {
        double number = numbers[i] = number_of(elements[i]);
        integers[i] = fabs(number) <= INT32_MAX ? (int32_t)number : 0;
        kinds[i] = (uint8_t)elements[i]->kind;
        are_integers &= integers[i] == number && (number != 0 || !signbit(number));
        are_numbers &= kinds[i] == WEFT_NUMBER;
        is_wide |= weft_needs_float64(number);
    }
    weft_value items[] = {are_integers && !is_wide ? weft_array_1d(WEFT_INT32, integers, count)
                                                   : weft_array_1d(WEFT_FLOAT64, numbers, count),
                          weft_array_1d(WEFT_UINT8, kinds, count)};
    items[0].as.array.flags = is_wide ? 0 : WEFT_ARRAY_FITS_FLOAT32;
    return are_numbers ? items[0]
                       : (weft_value){WEFT_IRREGULAR, .as.items = {2, WEFT_COPY(job, &items[0], 2), NULL}};
}

static weft_value transpose(weft_job *job, const weft_value *const *items, size_t count) {
    weft_value first = *items[0];
    if (first.kind != WEFT_RECORD)
        return first.kind == WEFT_OPAQUE ? first : make_column(job, items, count);
    weft_value *columns = WEFT_NEW_ARRAY(job, weft_value, first.as.items.count);
    const weft_value **fields = WEFT_NEW_ARRAY(job, const weft_value *, count);
    for (size_t field = 0; field < first.as.items.count; field++) {
        for (size_t i = 0; i < count; i++)
            fields[i] = &items[i]->as.items.values[field];
        columns[field] = transpose(job, fields, count);
    }
    first.as.items.values = columns;
    return first;
}

static void transpose_list(weft_job *job, void *context) {
    weft_value *list = context;
    const weft_value **items = WEFT_NEW_ARRAY(job, const weft_value *, list->as.items.count);
    for (size_t i = 0; i < list->as.items.count; i++)
        items[i] = &list->as.items.values[i];
    weft_value record = transpose(job, items, list->as.items.count);
    *list = (weft_value){WEFT_COLUMNS, .as.items = {1, WEFT_COPY(job, &record, 1), NULL}};
}

weft_status weft_make_columns(weft_job *job, weft_value *list) {
    return weft_job_run(job, transpose_list, list);
}
