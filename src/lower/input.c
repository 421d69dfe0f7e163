/* The kernel's arguments and constants as values. */
#include <string.h>

#include "base/text.h"
#include "lower/lowerer.h"

static weft_js lower_items(weft_lowerer *l, const weft_input *input) {
    weft_js_values values = {0};
    weft_field *fields = WEFT_NEW_ARRAY(l->job, weft_field, input->count);
    for (uint32_t i = 0; i < input->count; i++) {
        WEFT_PUSH(l->job, values, weft_lower_input(l, &input->items[i]));
        fields[i] = (weft_field){input->items[i].name, values.items[i], i};
    }
    return input->kind == WEFT_LIST ? weft_make_list(l, &values, NULL, WEFT_NO_SPAN)
                                    : weft_make_record(l, fields, input->count, WEFT_NO_SPAN);
}

static weft_js lower_array(weft_lowerer *l, uint32_t index) {
    const weft_interface *interface = l->request->interface;
    const weft_array_info *array = &interface->arrays[index];
    double length = interface->params[array->first_param + WEFT_ARRAY_PARAM_SIZE].value;
    bool is_short = array->rank == 1 && array->components == 1 && length >= 2 && length <= WEFT_MAX_VECTOR;
    l->memory->has_short_arrays |= is_short;
    weft_js view = weft_view_of_array(l, index);
    return is_short && l->memory->reads_short_arrays_as_vectors ? weft_view_as_vector(l, view, WEFT_NO_SPAN)
                                                                : view;
}

weft_js weft_lower_input(weft_lowerer *l, const weft_input *input) {
    weft_check_size(l, WEFT_NO_SPAN);
    if (input->kind == WEFT_NUMBER)
        return weft_js_number(l, weft_param_value(l, input->index));
    if (input->kind == WEFT_BOOLEAN)
        return weft_js_boolean(
            l, weft_build_unary(&l->build, WEFT_OP_TRUTHY, weft_param_value(l, input->index)));
    weft_js value = input->kind == WEFT_ARRAY ? lower_array(l, input->index) : lower_items(l, input);
    value.object->is_read_only = true;
    return value;
}

void weft_lower_constants(weft_lowerer *l) {
    const weft_input *constants = &l->request->constants;
    for (uint32_t i = 0; i < constants->count; i++) {
        const weft_input *constant = &constants->items[i];
        weft_js *value = WEFT_NEW(l->job, weft_js);
        *value = weft_lower_input(l, constant);
        value->hold = WEFT_SHARED;
        *weft_map_slot(l->job, &l->constants, constant->name, strlen(constant->name)) = value;
    }
}

weft_js weft_read_constant(weft_lowerer *l, const char *name, weft_span span, bool is_optional) {
    enum { MAX_SHOWN = 12 };
    const weft_js *value = weft_map_get(&l->constants, name, strlen(name));
    if (value || is_optional)
        return value ? *value : weft_js_undefined(l);

    const weft_input *constants = &l->request->constants;
    weft_text known = {.job = l->job};
    weft_text_append(&known, "%s", constants->count ? "it has " : "it has none");
    for (uint32_t i = 0; i < constants->count && i < MAX_SHOWN; i++)
        weft_text_append(&known, "%s`%s`", i ? ", " : "", constants->items[i].name);
    WEFT_REFUSE(l->job, span,
                "The kernel has no constant `%s`; check its spelling, or add it to `constants` (%s%s)", name,
                known.bytes, constants->count > MAX_SHOWN ? ", ..." : "");
}
