#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../testing.h"
#include "read.h"

enum { MAX_DEPTH = 4 }; /* three axes, and the components of a vector */

void *pool_allocate(pool *memory, size_t count, size_t item_bytes) {
    void **pieces = realloc(memory->pieces, (memory->count + 1) * sizeof *pieces);
    void *piece = calloc(count > 0 ? count : 1, item_bytes);
    if (!pieces || !piece)
        abort();
    memory->pieces = pieces;
    return memory->pieces[memory->count++] = piece;
}

void pool_release(pool *memory) {
    for (size_t i = 0; i < memory->count; i++)
        free(memory->pieces[i]);
    free(memory->pieces);
    *memory = (pool){0};
}

/* ---- Nested arrays ---- */

/* The lengths of a nested array's levels, outermost first. */
typedef struct nesting {
    int depth;
    size_t length[MAX_DEPTH];
} nesting;

/* JSON has no NaN or infinities, so they are strings. */
static double number_of(const cJSON *json) {
    if (cJSON_IsString(json))
        return strtod(json->valuestring, NULL);
    return cJSON_IsBool(json) ? cJSON_IsTrue(json) : json->valuedouble;
}

static void measure(const cJSON *json, int level, nesting *shape) {
    if (!cJSON_IsArray(json))
        return;
    assert_in_range(level, 0, MAX_DEPTH - 1);
    if (shape->depth <= level)
        shape->depth = level + 1;
    size_t length = 0;
    for (const cJSON *item = json->child; item; item = item->next, length++)
        measure(item, level + 1, shape);
    if (shape->length[level] < length)
        shape->length[level] = length;
}

static numbers allocate_numbers(pool *memory, const nesting *shape) {
    size_t count = 1;
    for (int level = 0; level < shape->depth; level++)
        count *= shape->length[level];
    return (numbers){pool_allocate(memory, count, sizeof(double)), count};
}

static void copy_numbers(const cJSON *json, int level, const nesting *shape, size_t index, double *items) {
    if (level == shape->depth) {
        items[index] = number_of(json);
        return;
    }
    index *= shape->length[level];
    for (const cJSON *item = json->child; item; item = item->next)
        copy_numbers(item, level + 1, shape, index++, items);
}

static numbers stated_numbers(pool *memory, const cJSON *nested, nesting *shape) {
    measure(nested, 0, shape);
    numbers result = allocate_numbers(memory, shape);
    copy_numbers(nested, 0, shape, 0, result.items);
    return result;
}

numbers flatten(pool *memory, const cJSON *nested) {
    return stated_numbers(memory, nested, &(nesting){0});
}

/* tests/js/cases/values.js draws the same numbers. */
static numbers random_numbers(pool *memory, const cJSON *description, nesting *shape) {
    numbers size = flatten(memory, field(description, "size"));
    assert_in_range(size.count, 1, MAX_DEPTH);
    for (size_t axis = size.count; axis-- > 0;)
        shape->length[shape->depth++] = (size_t)size.items[axis];

    numbers range = flatten(memory, field(description, "random"));
    assert_in_range(range.count, 2, 3);
    double lowest = range.items[0], step = range.count == 3 ? range.items[2] : 1;
    uint32_t choices = (uint32_t)((range.items[1] - lowest) / step) + 1;
    const cJSON *seed = field(description, "seed");
    uint32_t state = seed ? (uint32_t)seed->valueint : 1;

    numbers result = allocate_numbers(memory, shape);
    for (size_t i = 0; i < result.count; i++) {
        state = state * 1664525u + 1013904223u;
        result.items[i] = lowest + (state >> 8) % choices * step;
    }
    return result;
}

/* ---- Typed arrays ---- */

#define ELEMENTS(X) /* weft_element, C type, JavaScript class */ \
    X(WEFT_FLOAT32, float, "Float32Array")                       \
    X(WEFT_FLOAT64, double, "Float64Array")                      \
    X(WEFT_INT8, int8_t, "Int8Array")                            \
    X(WEFT_UINT8, uint8_t, "Uint8Array")                         \
    X(WEFT_INT16, int16_t, "Int16Array")                         \
    X(WEFT_UINT16, uint16_t, "Uint16Array")                      \
    X(WEFT_INT32, int32_t, "Int32Array")                         \
    X(WEFT_UINT32, uint32_t, "Uint32Array")

static weft_element element_named(const char *name) {
#define AS_TEST(element, type, class) \
    if (strcmp(name, class) == 0)     \
        return element;
    ELEMENTS(AS_TEST)
#undef AS_TEST
    assert_string_equal(name, "Uint8ClampedArray");
    return WEFT_UINT8;
}

static void *convert(pool *memory, numbers source, weft_element target) {
    void *data = NULL;
    switch (target) {
#define AS_CASE(element, type, class)                             \
    case element:                                                 \
        data = pool_allocate(memory, source.count, sizeof(type)); \
        for (size_t i = 0; i < source.count; i++)                 \
            ((type *)data)[i] = (type)source.items[i];            \
        break;
        ELEMENTS(AS_CASE)
#undef AS_CASE
    }
    return data;
}

static bool float32_alters_wholes(numbers source) {
    for (size_t i = 0; i < source.count; i++) {
        double number = source.items[i];
        if (number == trunc(number) && (float)number != number)
            return true;
    }
    return false;
}

/* `json` is a nested array, or an object that describes a typed one. */
static weft_value make_array(pool *memory, const cJSON *json, weft_element plain_element) {
    bool is_plain = cJSON_IsArray(json);
    const cJSON *data = is_plain ? json : field(json, "data");
    nesting shape = {0};
    numbers source = data ? stated_numbers(memory, data, &shape) : random_numbers(memory, json, &shape);

    weft_array array = {.element = is_plain ? plain_element : element_named(text_field(json, "type"))};
    array.data = convert(memory, source, array.element);
    if (is_plain && array.element == WEFT_FLOAT32 && float32_alters_wholes(source))
        array.flags = WEFT_ARRAY_ROUNDED;
    if (!is_plain && field(json, "vectors"))
        array.components = (int)shape.length[--shape.depth];
    assert_in_range(shape.depth, 0, COUNT_OF(array.size));
    while (shape.depth > 0)
        array.size[array.rank++] = shape.length[--shape.depth];
    return (weft_value){.kind = WEFT_ARRAY, .as.array = array};
}

/* ---- Values ---- */

static weft_value make_items(pool *memory, const cJSON *json, weft_element plain_element) {
    size_t count = (size_t)cJSON_GetArraySize(json), index = 0;
    weft_value *values = pool_allocate(memory, count, sizeof *values);
    const char **names = pool_allocate(memory, count, sizeof *names);
    for (const cJSON *item = json->child; item; item = item->next, index++) {
        values[index] = make_value(memory, item, plain_element);
        names[index] = item->string;
    }
    if (cJSON_IsArray(json))
        return (weft_value){.kind = WEFT_LIST, .as.items = {count, values, NULL}};
    return (weft_value){.kind = WEFT_RECORD, .as.items = {count, values, names}};
}

weft_value make_value(pool *memory, const cJSON *json, weft_element plain_element) {
    if (cJSON_IsBool(json))
        return weft_boolean(cJSON_IsTrue(json));
    if (!cJSON_IsArray(json) && !cJSON_IsObject(json))
        return weft_number(number_of(json));
    bool has_items = cJSON_IsArray(json) ? cJSON_IsObject(json->child) : !text_field(json, "type");
    return has_items ? make_items(memory, json, plain_element) : make_array(memory, json, plain_element);
}
