/* Decodes a frame's fields and objects into weft.h's values, and checks each size against its typed array. */
#include "frame.h"

#include <limits.h>
#include <stdalign.h>
#include <string.h>

/* This limit bounds the recursion. The engine's own limit is lower, and has the better message. */
enum { MAX_DEPTH = 64 };

/* This is weft.h's limit on the components of a cell. */
enum { MAX_COMPONENTS = 128 };

/* Finds the frame's fields. They come in an ArrayBuffer, which is much cheaper to inspect than a typed
 * array, whose class Node finds by trial. */
static bool open_fields(weft_addon_frame *frame, napi_value fields) {
    void *data = NULL;
    size_t bytes = 0;
    if (!weft_addon_well_formed(frame,
                                napi_get_arraybuffer_info(frame->env, fields, &data, &bytes) == napi_ok &&
                                    (uintptr_t)data % alignof(double) == 0))
        return false;
    frame->fields = data;
    frame->field_count = bytes / sizeof(double);
    return true;
}

/* Reads the frame's objects from an array. This is the last step that may run JavaScript. */
static bool open_objects(weft_addon_frame *frame, napi_value objects) {
    napi_env env = frame->env;
    uint32_t count;
    if (!weft_addon_napi_ok(env, napi_get_array_length(env, objects, &count)))
        return false;
    napi_value *items = (napi_value *)weft_addon_pool_allocate(&frame->pool, count * sizeof(napi_value));
    if (!items)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!weft_addon_napi_ok(env, napi_get_element(env, objects, i, &items[i])))
            return false;
    frame->objects = items;
    frame->object_count = count;
    return true;
}

napi_value weft_addon_with_frame(napi_env env, napi_callback_info call,
                                 napi_value (*work)(weft_addon_frame *frame)) {
    /* js/engine/node.js passes up to four objects as separate arguments, each of which costs a fraction of
     * what an element of an array does. */
    enum { MOST_SPREAD = 4, FIELDS = 0, OBJECTS = 1, COUNT = OBJECTS + MOST_SPREAD };
    napi_value arguments[COUNT];
    size_t count = COUNT;
    void *state = NULL;
    if (!weft_addon_napi_ok(env, napi_get_cb_info(env, call, &count, arguments, NULL, &state)))
        return NULL;
    weft_addon_frame frame;
    frame.env = env;
    frame.state = state;
    frame.objects = &arguments[OBJECTS];
    frame.object_count = count - OBJECTS;
    frame.copy_to = NULL;
    frame.assumes_copies = false;
    frame.writer = (weft_addon_writer){0};
    frame.buffer_bytes = 0;
    weft_addon_pool_open(&frame.pool, env);
    bool is_listed = false;
    bool ok = weft_addon_well_formed(&frame, count > FIELDS && count <= COUNT) &&
              (frame.object_count != 1 ||
               weft_addon_napi_ok(env, napi_is_array(env, arguments[OBJECTS], &is_listed))) &&
              (!is_listed || open_objects(&frame, arguments[OBJECTS])) &&
              open_fields(&frame, arguments[FIELDS]);
    napi_value answer = ok ? work(&frame) : NULL;
    weft_addon_pool_release(&frame.pool);
    return answer;
}

static napi_value next_object(weft_addon_frame *frame) {
    if (!weft_addon_well_formed(frame, frame->object_count > 0))
        return NULL;
    frame->object_count--;
    return *frame->objects++;
}

const char *weft_addon_frame_text(weft_addon_frame *frame) {
    napi_value string = next_object(frame);
    return string ? weft_addon_text(&frame->pool, string) : NULL;
}

bool weft_addon_frame_grid(weft_addon_frame *frame, weft_array *layout) {
    enum { RANK, X, Y, Z, COMPONENTS, FLAGS, ELEMENT, COUNT };
    const double *fields = frame->fields;
    if (!weft_addon_well_formed(frame, frame->field_count >= COUNT && weft_addon_is_count(fields[RANK], 3) &&
                                           weft_addon_is_count(fields[X], UINT32_MAX) &&
                                           weft_addon_is_count(fields[Y], UINT32_MAX) &&
                                           weft_addon_is_count(fields[Z], UINT32_MAX) &&
                                           weft_addon_is_count(fields[COMPONENTS], MAX_COMPONENTS) &&
                                           weft_addon_is_count(fields[FLAGS], UINT_MAX) &&
                                           weft_addon_is_count(fields[ELEMENT], WEFT_UINT32)))
        return false;
    frame->fields += COUNT;
    frame->field_count -= COUNT;
    *layout = (weft_array){.element = (weft_element)fields[ELEMENT],
                           .rank = (int)fields[RANK],
                           .size = {(uint32_t)fields[X], (uint32_t)fields[Y], (uint32_t)fields[Z]},
                           .components = (int)fields[COMPONENTS],
                           .flags = (unsigned)fields[FLAGS]};
    return true;
}

/* Returns how many elements lie from an array's first to its last. It computes in double, which cannot
 * overflow here and is exact for any length that a typed array can have. */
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

static bool require_room(const weft_addon_frame *frame, double needed, size_t length) {
    return weft_addon_require(frame->env, needed <= (double)(int64_t)length,
                              "an array is shorter than its shape; was its buffer detached or resized?");
}

static bool read_data(weft_addon_frame *frame, double element_count, weft_array *array) {
    napi_value typed_array = next_object(frame);
    weft_addon_view found;
    if (!typed_array || !weft_addon_inspect(frame->env, typed_array, &found))
        return false;
    array->element = found.element;
    array->data = found.data;
    return require_room(frame, element_count, found.length);
}

/* Reads a typed array for each row, and lists their addresses. */
static bool read_rows(weft_addon_frame *frame, weft_array *array) {
    double count = (double)array->size[1] * (double)array->size[2];
    if (!weft_addon_well_formed(frame, count >= 1 && weft_addon_is_count(count, frame->object_count) &&
                                           array->components == 1))
        return false;
    void **rows = (void **)weft_addon_pool_allocate(&frame->pool, (size_t)count * sizeof *rows);
    for (size_t i = 0; rows && i < (size_t)count; i++) {
        weft_element element = array->element;
        if (!read_data(frame, (double)array->size[0], array) ||
            !weft_addon_require(frame->env, i == 0 || array->element == element,
                                "an array has changed while the call was reading its arguments"))
            return false;
        rows[i] = array->data;
    }
    array->data = (void *)rows;
    return rows;
}

bool weft_addon_frame_array(weft_addon_frame *frame, weft_array *array) {
    return weft_addon_frame_grid(frame, array) &&
           weft_addon_frame_size(frame, UINT32_MAX, &array->row_stride) &&
           weft_addon_frame_size(frame, UINT32_MAX, &array->plane_stride) &&
           (array->flags & WEFT_ARRAY_OF_ROWS ? read_rows(frame, array)
                                              : read_data(frame, extent(array), array));
}

static bool read_typed_array(weft_addon_frame *frame, weft_array *array) {
    size_t length, flags;
    if (!weft_addon_frame_size(frame, UINT32_MAX, &length) || !weft_addon_frame_size(frame, UINT_MAX, &flags))
        return false;
    *array = (weft_array){.rank = 1, .size = {length, 1, 1}, .components = 1, .flags = (unsigned)flags};
    return read_data(frame, (double)(int64_t)length, array);
}

bool weft_addon_frame_embedded(weft_addon_frame *frame, weft_array *array) {
    size_t length, flags, element;
    if (!weft_addon_frame_size(frame, UINT32_MAX, &length) ||
        !weft_addon_frame_size(frame, UINT_MAX, &flags) ||
        !weft_addon_frame_size(frame, WEFT_UINT32, &element))
        return false;
    size_t count =
        ((length << weft_addon_element_shift((weft_element)element)) + sizeof(double) - 1) / sizeof(double);
    if (!weft_addon_well_formed(frame, count <= frame->field_count && !(flags & WEFT_ARRAY_OF_ROWS)))
        return false;
    *array = (weft_array){.data = (void *)frame->fields,
                          .element = (weft_element)element,
                          .rank = 1,
                          .size = {length, 1, 1},
                          .components = 1,
                          .flags = (unsigned)flags};
    frame->fields += count;
    frame->field_count -= count;
    return true;
}

bool weft_addon_frame_result_array(weft_addon_frame *frame, weft_array *array) {
    napi_value memory = weft_addon_frame_grid(frame, array) ? next_object(frame) : NULL;
    size_t bytes = 0;
    return memory &&
           weft_addon_well_formed(
               frame, napi_get_arraybuffer_info(frame->env, memory, &array->data, &bytes) == napi_ok) &&
           require_room(frame, extent(array), bytes >> weft_addon_element_shift(array->element));
}

bool weft_addon_frame_result_view(weft_addon_frame *frame, weft_array *array) {
    return weft_addon_frame_grid(frame, array) && read_data(frame, extent(array), array);
}

static void set_buffer(weft_addon_frame *frame, weft_buffer *buffer, weft_value *value) {
    value->kind = WEFT_BUFFER;
    value->as.buffer = buffer;
    frame->buffer_bytes += frame->copy_to ? weft_buffer_bytes(buffer) : 0;
}

static bool copy_to_buffer(weft_addon_frame *frame, weft_value *value) {
    weft_buffer *copy;
    weft_error error;
    weft_status status = weft_buffer_create(frame->copy_to, &value->as.array, &copy, &error);
    if (!weft_addon_engine_ok(frame->env, status, &error))
        return false;
    set_buffer(frame, copy, value);
    return weft_addon_pool_hold(&frame->pool, copy);
}

static inline bool read_array(weft_addon_frame *frame, size_t kind, weft_value *value) {
    weft_array *array = &value->as.array;
    value->kind = WEFT_ARRAY;
    if (!(kind == WEFT_ADDON_TYPED_ARRAY ? read_typed_array(frame, array)
          : kind == WEFT_ADDON_EMBEDDED  ? weft_addon_frame_embedded(frame, array)
                                         : weft_addon_frame_array(frame, array)))
        return false;
    if (frame->assumes_copies) {
        array->flags &= ~(unsigned)WEFT_ARRAY_OF_ROWS;
        array->row_stride = array->plane_stride = 0;
    }
    return !frame->copy_to || copy_to_buffer(frame, value);
}

/* The buffer is only borrowed: JavaScript keeps the slot's handle until the call returns. */
static inline bool read_buffer(weft_addon_frame *frame, weft_value *value) {
    const weft_addon_slot *slot = weft_addon_frame_slot(frame, WEFT_ADDON_BUFFER);
    if (!slot)
        return false;
    if (slot->writer.number > frame->writer.number)
        frame->writer = slot->writer;
    set_buffer(frame, slot->buffer, value);
    return true;
}

static const char *read_name(weft_addon_frame *frame) {
    size_t count;
    if (!weft_addon_frame_size(frame, UINT32_MAX, &count))
        return NULL;
    if (count == 0)
        return weft_addon_frame_text(frame);
    const char *name = (const char *)frame->fields;
    if (!weft_addon_well_formed(frame,
                                count <= frame->field_count && memchr(name, 0, count * sizeof(double))))
        return NULL;
    frame->fields += count;
    frame->field_count -= count;
    return name;
}

static const char *const *read_names(weft_addon_frame *frame, size_t count) {
    const char **names = (const char **)weft_addon_pool_allocate(&frame->pool, count * sizeof *names);
    for (size_t i = 0; names && i < count; i++) {
        names[i] = read_name(frame);
        if (!names[i])
            return NULL;
    }
    return names;
}

static inline bool read_value(weft_addon_frame *frame, int depth, weft_value *value);

static bool read_items(weft_addon_frame *frame, int depth, weft_value *value) {
    size_t count;
    if (!weft_addon_well_formed(frame, depth < MAX_DEPTH) ||
        !weft_addon_frame_size(frame, frame->field_count, &count))
        return false;
    weft_value *values = weft_addon_pool_allocate(&frame->pool, count * sizeof *values);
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

static bool read_of_kind(weft_addon_frame *frame, size_t kind, int depth, weft_value *value) {
    size_t truth;
    value->kind =
        kind == WEFT_ADDON_TYPED_ARRAY || kind == WEFT_ADDON_EMBEDDED ? WEFT_ARRAY : (weft_kind)kind;
    switch (value->kind) {
    case WEFT_NUMBER: return weft_addon_frame_number(frame, &value->as.number);
    case WEFT_BOOLEAN:
        if (!weft_addon_frame_size(frame, 1, &truth))
            return false;
        value->as.boolean = truth;
        return true;
    case WEFT_ARRAY: return read_array(frame, kind, value);
    case WEFT_BUFFER: return read_buffer(frame, value);
    case WEFT_RECORD:
    case WEFT_LIST:
    case WEFT_IRREGULAR:
    case WEFT_COLUMNS: return read_items(frame, depth, value);
    case WEFT_NULL:
    case WEFT_UNDEFINED:
    case WEFT_OPAQUE: return true;
    case WEFT_PLAN_INPUT:
    case WEFT_PLAN_RESULT: return weft_addon_frame_size(frame, UINT32_MAX, &value->as.index);
    }
    return weft_addon_well_formed(frame, false);
}

/* The commonest kinds are read in line, since a call and a table of jumps would take as long again. */
static inline __attribute__((always_inline)) bool read_value(weft_addon_frame *frame, int depth,
                                                             weft_value *value) {
    size_t kind;
    if (!weft_addon_frame_size(frame, WEFT_ADDON_EMBEDDED, &kind))
        return false;
    value->kind = (weft_kind)kind;
    return kind == WEFT_NUMBER           ? weft_addon_frame_number(frame, &value->as.number)
           : kind == WEFT_BUFFER         ? read_buffer(frame, value)
           : kind == WEFT_LIST           ? read_items(frame, depth, value)
           : kind == WEFT_ADDON_EMBEDDED ? read_array(frame, kind, value)
                                         : read_of_kind(frame, kind, depth, value);
}

bool weft_addon_frame_value(weft_addon_frame *frame, weft_kind kind, weft_value *value) {
    return read_value(frame, 0, value) && weft_addon_well_formed(frame, value->kind == kind);
}
