/* Makes, validates, copies and frees trees of weft_value. */
#include "runtime/memory/values.h"

#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "ir/array.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/columns.h"

weft_value weft_array_nd(weft_element element, const void *data, int rank, const size_t *sizes,
                         weft_array_parts *parts) {
    enum { ELEMENTS, KINDS, FIRST_SIZE };
    bool is_valid = rank >= 1 && rank <= WEFT_MAX_RANK && sizes && (parts || rank <= WEFT_AXIS_COUNT);
    weft_value elements = weft_array_1d(element, data, 0);
    weft_array *array = &elements.as.array;
    array->rank = !is_valid ? 0 : rank < WEFT_AXIS_COUNT ? rank : WEFT_AXIS_COUNT;
    for (int axis = 0; axis < array->rank; axis++)
        array->size[axis] = sizes[axis];
    if (!is_valid || rank <= WEFT_AXIS_COUNT)
        return elements;
    for (int axis = WEFT_AXIS_COUNT; axis < rank; axis++)
        if (__builtin_mul_overflow(array->size[2], sizes[axis], &array->size[2]))
            array->size[2] = SIZE_MAX;
    parts->items[ELEMENTS] = elements;
    parts->items[KINDS] = weft_number(0);
    for (int i = FIRST_SIZE; i < rank; i++)
        parts->items[i] = weft_number((double)sizes[rank - 1 - (i - FIRST_SIZE)]);
    return (weft_value){WEFT_IRREGULAR, .as.items = {(size_t)rank, parts->items, NULL}};
}

static bool is_placeholder(const weft_value *value) {
    return value->kind == WEFT_PLAN_INPUT || value->kind == WEFT_PLAN_RESULT;
}

static weft_status check_nested(const weft_value *value, const char *subject, int depth, weft_error *error) {
    if (value->kind == WEFT_ARRAY) {
        weft_array array = value->as.array;
        WEFT_TRY(weft_complete_array(&array, subject, error));
        return weft_check_array_data(&array, subject, error);
    }
    if (is_placeholder(value))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "%s stands for a value in a plan, which only a whole argument of a step can",
                         subject);
    if ((unsigned)value->kind > WEFT_COLUMNS)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has the kind %d, which is no weft_kind", subject,
                         value->kind);
    if (value->kind == WEFT_BUFFER && !value->as.buffer)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s is a NULL buffer", subject);
    if (!weft_has_items(value))
        return WEFT_OK;
    if (depth == WEFT_MAX_VALUE_DEPTH || value->as.items.count > WEFT_MAX_LOCAL_ELEMENTS)
        return weft_fail(error, WEFT_ERROR_LIMIT, "%s is nested more than %d deep, or has more than %d items",
                         subject, WEFT_MAX_VALUE_DEPTH, WEFT_MAX_LOCAL_ELEMENTS);
    for (size_t i = 0; i < value->as.items.count; i++) {
        if (!value->as.items.values ||
            (value->kind == WEFT_RECORD && (!value->as.items.names || !value->as.items.names[i])))
            return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s has NULL for its items or for a name", subject);
        WEFT_TRY(check_nested(&value->as.items.values[i], subject, depth + 1, error));
    }
    return WEFT_OK;
}

weft_status weft_check_value(const weft_value *value, const char *subject, weft_error *error) {
    return check_nested(value, subject, 0, error);
}

/* Formats an argument's name only once its check has failed, because formatting is slow. */
weft_status weft_check_arguments(const weft_value *arguments, bool is_step, weft_error *error) {
    if (arguments->as.items.count > WEFT_MAX_LOCAL_ELEMENTS ||
        (arguments->as.items.count && !arguments->as.items.values))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The arguments are NULL, or there are too many");
    for (size_t i = 0; i < arguments->as.items.count; i++) {
        const weft_value *argument = &arguments->as.items.values[i];
        bool is_plainly_good =
            argument->kind == WEFT_NUMBER || (argument->kind == WEFT_BUFFER && argument->as.buffer);
        if (is_plainly_good || (is_step && is_placeholder(argument)) ||
            weft_check_value(argument, "", NULL) == WEFT_OK)
            continue;
        char subject[32];
        (void)snprintf(subject, sizeof subject, "Argument %zu", i + 1);
        return weft_check_value(argument, subject, error);
    }
    return WEFT_OK;
}

void weft_release_value(const weft_value *copy) {
    if (copy->kind == WEFT_BUFFER)
        weft_buffer_release(copy->as.buffer);
    if (!weft_has_items(copy))
        return;
    for (size_t i = 0; i < copy->as.items.count; i++) {
        weft_release_value(&copy->as.items.values[i]);
        weft_free((void *)copy->as.items.names[i]);
    }
    weft_free((void *)copy->as.items.values);
    weft_free((void *)copy->as.items.names);
}

/* Moves the items of `record` to new arrays with room for `capacity` of them. */
static weft_status make_room(weft_value *record, size_t capacity, weft_error *error) {
    weft_value *values = weft_allocate(capacity * sizeof *values);
    const char **names = (const char **)weft_allocate(capacity * sizeof *names);
    if (!values || !names) {
        weft_free(values);
        weft_free((void *)names);
        return weft_fail_memory(error);
    }
    for (size_t i = 0; i < record->as.items.count; i++) {
        values[i] = record->as.items.values[i];
        names[i] = record->as.items.names[i];
    }
    weft_free((void *)record->as.items.values);
    weft_free((void *)record->as.items.names);
    record->as.items.values = values;
    record->as.items.names = names;
    return WEFT_OK;
}

/* Appends a copy of `value` to a record that has room for it. `name` may be NULL. */
static weft_status append(weft_value *record, const char *name, const weft_value *value, weft_copying copying,
                          weft_error *error) {
    size_t at = record->as.items.count;
    char *own_name = name ? weft_duplicate(name) : NULL;
    weft_status status = name && !own_name ? weft_fail_memory(error)
                                           : weft_copy_value((weft_value *)&record->as.items.values[at],
                                                             value, copying, error);
    if (status != WEFT_OK) {
        weft_free(own_name);
        return status;
    }
    ((const char **)record->as.items.names)[at] = own_name;
    record->as.items.count++;
    return WEFT_OK;
}

static weft_status copy_items(weft_value *copy, const weft_value *value, weft_copying copying,
                              weft_error *error) {
    weft_value made = {value->kind, .as.items = {0}};
    weft_status status = make_room(&made, value->as.items.count, error);
    for (size_t i = 0; status == WEFT_OK && i < value->as.items.count; i++)
        status = append(&made, value->kind == WEFT_RECORD ? value->as.items.names[i] : NULL,
                        &value->as.items.values[i], copying, error);
    if (status == WEFT_OK)
        *copy = made;
    else
        weft_release_value(&made);
    return status;
}

static weft_status copy_as_columns(weft_value *copy, weft_value list, weft_error *error) {
    weft_job job = {.error = error};
    weft_status status = weft_make_columns(&job, &list);
    if (status == WEFT_OK)
        status = copy_items(copy, &list, WEFT_COPY_ARRAYS, error);
    weft_job_release(&job);
    return status;
}

weft_status weft_copy_value(weft_value *copy, const weft_value *value, weft_copying copying,
                            weft_error *error) {
    *copy = weft_number(0);
    if (copying == WEFT_BORROW_ARRAYS && weft_suits_columns(value))
        return copy_as_columns(copy, *value, error);
    if (weft_has_items(value))
        return copy_items(copy, value, copying, error);
    if (value->kind == WEFT_ARRAY && copying == WEFT_COPY_ARRAYS) {
        weft_array array = value->as.array;
        weft_buffer *frozen = NULL;
        weft_fill_in_array(&array);
        WEFT_TRY(weft_buffer_copy_of(&array, &frozen, error));
        *copy = weft_buffer_value(frozen);
        return WEFT_OK;
    }
    *copy = value->kind == WEFT_BUFFER ? weft_buffer_value(weft_buffer_retain(value->as.buffer)) : *value;
    return WEFT_OK;
}

weft_status weft_set_field(weft_value *record, const char *name, const weft_value *value, weft_error *error) {
    size_t count = record->as.items.count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(record->as.items.names[i], name) != 0)
            continue;
        weft_value copy;
        WEFT_TRY(weft_copy_value(&copy, value, WEFT_BORROW_ARRAYS, error));
        weft_release_value(&record->as.items.values[i]);
        ((weft_value *)record->as.items.values)[i] = copy;
        return WEFT_OK;
    }
    if ((count & (count - 1)) == 0) /* The capacity is the next power of two, so the record is full. */
        WEFT_TRY(make_room(record, count ? 2 * count : 1, error));
    return append(record, name, value, WEFT_BORROW_ARRAYS, error);
}

bool weft_borrows_arrays(const weft_value *value) {
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++)
        if (weft_borrows_arrays(&value->as.items.values[i]))
            return true;
    return value->kind == WEFT_ARRAY;
}
