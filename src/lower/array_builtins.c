/* Lowers `new Array(n)`, typed arrays, and the methods that copy or fill an array. */
#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "lower/lowerer.h"

static const weft_typed_array kinds[] = {
    {"Float32Array", WEFT_FLOAT32, false},   {"Float64Array", WEFT_FLOAT64, false},
    {"Int8Array", WEFT_INT8, false},         {"Uint8Array", WEFT_UINT8, false},
    {"Uint8ClampedArray", WEFT_UINT8, true}, {"Int16Array", WEFT_INT16, false},
    {"Uint16Array", WEFT_UINT16, false},     {"Int32Array", WEFT_INT32, false},
    {"Uint32Array", WEFT_UINT32, false},
};

const weft_typed_array *weft_find_typed_array(const char *name) {
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < WEFT_COUNT_OF(kinds); i++)
        if (strncmp(kinds[i].name, name, length) == 0 && !kinds[i].name[length])
            return &kinds[i];
    return NULL;
}

/* Returns whether an input stands for a typed array, and specialises the code for the answer. */
static bool is_marked_typed(weft_lowerer *l, const weft_array_info *info) {
    weft_param *bound = &l->request->interface->params[info->first_param + WEFT_ARRAY_PARAM_BOUND];
    bound->range = weft_range_of(bound->value);
    bound->is_argument = false;
    return bound->value == WEFT_BOUND_OF_TYPED;
}

const weft_typed_array *weft_typed_kind_of(weft_lowerer *l, weft_js array) {
    const weft_object *object = array.object;
    if (!weft_has_shape(array, WEFT_SHAPE_VIEW))
        return object->shape->typed;
    const weft_input_array *input = object->likely_array;
    if (weft_view_axes_left(object) > 1 || object->shape->components > 1 || object->shape->columns ||
        input->kinds || input->tag != WEFT_TAG_NUMBER)
        return NULL;
    weft_array_info *info = input->elements;
    info->is_class_used = true;
    weft_element element = info->has_sample ? info->sample_element : info->element;
    info->has_class = is_marked_typed(l, info);
    if (!info->has_class)
        return NULL;
    const weft_typed_array *kind = kinds;
    while (kind->element != element)
        kind++;
    return kind + (element == WEFT_UINT8 && info->form & WEFT_ARRAY_CLAMPED);
}

void weft_note_typed_array(weft_lowerer *l, const weft_typed_array *typed) {
    l->request->interface->has_wide_data |= typed && typed->element == WEFT_FLOAT64;
}

/* Uint8ClampedArray rounds halves to even, and stores NaN as 0. */
static weft_inst *clamp_to_byte(weft_lowerer *l, weft_inst *number) {
    weft_builder *b = &l->build;
    weft_inst *is_positive = weft_build_binary(b, WEFT_OP_LT, weft_f64(l, 0), number);
    weft_inst *clamped =
        weft_build_select(b, is_positive, weft_build_with(b, WEFT_OP_MIN, number, 255), weft_f64(l, 0));
    weft_inst *rounded = weft_build_unary(b, WEFT_OP_ROUND, clamped);
    weft_inst *is_tie =
        weft_build_with(b, WEFT_OP_EQ, weft_build_binary(b, WEFT_OP_SUB, rounded, clamped), 0.5);
    weft_inst *mask = weft_build_select(b, is_tie, weft_i32(l, 0xfe), weft_i32(l, 0xff));
    return weft_build_convert(b, WEFT_F64,
                              weft_build_binary(b, WEFT_OP_AND, weft_to_int32(l, rounded), mask));
}

static weft_inst *as_typed_element(weft_lowerer *l, const weft_typed_array *typed, weft_inst *number) {
    weft_builder *b = &l->build;
    if (typed->is_clamped)
        return clamp_to_byte(l, number);
    if (!weft_element_is_integer(typed->element))
        return typed->element == WEFT_FLOAT32 ? weft_build_unary(b, WEFT_OP_FROUND, number) : number;
    bool is_signed = weft_element_range(typed->element).low < 0;
    double spare_bits = 32 - 8 * (double)weft_element_bytes(typed->element);
    weft_inst *raised = weft_build_with(b, WEFT_OP_SHL, weft_to_int32(l, number), spare_bits);
    weft_inst *bits = weft_build_with(b, is_signed ? WEFT_OP_SHR : WEFT_OP_USHR, raised, spare_bits);
    return weft_build_cast(b, is_signed ? WEFT_OP_CONVERT : WEFT_OP_UNSIGNED, WEFT_F64, bits);
}

weft_js weft_as_element(weft_lowerer *l, const weft_shape *shape, weft_js value, weft_span span) {
    return shape->typed ? weft_js_number(l, as_typed_element(l, shape->typed, weft_to_number(l, value, span)))
                        : weft_keep_row_as_inferred(l, value, span);
}

typedef struct filling {
    weft_object *list;
    weft_js value;
    weft_span span;
    bool is_new; /* whether the list has just been made, and so has no other copies */
} filling;

static void fill_element(weft_lowerer *l, weft_element_place place, void *context) {
    const filling *fill = context;
    (fill->is_new ? weft_store_element : weft_write_element)(l, fill->list, place, fill->value, fill->span);
}

static void fill_list(weft_lowerer *l, weft_object *list, weft_js value, weft_span span, bool is_new) {
    filling fill = {list, weft_as_element(l, list->shape, value, span), span, is_new};
    weft_for_each_place(l, list->shape->length, fill.value.object || list->slots, fill_element, &fill);
}

static double specialize_size(weft_lowerer *l, weft_js size, weft_span span) {
    double length = 0;
    if (!weft_specialize_number(l, weft_to_number(l, size, span), &length))
        WEFT_REFUSE(l->job, span,
                    "The size of a local array must be known before the kernel runs; make it from numbers, "
                    "constants and `.length`, in variables that are never assigned again");
    if (!(length >= 0) || length != trunc(length))
        WEFT_REFUSE(l->job, span, "%g is not a valid size for an array; give a whole number, 0 or more",
                    length);
    return length;
}

weft_js weft_blank_list(weft_lowerer *l, double length, const weft_typed_array *typed, weft_span span) {
    if (length > WEFT_MAX_LOCAL_ELEMENTS)
        weft_job_fail(
            l->job, WEFT_ERROR_LIMIT, span,
            "A local array of %.0f elements is too large (the limit is %d for a cell); pass large data "
            "as an argument",
            length, WEFT_MAX_LOCAL_ELEMENTS);
    weft_note_typed_array(l, typed);
    weft_shape shape = {.kind = WEFT_SHAPE_LIST, .length = (uint32_t)length, .typed = typed};
    return weft_object_value(l, weft_new_object(l, shape), WEFT_FRESH);
}

static weft_js copy_of(weft_lowerer *l, weft_js array, const weft_typed_array *typed, weft_span span) {
    weft_js_values elements = {0};
    weft_spread(l, array, &elements, span);
    return weft_make_list(l, &elements, typed, span);
}

/* Lowers `new Array(...)` or `new Float32Array(...)`. An array made from a size starts with `filler`, or with
 * JavaScript's default if that is NULL. */
static weft_js construct(weft_lowerer *l, const weft_typed_array *typed, const weft_js_values *arguments,
                         const weft_js *filler, weft_span span) {
    if (typed && arguments->count > 1)
        WEFT_REFUSE(l->job, span, "A kernel's %s takes a size or an array, and nothing more", typed->name);
    if (arguments->count != 1 || (!typed && arguments->items[0].object))
        return weft_make_list(l, arguments, typed, span);
    if (arguments->items[0].object)
        return copy_of(l, arguments->items[0], typed, span);
    weft_js list = weft_blank_list(l, specialize_size(l, arguments->items[0], span), typed, span);
    list.object->may_have_holes = !filler && !typed;
    fill_list(l, list.object,
              filler  ? *filler
              : typed ? weft_js_number(l, weft_f64(l, 0))
                      : weft_js_undefined(l),
              span, true);
    return list;
}

/* Lowers `Array.from(source, callback)`, where the source is an array or `{length: n}`. */
static weft_js make_from(weft_lowerer *l, const weft_typed_array *typed, const weft_js_values *arguments,
                         weft_span span) {
    weft_js source = arguments->items[0], nothing = weft_js_undefined(l);
    bool has_callback =
        arguments->count > 1 && !weft_is_constant(arguments->items[1].tag, WEFT_TAG_UNDEFINED);
    bool is_size = weft_has_shape(source, WEFT_SHAPE_RECORD) && source.object->shape->length == 1;
    double length = 0;
    if (is_size) {
        weft_js size = weft_read_member(l, source, "length", span);
        bool is_literal = source.ownership == WEFT_FRESH && source.object->is_original;
        length = specialize_size(l, is_literal && !size.deferred_error ? source.object->initial->value : size,
                                 span);
    } else if (!has_callback || !weft_specialize_length(l, source, &length, span))
        return copy_of(l, source, typed, span);
    weft_js list = weft_blank_list(l, length, typed, span);
    if (has_callback)
        return weft_fill_from(l, list, is_size ? nothing : source, arguments->items[1], span);
    fill_list(l, list.object, nothing, span, true);
    return list;
}

static bool names_array_constructor(const weft_node *callee) {
    return callee->kind == WEFT_NODE_NAME && !callee->name.binding &&
           (strcmp(callee->name.text, "Array") == 0 || weft_find_typed_array(callee->name.text));
}

weft_js weft_lower_new(weft_lowerer *l, const weft_node *node) {
    const weft_node *callee = node->call.callee;
    if (!names_array_constructor(callee))
        WEFT_REFUSE(
            l->job, node->span,
            "In a kernel `new` makes only an Array or a typed array; for a record write `{x: 1, y: 2}`");
    weft_js_values arguments = weft_lower_elements(l, &node->call.arguments);
    return construct(l, weft_find_typed_array(callee->name.text), &arguments, NULL, node->span);
}

bool weft_call_array_builtin(weft_lowerer *l, const char *path, const weft_js_values *arguments,
                             weft_span span, weft_js *result) {
    const weft_typed_array *typed = weft_find_typed_array(path);
    const char *method = path + strcspn(path, ".");
    if (!typed && strncmp(path, "Array", strlen("Array")) != 0)
        return false;
    if (!*method && !typed)
        *result = construct(l, NULL, arguments, NULL, span);
    else if (strcmp(method, ".of") == 0)
        *result = weft_make_list(l, arguments, typed, span);
    else if (strcmp(method, ".from") == 0 && arguments->count > 0)
        *result = make_from(l, typed, arguments, span);
    else
        return false;
    return true;
}

/* Lowers `new Array(n).fill(v)` as one step, so that the array never holds `undefined`, which would count as
 * NaN among its possible values. Returns false for any other call. */
bool weft_lower_filled_array(weft_lowerer *l, const weft_node *call, weft_js *result) {
    const weft_node *made = call->call.callee->member.operand;
    if (strcmp(call->call.callee->member.name, "fill") != 0 || call->call.arguments.count > 1 ||
        (made->kind != WEFT_NODE_NEW && made->kind != WEFT_NODE_CALL) ||
        !names_array_constructor(made->call.callee) || made->call.arguments.count != 1)
        return false;
    weft_js_values size = weft_lower_elements(l, &made->call.arguments);
    weft_js filler = call->call.arguments.count ? weft_lower_retained(l, call->call.arguments.items[0])
                                                : weft_js_undefined(l);
    bool is_sized = size.count == 1 && !size.items[0].object;
    *result = construct(l, weft_find_typed_array(made->call.callee->name.text), &size, &filler, made->span);
    if (!is_sized)
        fill_list(l, result->object, filler, call->span, true);
    return true;
}

/* Returns the index that an argument of `slice` means. A negative one counts from the end. */
static uint32_t slice_bound(weft_lowerer *l, weft_js bound, uint32_t length, weft_span span) {
    double at = 0;
    if (!weft_specialize_number(l, weft_to_number(l, bound, span), &at))
        WEFT_REFUSE(l->job, span,
                    "The bounds of `slice` must be known before the kernel runs; copy with a loop");
    at = isnan(at) ? 0 : trunc(at);
    return (uint32_t)fmin(fmax(at < 0 ? at + length : at, 0), length);
}

static weft_js slice(weft_lowerer *l, weft_js array, const weft_js_values *arguments, weft_span span) {
    weft_js_values all = {0};
    weft_spread(l, array, &all, span);
    uint32_t first = arguments->count > 0 ? slice_bound(l, arguments->items[0], all.count, span) : 0;
    bool has_end = arguments->count > 1 && !weft_is_constant(arguments->items[1].tag, WEFT_TAG_UNDEFINED);
    uint32_t end = has_end ? slice_bound(l, arguments->items[1], all.count, span) : all.count;
    weft_js_values kept = {0};
    for (uint32_t i = first; i < end; i++)
        WEFT_PUSH(l->job, kept, all.items[i]);
    return weft_make_list(l, &kept, weft_typed_kind_of(l, array), span);
}

static weft_js concatenate(weft_lowerer *l, weft_js array, const weft_js_values *arguments, weft_span span) {
    weft_js_values elements = {0};
    weft_spread(l, array, &elements, span);
    for (uint32_t i = 0; i < arguments->count; i++) {
        weft_js item = arguments->items[i];
        if (weft_is_array(item) && !item.object->shape->typed)
            weft_spread(l, item, &elements, span);
        else
            WEFT_PUSH(l->job, elements, item);
    }
    return weft_make_list(l, &elements, NULL, span);
}

bool weft_call_copying_method(weft_lowerer *l, weft_js array, const char *name,
                              const weft_js_values *arguments, weft_span span, weft_js *result) {
    if (strcmp(name, "slice") == 0 || strcmp(name, "concat") == 0) {
        *result = (name[0] == 's' ? slice : concatenate)(l, array, arguments, span);
        result->object->may_have_holes = array.object->may_have_holes;
        for (uint32_t i = 0; i < arguments->count; i++)
            result->object->may_have_holes |=
                arguments->items[i].object && arguments->items[i].object->may_have_holes;
        return true;
    }
    if (strcmp(name, "fill") != 0 || arguments->count > 1 || !weft_has_shape(array, WEFT_SHAPE_LIST))
        return false;
    weft_require_writable(l, array, span);
    fill_list(l, array.object, arguments->count ? arguments->items[0] : weft_js_undefined(l), span, false);
    *result = array;
    return true;
}
