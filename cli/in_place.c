/* Lets a kernel write to the arrays that were read from its arguments' files. The files do not change. */
#include "in_place.h"

#include <stdlib.h>
#include <strings.h>

#include "fail.h"
#include "formats.h"

typedef struct search {
    const weft_kernel *kernel;
    bool is_json;         /* whether the argument in hand came from JSON */
    size_t array_count;   /* the arrays so far, as weft_kernel_writes counts them */
    size_t written_count; /* those that are written, without the kinds of their elements */
    const weft_array *written;
    bool has_widened;
} search;

/* The lists of JSON and 64-bit integers are read into the narrowest type that holds them, but can take any
 * number. */
static void widen(weft_array *array) {
    double *numbers = allocate(element_count(array), sizeof *numbers);
    for (size_t i = 0; i < element_count(array); i++)
        numbers[i] = element_at(array, i);
    free(array->data);
    array->data = numbers;
    array->element = WEFT_FLOAT64;
    array->flags = 0;
}

static void visit(search *s, weft_value *value, bool is_kinds) {
    if (value->kind == WEFT_RECORD || value->kind == WEFT_LIST || value->kind == WEFT_IRREGULAR)
        for (size_t i = 0; i < value->as.items.count; i++)
            visit(s, (weft_value *)&value->as.items.values[i], value->kind == WEFT_IRREGULAR && i > 0);
    if (value->kind != WEFT_ARRAY || !weft_kernel_writes(s->kernel, s->array_count++) || is_kinds)
        return;
    s->written = &value->as.array;
    s->written_count++;
    bool is_narrowed = s->is_json || value->as.array.flags & WEFT_ARRAY_PLAIN;
    s->has_widened |= is_narrowed;
    if (is_narrowed)
        widen(&value->as.array);
}

const weft_array *prepare_writes(call *c, const options *o) {
    search s = {.kernel = c->kernel};
    for (size_t i = 0; i < c->argument_count; i++) {
        s.is_json = strcasecmp(extension_of(o->operands.items[2 + i]), ".json") == 0;
        visit(&s, &c->arguments[i], false);
    }
    if (s.written_count)
        weft_kernel_set_flags(c->kernel, WEFT_WRITES_IN_PLACE);
    if (s.has_widened)
        require(weft_kernel_prepare(c->kernel, c->arguments, c->argument_count, &c->result, &error), c->path);
    if (c->result.components == 0 && s.written_count != 1)
        fail("%s: The kernel returns nothing and writes to %zu arrays, but the command has one output; have "
             "it write to one array, or return a value",
             c->path, s.written_count);
    return c->result.components == 0 ? s.written : NULL;
}
