/* Converts the JSON values of a kernel case into weft_values, as the Node package would convert them. */
#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ir/range.h"

#include "../../unit/testing.h"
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

/* This holds the lengths of a nested array's levels, outermost first. */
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

/* tests/api-js/cases/values.js draws the same numbers. */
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

/* Stores the numbers of a plain array as the Node package would. */
static weft_array store_plain(pool *memory, numbers source, weft_element element) {
    bool is_whole = true;
    double largest = 0;
    for (size_t i = 0; i < source.count; i++) {
        element = weft_needs_float64(source.items[i]) ? WEFT_FLOAT64 : element;
        is_whole &= source.items[i] == trunc(source.items[i]);
        largest = fmax(largest, fabs(source.items[i]));
    }
    unsigned promise = WEFT_ARRAY_WHOLES(largest < 0x1p8    ? 8
                                         : largest < 0x1p15 ? 15
                                         : largest < 0x1p24 ? 24
                                                            : 128);
    return (weft_array){convert(memory, source, element), element, .flags = is_whole ? promise : 0};
}

/* This collects the lists and elements of a plain array, with no padding. Level 0 is the outermost. */
typedef struct packing {
    int depth;
    numbers elements;
    uint8_t *kinds;
    int32_t *starts[MAX_DEPTH]; /* where each list of a level starts */
    size_t list_counts[MAX_DEPTH];
    bool has_other_kinds;
} packing;

static void pack(const cJSON *json, int level, packing *p) {
    if (level >= p->depth) {
        weft_kind kind = cJSON_IsNull(json) ? WEFT_NULL : cJSON_IsBool(json) ? WEFT_BOOLEAN : WEFT_NUMBER;
        p->has_other_kinds |= kind != WEFT_NUMBER;
        p->kinds[p->elements.count] = (uint8_t)kind;
        p->elements.items[p->elements.count++] = number_of(json);
        return;
    }
    size_t at = p->list_counts[level]++;
    p->starts[level][at + 1] = p->starts[level][at] + cJSON_GetArraySize(json);
    for (const cJSON *item = json->child; item; item = item->next)
        pack(item, level + 1, p);
}

/* Returns the irregular value for a ragged array, or for one with booleans or nulls. For any other it returns
 * `padded`, the dense form, which has `count` elements. */
static weft_value make_irregular(pool *memory, const cJSON *json, weft_value padded, size_t count) {
    weft_array even = padded.as.array;
    packing p = {even.rank,
                 {pool_allocate(memory, count, sizeof(double)), 0},
                 .kinds = pool_allocate(memory, count, 1)};
    for (size_t lists = 1, level = 0; level < (size_t)p.depth; lists *= even.size[(size_t)p.depth - ++level])
        p.starts[level] = memset(pool_allocate(memory, lists + 1, sizeof(int32_t)), 0, sizeof(int32_t));
    pack(json, 0, &p);
    bool is_ragged = p.elements.count < count;
    if (!is_ragged && !p.has_other_kinds)
        return padded;
    weft_value *items = pool_allocate(memory, 1 + MAX_DEPTH, sizeof *items);
    items[0] = is_ragged
                   ? weft_array_1d(even.element, convert(memory, p.elements, even.element), p.elements.count)
                   : padded;
    items[1] = items[0];
    items[1].as.array.element = WEFT_UINT8;
    items[1].as.array.data = p.kinds;
    items[1] = p.has_other_kinds ? items[1] : weft_number(0);
    for (int level = 1; level < p.depth; level++)
        items[1 + level] = weft_array_1d(WEFT_INT32, p.starts[level], p.list_counts[level] + 1);
    return (weft_value){WEFT_IRREGULAR, .as.items = {is_ragged ? 1 + (size_t)p.depth : 2, items, NULL}};
}

/* `json` is a nested array, or an object that describes a typed one. */
static weft_value make_array(pool *memory, const cJSON *json, weft_element plain_element) {
    bool is_plain = cJSON_IsArray(json);
    const cJSON *data = is_plain ? json : field(json, "data");
    nesting shape = {0};
    numbers source = data ? stated_numbers(memory, data, &shape) : random_numbers(memory, json, &shape);

    weft_element element = is_plain ? plain_element : element_named(text_field(json, "type"));
    weft_array array = is_plain ? store_plain(memory, source, element)
                                : (weft_array){convert(memory, source, element), .element = element};
    if (!is_plain && field(json, "vectors"))
        array.components = (int)shape.length[--shape.depth];
    assert_in_range(shape.depth, 0, COUNT_OF(array.size));
    while (shape.depth > 0)
        array.size[array.rank++] = shape.length[--shape.depth];
    weft_value value = {.kind = WEFT_ARRAY, .as.array = array};
    return is_plain ? make_irregular(memory, json, value, source.count) : value;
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
    if (cJSON_IsNull(json))
        return (weft_value){.kind = WEFT_NULL};
    if (cJSON_IsBool(json))
        return weft_boolean(cJSON_IsTrue(json));
    if (!cJSON_IsArray(json) && !cJSON_IsObject(json))
        return weft_number(number_of(json));
    bool has_items = cJSON_IsArray(json) ? cJSON_IsObject(json->child) : !text_field(json, "type");
    return has_items ? make_items(memory, json, plain_element) : make_array(memory, json, plain_element);
}
