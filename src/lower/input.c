/* Turns the kernel's arguments and constants into the values that lowering works with. */
#include <string.h>

#include "base/text.h"
#include "lower/lowerer.h"

bool weft_note_opaque(weft_lowerer *l, const weft_input *input) {
    if (input->kind != WEFT_OPAQUE || !input->name)
        return false;
    *weft_map_slot(l->job, &l->opaque_names, input->name, strlen(input->name)) = l;
    return true;
}

void weft_refuse_opaque(weft_lowerer *l, const char *name, weft_span span) {
    if (weft_map_get(&l->opaque_names, name, strlen(name)))
        WEFT_REFUSE(
            l->job, span,
            "`%s` is a string, a function or something else that a kernel cannot read; give it as a number, "
            "an array or a plain object",
            name);
}

static weft_js lower_items(weft_lowerer *l, const weft_input *input) {
    weft_js_values values = {0};
    weft_field *fields = WEFT_NEW_ARRAY(l->job, weft_field, input->count);
    for (uint32_t i = 0; i < input->count; i++) {
        if (weft_note_opaque(l, &input->items[i]))
            continue;
        weft_js value = weft_lower_input(l, &input->items[i]);
        fields[values.count] = (weft_field){input->items[i].name, value, i};
        WEFT_PUSH(l->job, values, value);
    }
    weft_js made = input->kind == WEFT_LIST ? weft_make_list(l, &values, NULL, WEFT_NO_SPAN)
                                            : weft_make_record(l, fields, values.count, WEFT_NO_SPAN);
    made.object->inputs = fields;
    weft_mark_input_copy(l, made.object, weft_f64(l, 0),
                         (weft_inst *[]){weft_f64(l, (double)-l->last_identity)}, 1);
    return made;
}

static weft_js lower_array(weft_lowerer *l, const weft_input *input) {
    weft_input_array *array = weft_describe_array(l, input);
    double length = l->request->interface->params[array->elements->first_param + WEFT_ARRAY_PARAM_SIZE].value;
    bool is_short = array->rank == 1 && array->elements->components == 1 && length >= 2 &&
                    length <= WEFT_MAX_VECTOR && !array->elements->is_assigned;
    l->inference->has_short_arrays |= is_short;
    weft_js view = weft_view_of_array(l, array);
    return is_short && l->inference->reads_short_arrays_as_vectors
               ? weft_view_as_vector(l, view, WEFT_NO_SPAN)
               : view;
}

weft_js weft_lower_input(weft_lowerer *l, const weft_input *input) {
    weft_js value;
    weft_check_size(l, WEFT_NO_SPAN);
    if (input->source)
        return weft_lower_defined_input(l, input->source);
    switch (input->kind) {
    case WEFT_NUMBER: return weft_js_number(l, weft_param_value(l, input->index));
    case WEFT_BOOLEAN:
        return weft_js_boolean(
            l, weft_build_unary(&l->build, WEFT_OP_TRUTHY, weft_param_value(l, input->index)));
    case WEFT_NULL: return weft_js_null(l);
    case WEFT_UNDEFINED: return weft_js_undefined(l);
    case WEFT_OPAQUE:
        weft_job_fail(
            l->job, WEFT_ERROR_ARGUMENT, WEFT_NO_SPAN,
            "An argument or an item of a list is a string, or something else that a kernel cannot read");
    case WEFT_RECORD:
    case WEFT_LIST: value = lower_items(l, input); break;
    case WEFT_COLUMNS: value = weft_view_of_columns(l, input, NULL, 0); break;
    default: value = lower_array(l, input); break;
    }
    value.object->is_read_only = true;
    return value;
}

void weft_lower_constants(weft_lowerer *l) {
    const weft_input *constants = &l->request->constants;
    for (uint32_t i = 0; i < constants->count; i++) {
        const weft_input *constant = &constants->items[i];
        if (weft_note_opaque(l, constant))
            continue;
        weft_js *value = WEFT_NEW(l->job, weft_js);
        *value = weft_lower_input(l, constant);
        value->ownership = WEFT_SHARED;
        *weft_map_slot(l->job, &l->constants, constant->name, strlen(constant->name)) = value;
    }
}

static const char *describe_missing_constant(weft_lowerer *l, const char *name) {
    enum { MAX_SHOWN = 12 };
    const weft_input *constants = &l->request->constants;
    weft_text known = {.job = l->job};
    weft_text_append(&known, "%s", constants->count ? "it has " : "it has none");
    for (uint32_t i = 0; i < constants->count && i < MAX_SHOWN; i++)
        weft_text_append(&known, "%s`%s`", i ? ", " : "", constants->items[i].name);
    return weft_job_format(
        l->job, "The kernel has no constant `%s`; check its spelling, or add it to `constants` (%s%s)", name,
        known.bytes, constants->count > MAX_SHOWN ? ", ..." : "");
}

/* A kernel may test for a constant that is missing, but to compute with it is an error. */
weft_js weft_read_constant(weft_lowerer *l, const char *name, weft_span span) {
    const weft_js *value = weft_map_get(&l->constants, name, strlen(name));
    if (value && !weft_is_surely_nullish(value->tag))
        return *value;
    if (value)
        return weft_defer_error(
            l, *value,
            (weft_deferred_error){
                weft_job_format(l->job, "The constant `%s` is %s; give it a value, or test it first", name,
                                weft_describe_value(l, *value)),
                span, true});
    weft_refuse_opaque(l, name, span);
    return weft_defer_error(l, weft_js_undefined(l),
                            (weft_deferred_error){describe_missing_constant(l, name), span, false});
}
