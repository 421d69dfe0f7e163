/* Lowers scopes and variables. A variable that is given one value is just a name for it. Any other lives in a
 * holder, which is an object with one element. */
#include "lower/outer_names.h"

void weft_begin_lifetime(weft_lowerer *l) {
    weft_lifetime *lifetime = WEFT_NEW(l->job, weft_lifetime);
    *lifetime = (weft_lifetime){l->lifetime, l->lifetime ? l->lifetime->depth + 1 : 0, UINT32_MAX};
    l->lifetime = lifetime;
}

void weft_end_lifetime(weft_lowerer *l) {
    l->lifetime->end = l->clock;
    l->lifetime = l->lifetime->outer;
}

void weft_store_in_holder(weft_lowerer *l, weft_object *holder, const void *site, weft_js value,
                          weft_span span) {
    if (weft_has_shape(value, WEFT_SHAPE_FUNCTION) && value.object->shape->frame &&
        !(holder->name && holder->name->write_count == 1 && !holder->name->is_assigned))
        WEFT_REFUSE(
            l->job, span,
            "A function cannot be assigned, chosen or returned; declare it with `const` or `function`, "
            "and call it by that name");
    if (weft_has_shape(value, WEFT_SHAPE_VIEW))
        value = weft_read_row_as_inferred(l, holder, site, value, span);
    weft_store_element(l, holder, weft_place_at(l, 0), weft_retain(l, value, span), span);
    holder->has_held_number |= !value.object && !weft_is_surely_nullish(value.tag);
    if (value.holder && value.holder != holder)
        value.holder->copied_to = holder;
    holder->has_held_null |= weft_is_constant(value.tag, WEFT_TAG_NULL);
    weft_infer_from_store(l, holder, site, value);
}

weft_js weft_take_from_holder(weft_lowerer *l, weft_object *holder, weft_span span) {
    weft_js value = weft_read_element(l, holder, weft_place_at(l, 0), span);
    if (value.ownership == WEFT_BORROWED) {
        value.ownership = WEFT_FRESH;
        value.object->parent = NULL;
        value.object->lifetime = holder->lifetime;
    }
    return value;
}

static bool has_one_value(const weft_binding *binding) {
    return binding->write_count <= 1 && !binding->is_assigned;
}

static void give_holder(weft_lowerer *l, weft_variable *variable, const weft_binding *binding) {
    weft_object *holder = variable->holder = weft_new_holder(l);
    holder->tags->scope = holder->numbers->scope = variable->region;
    holder->lifetime = variable->lifetime;
    holder->created_at = variable->created_at;
    holder->name = binding;
    weft_prepare_holder(l, holder, binding);
}

void weft_open_scope(weft_lowerer *l, const weft_scope *scope) {
    weft_begin_lifetime(l);
    for (uint32_t i = 0; i < scope->count; i++) {
        const weft_binding *binding = scope->items[i];
        weft_variable *variable = &l->frame->variables[binding->index];
        *variable = (weft_variable){.region = l->build.region,
                                    .lifetime = l->lifetime,
                                    .created_at = l->clock,
                                    .loop_depth = l->loop_depth};
        if (binding->kind == WEFT_BINDING_FUNCTION) {
            variable->is_declared = true;
            variable->value = weft_function_value(l, binding->function);
            variable->value_region = l->build.region;
        } else if (binding->kind == WEFT_BINDING_VAR) {
            variable->is_declared = true;
            give_holder(l, variable, binding);
            weft_store_element(l, variable->holder, weft_place_at(l, 0), weft_js_undefined(l), binding->span);
        }
    }
}

void weft_close_scope(weft_lowerer *l, const weft_scope *scope) {
    for (uint32_t i = 0; i < scope->count; i++)
        l->frame->variables[scope->items[i]->index].is_declared = false;
    weft_end_lifetime(l);
}

weft_variable *weft_find_variable(weft_lowerer *l, const weft_binding *binding) {
    weft_frame *frame = l->frame;
    while (frame->function != binding->owner)
        frame = frame->outer;
    return &frame->variables[binding->index];
}

static weft_variable *find_declared(weft_lowerer *l, const weft_node *name) {
    weft_variable *variable = weft_find_variable(l, name->name.binding);
    if (!variable->is_declared)
        WEFT_REFUSE(l->job, name->span, "`%s` is used before its declaration; move the declaration up",
                    name->name.text);
    return variable;
}

weft_js weft_read_variable(weft_lowerer *l, const weft_node *name) {
    if (!name->name.binding) {
        weft_js value;
        if (!weft_read_outer_name(l, name, &value) && !weft_read_added_function(l, name->name.text, &value) &&
            !weft_read_global(l, name->name.text, &value))
            weft_refuse_unknown_name(l, name);
        return value;
    }
    const weft_variable *variable = find_declared(l, name);
    if (variable->value_region && variable->value_region->is_open)
        return variable->value;
    weft_object *holder = variable->holder;
    bool may_be_filled_later =
        !holder->slots && !holder->has_held_number && l->loop_depth > variable->loop_depth;
    if (may_be_filled_later && weft_assume_empty(l, name->name.binding))
        return holder->has_held_null ? weft_js_null(l) : weft_js_undefined(l);
    return weft_read_element(l, holder, weft_place_at(l, 0), name->span);
}

void weft_declare_variable(weft_lowerer *l, const weft_node *name, weft_js value) {
    const weft_binding *binding = name->name.binding;
    weft_variable *variable = weft_find_variable(l, binding);
    variable->is_declared = true;
    if (has_one_value(binding)) {
        value = weft_retain(l, value, name->span);
        value.ownership = WEFT_SHARED;
        weft_extend_life(value, variable->lifetime);
        if (value.object && !binding->owner->is_library)
            weft_note_name(value.object, binding, variable->lifetime);
        variable->value = value;
        variable->value_region = l->build.region;
        if (l->build.region == variable->region)
            return;
        /* A `var` in a branch may be read after it, from the holder. */
        value.deferred_error = NULL;
    }
    if (!variable->holder)
        give_holder(l, variable, binding);
    weft_store_in_holder(l, variable->holder, binding, value, name->span);
}

void weft_assign_variable(weft_lowerer *l, const weft_node *name, weft_js value) {
    if (!name->name.binding && weft_find_outer_name(l, name))
        WEFT_REFUSE(
            l->job, name->span,
            "`%s` is outside the kernel, so it is read-only; copy it to a variable of the kernel's own",
            name->name.text);
    if (!name->name.binding)
        WEFT_REFUSE(l->job, name->span,
                    "Identifier is not defined: `%s`. A kernel cannot assign to the variables around it; "
                    "declare it with `let`",
                    name->name.text);
    weft_store_in_holder(l, find_declared(l, name)->holder, name->name.binding, value, name->span);
}
