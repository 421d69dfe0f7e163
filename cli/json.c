/* Reads and writes JSON. Nested lists of numbers are arrays, and objects are records. */
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "formats.h"
#include "precision.h"

static bool is_scalar(const json_t *json) {
    return json_is_number(json) || json_is_boolean(json);
}

static const char *kind_of(const json_t *json) {
    return json_is_string(json)   ? "a string"
           : json_is_null(json)   ? "null"
           : json_is_object(json) ? "an object"
           : json_is_array(json)  ? "a list"
                                  : "a number";
}

typedef struct array_reader {
    const char *path;
    shape nested;
    size_t indices[MAX_DIMENSIONS];
    double *next;       /* where the next number goes, or NULL while the shape is only being checked */
    uint8_t *next_kind; /* where the next element's kind goes, or NULL if there are no booleans */
    bool has_booleans;
} array_reader;

static const char *format_indices(const array_reader *f, int depth) {
    static char text[MAX_DIMENSIONS * 24];
    for (int i = 0, length = 0; i < depth; i++)
        length += sprintf(text + length, "[%zu]", f->indices[i]);
    return text;
}

static void fill(array_reader *f, const json_t *json, int depth) {
    bool is_innermost = depth == f->nested.count;
    if (is_innermost ? !is_scalar(json) : !json_is_array(json))
        fail("%s: The item at %s is %s, where %s should be", f->path, format_indices(f, depth), kind_of(json),
             is_innermost ? "a number" : "a list");
    if (is_innermost) {
        f->has_booleans |= json_is_boolean(json);
        if (f->next_kind)
            *f->next_kind++ = json_is_boolean(json) ? WEFT_BOOLEAN : WEFT_NUMBER;
        if (f->next)
            *f->next++ = json_is_true(json) ? 1 : json_number_value(json);
        return;
    }
    if (json_array_size(json) != f->nested.sizes[depth])
        fail("%s: The list at %s has a length of %zu, and the first like it %zu; they must all be as long",
             f->path, format_indices(f, depth), json_array_size(json), f->nested.sizes[depth]);
    for (f->indices[depth] = 0; f->indices[depth] < f->nested.sizes[depth]; f->indices[depth]++)
        fill(f, json_array_get(json, f->indices[depth]), depth + 1);
}

static weft_value read_array(const json_t *json, const char *path) {
    array_reader f = {.path = path};
    for (const json_t *first = json; json_is_array(first); first = json_array_get(first, 0)) {
        if (f.nested.count == MAX_DIMENSIONS)
            fail("%s: Its lists are nested more than %d deep", path, MAX_DIMENSIONS);
        f.nested.sizes[f.nested.count++] = json_array_size(first);
    }
    fill(&f, json, 0);
    weft_array array = array_of_shape(f.nested, false, WEFT_FLOAT64, path);
    weft_array kinds = array_of_shape(f.nested, false, WEFT_UINT8, path);
    array.data = f.next = allocate(element_count(&array), sizeof(double));
    kinds.data = f.next_kind = f.has_booleans ? allocate(element_count(&kinds), 1) : NULL;
    fill(&f, json, 0);
    if (!narrow_to_integers(&array))
        narrow_to_float32(&array);
    if (!f.has_booleans)
        return value_of(array);
    const weft_value parts[] = {value_of(array), value_of(kinds)};
    return (weft_value){WEFT_IRREGULAR,
                        .as.items = {2, memcpy(allocate(1, sizeof parts), parts, sizeof parts), NULL}};
}

/* Returns whether the value is a string, or a list that holds one at any depth. */
static bool is_text(const json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++)
        if (is_text(json_array_get(json, i)))
            return true;
    return json_is_string(json);
}

static weft_value read_value(json_t *json, const char *path) {
    if (is_scalar(json))
        return json_is_number(json) ? weft_number(json_number_value(json)) : weft_boolean(json_is_true(json));
    if (json_is_null(json))
        return (weft_value){.kind = WEFT_NULL};
    bool is_record = json_is_object(json);
    if (!is_record && !json_is_array(json))
        fail("%s: It holds a string, which a kernel can have only as a field of an object", path);
    if (!is_record && !json_is_object(json_array_get(json, 0)))
        return read_array(json, path);
    size_t count = is_record ? json_object_size(json) : json_array_size(json);
    weft_value *values = allocate(count, sizeof *values);
    const char **names = is_record ? allocate(count, sizeof *names) : NULL;
    void *member = json_object_iter(json);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(json, member)) {
        if (names)
            names[i] = memcpy(allocate(json_object_iter_key_len(member) + 1, 1), json_object_iter_key(member),
                              json_object_iter_key_len(member));
        json_t *item = is_record ? json_object_iter_value(member) : json_array_get(json, i);
        values[i] = is_record && is_text(item) ? (weft_value){.kind = WEFT_OPAQUE} : read_value(item, path);
    }
    return (weft_value){is_record ? WEFT_RECORD : WEFT_LIST, .as.items = {count, values, names}};
}

/* Fails if the text has an integer that no float64 holds. Jansson cannot check this: it either rounds
 * integers silently, or refuses those of over 63 bits and drops the sign of -0. The text must be valid
 * JSON. */
static void check_integers(file contents) {
    static const char NUMERAL[] = "+-.0123456789Ee";
    int line = 1;
    for (const char *at = (const char *)contents.bytes; *at;) {
        size_t length = strspn(at, NUMERAL);
        if (length > 0 && is_inexact_integer(at))
            fail("%s: At line %d it holds %.*s, which no JavaScript number can hold exactly; to have it "
                 "rounded, "
                 "write .0 after it",
                 contents.path, line, (int)length, at);
        line += *at == '\n';
        if (*at == '"')
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        at += length ? length : 1;
    }
}

weft_value read_json(file contents) {
    json_error_t fault;
    json_t *json = json_loadb((const char *)contents.bytes, contents.length,
                              JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (!json)
        fail("%s: It is not valid JSON at line %d, column %d: %s", contents.path, fault.line, fault.column,
             fault.text);
    check_integers(contents);
    weft_value value = read_value(json, contents.path);
    json_decref(json);
    return value;
}

/* Writes a number with no more digits than it takes to read it back unchanged, also for a reader that parses
 * 64-bit integers. */
static void write_number(FILE *output, double number) {
    if (fabs(number) < 0x1p64 && number == trunc(number)) {
        fprintf(output, "%.0f", number);
        return;
    }
    char text[32] = "null";
    for (int digits = 15; isfinite(number) && digits <= 17; digits++)
        if (snprintf(text, sizeof text, "%.*g", digits, number) > 0 && strtod(text, NULL) == number)
            break;
    fputs(text, output);
}

/* Writes nested lists, with each row of the grid on a line of its own. */
static void write_list(FILE *output, const weft_array *result, shape nested, int depth, size_t *next) {
    bool breaks = depth + 1 < result->rank;
    fputc('[', output);
    for (size_t i = 0; i < nested.sizes[depth]; i++) {
        if (i > 0)
            fprintf(output, breaks ? ",\n%*s" : ",%*s", breaks ? depth + 1 : 0, "");
        if (depth + 1 < nested.count)
            write_list(output, result, nested, depth + 1, next);
        else
            write_number(output, element_at(result, (*next)++));
    }
    fputc(']', output);
}

void write_json(FILE *output, const weft_array *result, const char *path) {
    (void)path;
    size_t count = 0, lost = 0;
    write_list(output, result, shape_of(result), 0, &count);
    fputc('\n', output);
    for (size_t i = 0; i < count; i++)
        lost += !isfinite(element_at(result, i));
    if (lost)
        warn("JSON has no NaN or Infinity, so %zu of the numbers are written as null; a .npy file keeps them",
             lost);
}
