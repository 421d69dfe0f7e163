#include "frame.h"

#include <limits.h>
#include <string.h>

/* Keeps recursion on the stack. The engine's own limit is lower, and has the better message. */
enum { MAX_DEPTH = 64 };

static const struct {
    weft_element element;
    size_t bytes;
} element_types[] = {
    [napi_int8_array] = {WEFT_INT8, 1},           [napi_uint8_array] = {WEFT_UINT8, 1},
    [napi_uint8_clamped_array] = {WEFT_UINT8, 1}, [napi_int16_array] = {WEFT_INT16, 2},
    [napi_uint16_array] = {WEFT_UINT16, 2},       [napi_int32_array] = {WEFT_INT32, 4},
    [napi_uint32_array] = {WEFT_UINT32, 4},       [napi_float32_array] = {WEFT_FLOAT32, 4},
    [napi_float64_array] = {WEFT_FLOAT64, 8},
};

typedef struct view {
    napi_typedarray_type type;
    size_t length; /* 0 once the buffer is detached, or has shrunk past the view */
    void *data;
} view;

static bool well_formed(const weft_addon_frame *frame, bool condition) {
    return weft_addon_require(frame->env, condition, "the frame is malformed");
}

static bool inspect(napi_env env, napi_value typed_array, view *found) {
    /* Node leaves the type unset for kinds of array that are newer than it. */
    found->type = napi_bigint64_array;
    napi_status status =
        napi_get_typedarray_info(env, typed_array, &found->type, &found->length, &found->data, NULL, NULL);
    return weft_addon_require(env, status == napi_ok && found->type <= napi_float64_array,
                              "the value is not a typed array of numbers");
}

bool weft_addon_frame_open(weft_addon_frame *frame, napi_value fields, napi_value objects) {
    napi_env env = frame->env;
    uint32_t count;
    if (!weft_addon_napi_ok(env, napi_get_array_length(env, objects, &count)))
        return false;
    napi_value *items = (napi_value *)weft_addon_pool_allocate(env, frame->pool, count * sizeof(napi_value));
    if (!items)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!weft_addon_napi_ok(env, napi_get_element(env, objects, i, &items[i])))
            return false;

    view numbers;
    if (!inspect(env, fields, &numbers) || !well_formed(frame, numbers.type == napi_float64_array))
        return false;
    frame->fields = numbers.data;
    frame->field_count = numbers.length;
    frame->objects = items;
    frame->object_count = count;
    return true;
}

static bool next_number(weft_addon_frame *frame, double *number) {
    if (!well_formed(frame, frame->field_count > 0))
        return false;
    frame->field_count--;
    *number = *frame->fields++;
    return true;
}

static bool next_size(weft_addon_frame *frame, size_t most, size_t *size) {
    double number;
    if (!next_number(frame, &number) || !well_formed(frame, number >= 0 && number <= (double)most))
        return false;
    *size = (size_t)number;
    return true;
}

static napi_value next_object(weft_addon_frame *frame) {
    if (!well_formed(frame, frame->object_count > 0))
        return NULL;
    frame->object_count--;
    return *frame->objects++;
}

bool weft_addon_frame_shape(weft_addon_frame *frame, weft_array *array) {
    size_t rank;
    if (!next_size(frame, 3, &rank))
        return false;
    *array = (weft_array){.rank = (int)rank};
    return next_size(frame, UINT32_MAX, &array->size[0]) && next_size(frame, UINT32_MAX, &array->size[1]) &&
           next_size(frame, UINT32_MAX, &array->size[2]);
}

/* How many elements lie from an array's first to its last. In double, which cannot overflow here and is
 * exact for any length that a typed array can have. */
static double extent(const weft_array *array) {
    double width = array->rank >= 1 ? (double)array->size[0] : 1;
    double height = array->rank >= 2 ? (double)array->size[1] : 1;
    double depth = array->rank >= 3 ? (double)array->size[2] : 1;
    if (width == 0 || height == 0 || depth == 0)
        return 0;
    double row = width * (array->components ? array->components : 1);
    double row_stride = array->row_stride ? (double)array->row_stride : row;
    double plane_stride = array->plane_stride ? (double)array->plane_stride : height * row_stride;
    return (depth - 1) * plane_stride + (height - 1) * row_stride + row;
}

bool weft_addon_frame_attach(weft_addon_frame *frame, napi_value typed_array, weft_array *array) {
    view found;
    double needed = extent(array);
    if (!inspect(frame->env, typed_array, &found) ||
        !weft_addon_require(frame->env, needed <= (double)found.length,
                            "an array is shorter than its shape; was its buffer detached or resized?"))
        return false;
    array->element = element_types[found.type].element;
    array->data = found.data;
    if (!frame->copy_arrays)
        return true;

    size_t bytes = (size_t)needed * element_types[found.type].bytes;
    array->data = weft_addon_pool_allocate(frame->env, frame->pool, bytes);
    if (array->data && bytes > 0)
        memcpy(array->data, found.data, bytes);
    return array->data != NULL;
}

static bool read_array(weft_addon_frame *frame, weft_array *array) {
    size_t components, flags;
    if (!weft_addon_frame_shape(frame, array) || !next_size(frame, UINT32_MAX, &array->row_stride) ||
        !next_size(frame, UINT32_MAX, &array->plane_stride) || !next_size(frame, 4, &components) ||
        !next_size(frame, UINT_MAX, &flags))
        return false;
    array->components = (int)components;
    array->flags = (unsigned)flags;
    napi_value typed_array = next_object(frame);
    return typed_array && weft_addon_frame_attach(frame, typed_array, array);
}

static const char *const *read_names(weft_addon_frame *frame, size_t count) {
    const char **names =
        (const char **)weft_addon_pool_allocate(frame->env, frame->pool, count * sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        napi_value name = next_object(frame);
        names[i] = name ? weft_addon_text(frame->env, frame->pool, name) : NULL;
        if (!names[i])
            return NULL;
    }
    return names;
}

static bool read_value(weft_addon_frame *frame, int depth, weft_value *value);

static bool read_items(weft_addon_frame *frame, int depth, weft_value *value) {
    size_t count;
    if (!well_formed(frame, depth < MAX_DEPTH) || !next_size(frame, frame->field_count, &count))
        return false;
    weft_value *values = weft_addon_pool_allocate(frame->env, frame->pool, count * sizeof *values);
    if (!values)
        return false;
    value->as.items.count = count;
    value->as.items.values = values;
    value->as.items.names = value->kind == WEFT_RECORD ? read_names(frame, count) : NULL;
    if (value->kind == WEFT_RECORD && !value->as.items.names)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_value(frame, depth + 1, &values[i]))
            return false;
    return true;
}

static bool read_value(weft_addon_frame *frame, int depth, weft_value *value) {
    size_t kind, truth;
    if (!next_size(frame, WEFT_LIST, &kind))
        return false;
    value->kind = (weft_kind)kind;
    switch (value->kind) {
    case WEFT_NUMBER: return next_number(frame, &value->as.number);
    case WEFT_BOOLEAN:
        if (!next_size(frame, 1, &truth))
            return false;
        value->as.boolean = truth;
        return true;
    case WEFT_ARRAY: return read_array(frame, &value->as.array);
    case WEFT_RECORD:
    case WEFT_LIST: return read_items(frame, depth, value);
    case WEFT_BUFFER: break;
    }
    return well_formed(frame, false);
}

bool weft_addon_frame_value(weft_addon_frame *frame, weft_kind kind, weft_value *value) {
    return read_value(frame, 0, value) && well_formed(frame, value->kind == kind);
}
