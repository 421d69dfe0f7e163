#include "runtime/constants.h"

#include <string.h>

#include "base/memory.h"

static bool has_items(const weft_value *value) {
    return value->kind == WEFT_RECORD || value->kind == WEFT_LIST;
}

static void release_value(const weft_value *value) {
    if (value->kind == WEFT_BUFFER)
        weft_buffer_release(value->as.buffer);
    if (!has_items(value))
        return;
    for (size_t i = 0; i < value->as.items.count; i++) {
        release_value(&value->as.items.values[i]);
        weft_free((void *)value->as.items.names[i]);
    }
    weft_free((void *)value->as.items.values);
    weft_free((void *)value->as.items.names);
}

/* Gives `record` fresh arrays with room for `capacity` items, holding those that it has. */
static bool make_room(weft_value *record, size_t capacity) {
    weft_value *values = weft_allocate(capacity * sizeof *values);
    const char **names = (const char **)weft_allocate(capacity * sizeof *names);
    if (!values || !names) {
        weft_free(values);
        weft_free((void *)names);
        return false;
    }
    for (size_t i = 0; i < record->as.items.count; i++) {
        values[i] = record->as.items.values[i];
        names[i] = record->as.items.names[i];
    }
    weft_free((void *)record->as.items.values);
    weft_free((void *)record->as.items.names);
    record->as.items.values = values;
    record->as.items.names = names;
    return true;
}

static bool copy_value(weft_value *copy, const weft_value *value);

/* Adds a copy of `value` where there is room for it. `name` may be NULL. */
static bool append(weft_value *record, const char *name, const weft_value *value) {
    size_t at = record->as.items.count;
    char *own_name = name ? weft_duplicate(name) : NULL;
    if ((name && !own_name) || !copy_value((weft_value *)&record->as.items.values[at], value)) {
        weft_free(own_name);
        return false;
    }
    ((const char **)record->as.items.names)[at] = own_name;
    record->as.items.count++;
    return true;
}

static bool copy_value(weft_value *copy, const weft_value *value) {
    if (!has_items(value)) {
        *copy = value->kind == WEFT_BUFFER ? weft_buffer_value(weft_buffer_retain(value->as.buffer)) : *value;
        return true;
    }
    *copy = (weft_value){value->kind, .as.items = {0}};
    bool is_copied = make_room(copy, value->as.items.count);
    for (size_t i = 0; is_copied && i < value->as.items.count; i++)
        is_copied = append(copy, value->kind == WEFT_RECORD ? value->as.items.names[i] : NULL,
                           &value->as.items.values[i]);
    if (!is_copied)
        release_value(copy);
    return is_copied;
}

weft_status weft_set_constant(weft_value *constants, const char *name, const weft_value *value,
                              weft_error *error) {
    size_t count = constants->as.items.count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(constants->as.items.names[i], name) != 0)
            continue;
        weft_value copy;
        if (!copy_value(&copy, value))
            return weft_fail_memory(error);
        release_value(&constants->as.items.values[i]);
        ((weft_value *)constants->as.items.values)[i] = copy;
        return WEFT_OK;
    }
    bool is_full = (count & (count - 1)) == 0; /* the capacity is the next power of two */
    if ((is_full && !make_room(constants, count ? 2 * count : 1)) || !append(constants, name, value))
        return weft_fail_memory(error);
    return WEFT_OK;
}

void weft_clear_constants(weft_value *constants) {
    release_value(constants);
    *constants = (weft_value){WEFT_RECORD, .as.items = {0}};
}
