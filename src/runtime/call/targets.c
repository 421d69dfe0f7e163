/* Walks a value in the order in which call.c flattens it. */
#include "runtime/call/targets.h"

#include "runtime/memory/buffer.h"
#include "runtime/memory/value_kinds.h"

bool weft_layout_of_value(const weft_value *value, weft_array *layout) {
    if (value->kind != WEFT_ARRAY && value->kind != WEFT_BUFFER)
        return false;
    *layout = value->kind == WEFT_BUFFER ? value->as.buffer->array : value->as.array;
    weft_fill_in_array(layout);
    return true;
}

/* Only the first item of a WEFT_IRREGULAR is its elements. */
uint32_t weft_visit_targets(const weft_value *value, weft_call_position *at, weft_target_visitor *visit,
                            void *context) {
    weft_array layout;
    bool is_array = weft_layout_of_value(value, &layout);
    uint32_t count = is_array ? !weft_element_is_integer(layout.element) && !weft_is_empty(&layout)
                              : value->kind == WEFT_NUMBER;
    if (count && visit)
        visit(context, is_array ? &layout : NULL, *at);
    at->param += is_array ? WEFT_ARRAY_PARAM_COUNT : weft_is_scalar(value);
    at->array += is_array;
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++) {
        bool counts = i == 0 || value->kind != WEFT_IRREGULAR;
        count += counts * weft_visit_targets(&value->as.items.values[i], at, counts ? visit : NULL, context);
    }
    return count;
}
