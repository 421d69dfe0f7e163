/* Lowers assignments to the elements of array arguments, and the functions of `Atomics`.
 *
 *   a[i] = v      a STORE
 *   a[i] += v     an UPDATE, which any number of cells may make to one element
 *   a[i] *= v     a FETCH and a STORE */
#include "lower/in_place.h"

#include <string.h>

#include "base/memory.h"
#include "ir/result_conversion.h"

static uint32_t count_writes(const weft_target *target) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < target->places.count; i++)
        count += target->places.items[i].array->write_count;
    return count;
}

/* `component` is the index of the one that is meant, or NULL for all. */
static weft_target *locate(weft_lowerer *l, weft_js view, weft_inst *const *indices, weft_inst *component,
                           weft_span span) {
    weft_builder *b = &l->build;
    uint32_t components = view.object->shape->components;
    weft_target *target = WEFT_NEW(l->job, weft_target);
    *target = (weft_target){.vector_length = components > 1 && !component ? components : 0, .span = span};
    weft_check_base(l, view, false, span);
    for (uint32_t k = 0; k < components; k++) {
        weft_inst *is_meant =
            component ? weft_build_with(b, WEFT_OP_EQ, weft_build_unary(b, WEFT_OP_TRUNC, component), k)
                      : weft_bool(l, true);
        weft_locations places = weft_locate_in_view(l, view.object, indices, k, span);
        for (uint32_t i = 0; i < places.count; i++) {
            places.items[i].guard = weft_build_binary(b, WEFT_OP_AND, places.items[i].guard, is_meant);
            WEFT_PUSH(l->job, target->places, places.items[i]);
        }
    }
    view.object->likely_array->elements->is_assigned = true;
    target->write_count = count_writes(target);
    return target;
}

const weft_target *weft_lower_target(weft_lowerer *l, weft_js view, weft_nodes steps) {
    weft_span span = steps.items[0]->span;
    uint32_t axes = weft_view_axes_left(view.object), count = steps.count;
    if (count < axes)
        WEFT_REFUSE(l->job, span,
                    "A whole row of an array cannot be replaced; assign to each of its elements");
    if (count > axes + (view.object->shape->components > 1))
        WEFT_REFUSE(l->job, span, "This has more indices than the array has axes; give one for each");
    weft_inst *indices[WEFT_MAX_RANK + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const weft_node *step = steps.items[count - 1 - i];
        uint32_t channel = 0;
        bool is_channel = step->kind == WEFT_NODE_MEMBER &&
                          weft_find_named_element(view.object->shape, step->member.name, &channel);
        indices[i] = is_channel ? weft_f64(l, channel) : weft_lower_number(l, step->binary.right);
    }
    return locate(l, view, indices, indices[axes], span);
}

weft_js weft_read_target(weft_lowerer *l, const weft_target *target) {
    if (target->vector_length)
        WEFT_REFUSE(
            l->job, target->span,
            "A number is needed here, but this is a vector; index it, and work on one element at a time");
    weft_js value = {.tag = weft_i32(l, WEFT_TAG_OUTSIDE), .number = weft_f64(l, 0)};
    for (uint32_t i = 0; i < target->places.count; i++) {
        weft_location place = target->places.items[i];
        weft_js held = weft_fetch(l, place);
        value.tag = i ? weft_build_select(&l->build, place.guard, held.tag, value.tag) : held.tag;
        value.number = i ? weft_build_select(&l->build, place.guard, held.number, value.number) : held.number;
    }
    return value;
}

static void fail_unless_inside(weft_lowerer *l, const weft_target *target, const char *cause) {
    weft_inst *is_inside = weft_bool(l, false);
    for (uint32_t i = 0; i < target->places.count; i++)
        is_inside = weft_build_binary(&l->build, WEFT_OP_OR, is_inside, target->places.items[i].guard);
    weft_build_failure(&l->build, weft_build_unary(&l->build, WEFT_OP_NOT, is_inside),
                       (weft_notice){cause, target->span});
}

/* JavaScript drops a write outside a typed array, as the guard does. A plain array would grow. */
static void begin_write(weft_lowerer *l, const weft_target *target) {
    bool are_all_plain = true;
    for (uint32_t i = 0; i < target->places.count; i++) {
        target->places.items[i].array->write_count++;
        are_all_plain &= target->places.items[i].kind != NULL;
    }
    l->has_written = true;
    if (are_all_plain)
        fail_unless_inside(l, target,
                           "This writes outside a plain array, which a kernel cannot make longer; make the "
                           "array at its full size, or test the index first");
}

static void store(weft_lowerer *l, weft_inst *guard, weft_inst *element, weft_inst *value) {
    weft_build_access(l, WEFT_OP_STORE, WEFT_VOID, WEFT_UPDATE_ADD, (weft_inst *[]){guard, element, value});
}

static void store_kind(weft_lowerer *l, weft_location place, weft_inst *tag) {
    if (place.kind)
        store(l, place.guard, place.kind, weft_kind_of_tag(l, tag));
}

void weft_write_target(weft_lowerer *l, const weft_target *target, weft_js value) {
    weft_js_values values = {0};
    if (target->vector_length && weft_is_array(value))
        weft_spread(l, value, &values, target->span);
    else
        WEFT_PUSH(l->job, values, value);
    if (target->vector_length && values.count != target->vector_length)
        WEFT_REFUSE(l->job, target->span, "This cell holds %u numbers, but is given %u",
                    target->vector_length, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i].object)
            WEFT_REFUSE(l->job, target->span,
                        "An element of an argument holds a number, but this gives it %s",
                        weft_describe_value(l, values.items[i]));
    begin_write(l, target);
    for (uint32_t i = 0; i < target->places.count; i++) {
        weft_location place = target->places.items[i];
        const weft_array_info *array = place.array->elements;
        weft_js own = values.items[target->vector_length ? place.element->detail.component : 0];
        store(
            l, place.guard, place.element,
            weft_build_stored(&l->build, array->element, array->form, weft_to_number(l, own, target->span)));
        store_kind(l, place, own.tag);
    }
}

static bool wraps(const weft_array_info *array) {
    return weft_element_is_integer(array->element) && !(array->form & WEFT_ARRAY_CLAMPED);
}

/* Builds the UPDATEs, whose type is that of `value`, and returns what the element held. */
static weft_inst *update_places(weft_lowerer *l, const weft_target *target, weft_update update,
                                weft_inst *value, weft_inst *expected) {
    weft_builder *b = &l->build;
    weft_inst *before = weft_f64(l, 0);
    begin_write(l, target);
    for (uint32_t i = 0; i < target->places.count; i++) {
        weft_location place = target->places.items[i];
        weft_inst *held = weft_build_access(l, WEFT_OP_UPDATE, value->type, update,
                                            (weft_inst *[]){place.guard, place.element, value, expected});
        bool is_unsigned = held->type == WEFT_I32 && place.array->elements->element == WEFT_UINT32;
        held = is_unsigned ? weft_build_cast(b, WEFT_OP_UNSIGNED, WEFT_F64, held)
                           : weft_build_convert(b, WEFT_F64, held);
        before = i ? weft_build_select(b, place.guard, held, before) : held;
        store_kind(l, place, weft_i32(l, WEFT_TAG_NUMBER));
    }
    return before;
}

/* Returns the target without its places in arrays that do not hold wrapping integers. */
static weft_target integer_places(weft_lowerer *l, const weft_target *target) {
    weft_target kept = {.span = target->span};
    for (uint32_t i = 0; i < target->places.count; i++)
        if (wraps(target->places.items[i].array->elements))
            WEFT_PUSH(l->job, kept.places, target->places.items[i]);
    return kept;
}

/* JavaScript reads the element before it runs the right side, which shows if that writes the array. */
bool weft_update_target(weft_lowerer *l, const weft_target *target, weft_operator op, weft_inst *operand,
                        weft_inst **before) {
    weft_update update = op == WEFT_OPERATOR_BIT_AND   ? WEFT_UPDATE_AND
                         : op == WEFT_OPERATOR_BIT_OR  ? WEFT_UPDATE_OR
                         : op == WEFT_OPERATOR_BIT_XOR ? WEFT_UPDATE_XOR
                                                       : WEFT_UPDATE_ADD;
    bool has_step = update == WEFT_UPDATE_ADD
                        ? op == WEFT_OPERATOR_ADD || op == WEFT_OPERATOR_SUBTRACT
                        : integer_places(l, target).places.count == target->places.count;
    if (!has_step || count_writes(target) != target->write_count)
        return false;
    if (op != WEFT_OPERATOR_ADD)
        operand = op == WEFT_OPERATOR_SUBTRACT ? weft_build_unary(&l->build, WEFT_OP_NEG, operand)
                                               : weft_to_int32(l, operand);
    *before = update_places(l, target, update, operand, weft_i32(l, 0));
    return true;
}

/* ---- Atomics ---- */

typedef struct atomic_function {
    const char *name;
    weft_update update;
    uint32_t argument_count;
} atomic_function;

/* A load is an OR with 0, which changes nothing. */
static const atomic_function atomic_functions[] = {{"add", WEFT_UPDATE_ADD, 3},
                                                   {"sub", WEFT_UPDATE_ADD, 3},
                                                   {"and", WEFT_UPDATE_AND, 3},
                                                   {"or", WEFT_UPDATE_OR, 3},
                                                   {"xor", WEFT_UPDATE_XOR, 3},
                                                   {"load", WEFT_UPDATE_OR, 2},
                                                   {"exchange", WEFT_UPDATE_EXCHANGE, 3},
                                                   {"store", WEFT_UPDATE_EXCHANGE, 3},
                                                   {"compareExchange", WEFT_UPDATE_COMPARE_EXCHANGE, 4}};

static const atomic_function *find_atomic_function(const char *name) {
    for (size_t i = 0; i < WEFT_COUNT_OF(atomic_functions); i++)
        if (strcmp(name, atomic_functions[i].name) == 0)
            return &atomic_functions[i];
    return NULL;
}

bool weft_is_atomic_function(const char *name) {
    return find_atomic_function(name);
}

static weft_target atomic_target(weft_lowerer *l, const atomic_function *function,
                                 const weft_js_values *arguments, weft_span span) {
    if (arguments->count < function->argument_count)
        WEFT_REFUSE(l->job, span, "`Atomics.%s` takes %u arguments, but is given %u", function->name,
                    function->argument_count, arguments->count);
    weft_js view = arguments->items[0];
    if (!weft_has_shape(view, WEFT_SHAPE_VIEW) || weft_view_axes_left(view.object) != 1 ||
        view.object->shape->components != 1 || view.object->shape->columns ||
        !wraps(view.object->likely_array->elements))
        WEFT_REFUSE(l->job, span,
                    "`Atomics.%s` takes an argument of the kernel that is an array of integers, such as an "
                    "Int32Array, or a row of one; to add up other numbers, use `+=`",
                    function->name);
    weft_inst *index = weft_to_number(l, arguments->items[1], span);
    weft_target target = integer_places(l, locate(l, view, &index, NULL, span));
    fail_unless_inside(l, &target, "This gives `Atomics` an index outside its array; test the index first");
    return target;
}

static bool is_any_written(const weft_target *target) {
    for (uint32_t i = 0; i < target->places.count; i++)
        if (target->places.items[i].array->elements->is_written)
            return true;
    return false;
}

weft_inst *weft_call_atomic(weft_lowerer *l, const char *name, const weft_js_values *arguments,
                            weft_span span) {
    weft_builder *b = &l->build;
    const atomic_function *function = find_atomic_function(name);
    weft_target target = atomic_target(l, function, arguments, span);
    bool is_load = strcmp(name, "load") == 0;
    if (is_load && !is_any_written(&target))
        return weft_read_index(l, arguments->items[0], weft_to_number(l, arguments->items[1], span), span)
            .number;
    weft_inst *number =
        is_load ? weft_f64(l, 0) : weft_to_number(l, arguments->items[function->argument_count - 1], span);
    weft_inst *value = weft_to_int32(l, number);
    weft_inst *expected = function->update == WEFT_UPDATE_COMPARE_EXCHANGE
                              ? weft_to_int32(l, weft_to_number(l, arguments->items[2], span))
                              : weft_i32(l, 0);
    weft_inst *before =
        update_places(l, &target, function->update,
                      strcmp(name, "sub") == 0 ? weft_build_unary(b, WEFT_OP_NEG, value) : value, expected);
    if (strcmp(name, "store") != 0)
        return before;
    weft_inst *whole = weft_build_unary(b, WEFT_OP_TRUNC, number);
    return weft_build_select(b, weft_build_unary(b, WEFT_OP_TRUTHY, whole), whole, weft_f64(l, 0));
}
