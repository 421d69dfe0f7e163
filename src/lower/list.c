/* Lowers array literals, object literals and spreads. */
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "lower/lowerer.h"

weft_js weft_make_list(weft_lowerer *l, const weft_js_values *elements, const weft_typed_array *typed,
                       weft_span span) {
    weft_note_typed_array(l, typed);
    weft_object *list =
        weft_new_object(l, (weft_shape){.kind = WEFT_SHAPE_LIST, .length = elements->count, .typed = typed});
    for (uint32_t i = 0; i < elements->count; i++)
        weft_initialize_element(l, list, i, weft_as_element(l, list->shape, elements->items[i], span), span);
    return weft_object_value(l, list, WEFT_FRESH);
}

static int compare_fields(const void *a, const void *b) {
    const weft_field *first = a;
    const weft_field *second = b;
    int by_key = strcmp(first->key, second->key);
    return by_key ? by_key : first->order < second->order ? -1 : 1;
}

weft_js weft_make_record(weft_lowerer *l, weft_field *fields, uint32_t count, weft_span span) {
    if (count)
        qsort(fields, count, sizeof *fields, compare_fields);
    const char **keys = WEFT_NEW_ARRAY(l->job, const char *, count);
    uint32_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool is_overridden = i + 1 < count && strcmp(fields[i].key, fields[i + 1].key) == 0;
        if (!is_overridden) {
            keys[length] = fields[i].key;
            fields[i].value = weft_keep_row_as_inferred(l, fields[i].value, span);
            fields[length++] = fields[i];
        }
    }
    weft_object *record =
        weft_new_object(l, (weft_shape){.kind = WEFT_SHAPE_RECORD, .length = length, .keys = keys});
    for (uint32_t i = 0; i < length; i++)
        weft_initialize_element(l, record, i, fields[i].value, span);
    record->initial = fields;
    return weft_object_value(l, record, WEFT_FRESH);
}

bool weft_specialize_length(weft_lowerer *l, weft_js array, double *length, weft_span span) {
    weft_inst *count = weft_length_of(l, array, span);
    return weft_has_shape(array, WEFT_SHAPE_VIEW) ? weft_specialize_view_length(l, array.object, length, span)
                                                  : weft_specialize_number(l, count, length);
}

void weft_spread(weft_lowerer *l, weft_js value, weft_js_values *elements, weft_span span) {
    double length = 0;
    if (!weft_specialize_length(l, value, &length, span))
        WEFT_REFUSE(l->job, span,
                    "This array would have to be copied, but its length is not known before the kernel runs; "
                    "%s",
                    weft_has_shape(value, WEFT_SHAPE_GROWING)
                        ? "index it, or make it with `Array.from({ length: n }, (_, i) => ...)`"
                        : "index it in place, or copy it with a loop");
    if (length + elements->count > WEFT_MAX_LOCAL_ELEMENTS)
        weft_job_fail(
            l->job, WEFT_ERROR_LIMIT, span,
            "This array is too large to copy into a cell (the limit is %d elements); index it in place",
            WEFT_MAX_LOCAL_ELEMENTS);
    for (uint32_t i = 0; i < (uint32_t)length; i++) {
        weft_check_size(l, span);
        WEFT_PUSH(l->job, *elements, weft_retain(l, weft_read_index(l, value, weft_f64(l, i), span), span));
    }
}

weft_js_values weft_lower_elements(weft_lowerer *l, const weft_nodes *nodes) {
    weft_js_values elements = {0};
    for (uint32_t i = 0; i < nodes->count; i++) {
        const weft_node *node = nodes->items[i];
        if (node && node->kind == WEFT_NODE_SPREAD)
            weft_spread(l, weft_lower_expression(l, node->unary.operand), &elements, node->span);
        else
            WEFT_PUSH(l->job, elements, node ? weft_lower_retained(l, node) : weft_js_undefined(l));
    }
    return elements;
}

weft_js weft_lower_record(weft_lowerer *l, const weft_node *node) {
    WEFT_VECTOR(weft_field) fields = {0};
    for (uint32_t i = 0; i < node->list.count; i++) {
        const weft_node *item = node->list.items[i];
        if (item->kind == WEFT_NODE_PROPERTY) {
            weft_js value = weft_lower_retained(l, item->member.operand);
            WEFT_PUSH(l->job, fields, (weft_field){item->member.name, value, fields.count});
            continue;
        }
        weft_js other = weft_lower_expression(l, item->unary.operand);
        if (!weft_has_shape(other, WEFT_SHAPE_RECORD))
            WEFT_REFUSE(l->job, item->span,
                        "Only a plain object can be spread into an object, and this is %s",
                        weft_describe_value(l, other));
        weft_check_base(l, other, false, item->span);
        for (uint32_t k = 0; k < other.object->shape->length; k++) {
            weft_js value = weft_read_element(l, other.object, weft_place_at(l, k), item->span);
            WEFT_PUSH(
                l->job, fields,
                (weft_field){other.object->shape->keys[k], weft_retain(l, value, item->span), fields.count});
        }
    }
    return weft_make_record(l, fields.items, fields.count, node->span);
}
