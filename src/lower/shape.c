/* Interns the shapes of objects, which gives each its run-time tag, and describes values for error
 * messages. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "lower/lowerer.h"

const weft_shape *weft_intern_shape(weft_lowerer *l, weft_shape shape) {
    uintptr_t fields[] = {shape.kind,
                          shape.length,
                          (uintptr_t)shape.typed,
                          shape.rank,
                          shape.depth,
                          shape.components,
                          (uintptr_t)shape.function,
                          (uintptr_t)shape.frame,
                          (uintptr_t)shape.columns,
                          (uintptr_t)shape.list};
    const void *key = fields;
    size_t key_bytes = sizeof fields;
    if (shape.builtin || shape.kind == WEFT_SHAPE_RECORD) {
        weft_text text = {.job = l->job};
        weft_text_append(&text, "%s", shape.builtin ? shape.builtin : "{");
        for (uint32_t i = 0; i < shape.length; i++)
            weft_text_append(&text, "%zu:%s", strlen(shape.keys[i]), shape.keys[i]);
        key = text.bytes;
        key_bytes = text.length;
    }
    void **slot = weft_map_slot(l->job, &l->shapes, key, key_bytes);
    if (!*slot) {
        weft_shape *interned = WEFT_NEW(l->job, weft_shape);
        *interned = shape;
        interned->tag = WEFT_TAG_OBJECT + (int32_t)l->shapes.count;
        *slot = interned;
    }
    return *slot;
}

static int compare_with_key(const void *wanted, const void *key) {
    return strcmp(wanted, *(const char *const *)key);
}

bool weft_find_key(const weft_shape *record, const char *key, uint32_t *index) {
    const char *const *found = (const char *const *)bsearch(key, (const void *)record->keys, record->length,
                                                            sizeof(const char *), compare_with_key);
    if (found)
        *index = (uint32_t)(found - record->keys);
    return found;
}

static const char *describe_record(weft_lowerer *l, const weft_shape *shape) {
    enum { MAX_SHOWN = 8 };
    weft_text text = {.job = l->job};
    weft_text_append(&text, "the object {");
    for (uint32_t i = 0; i < shape->length && i < MAX_SHOWN; i++)
        weft_text_append(&text, "%s%s", i ? ", " : "", shape->keys[i]);
    weft_text_append(&text, "%s}", shape->length > MAX_SHOWN ? ", ..." : "");
    return text.bytes;
}

const char *weft_describe_value(weft_lowerer *l, weft_js value) {
    if (!value.object)
        return weft_is_constant(value.tag, WEFT_TAG_UNDEFINED) ? "undefined"
               : weft_is_constant(value.tag, WEFT_TAG_NULL)    ? "null"
               : weft_is_constant(value.tag, WEFT_TAG_BOOLEAN) ? "a boolean"
               : !weft_may_be_absent(value.tag)                ? "a number"
                                                               : "a number, or has no value yet";
    const weft_shape *shape = value.object->shape;
    switch (shape->kind) {
    case WEFT_SHAPE_LIST:
    case WEFT_SHAPE_HOLDER: return weft_job_format(l->job, "an array of %u", shape->length);
    case WEFT_SHAPE_RECORD: return describe_record(l, shape);
    case WEFT_SHAPE_VIEW:
        return shape->columns ? "a list of objects"
               : shape->depth ? "a row of an array argument"
                              : "an array argument";
    case WEFT_SHAPE_GROWING: return "a list that changes length";
    case WEFT_SHAPE_FUNCTION: return "a function";
    case WEFT_SHAPE_BUILTIN: return weft_job_format(l->job, "`%s`", shape->builtin);
    case WEFT_SHAPE_ARGUMENTS: break;
    }
    return "`arguments`";
}
