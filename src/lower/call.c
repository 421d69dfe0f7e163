/* Lowers calls, by finding the function that each one means: a local one, an added one, a built-in or a
 * method. */
#include <string.h>

#include "lower/outer_names.h"

weft_js weft_function_value(weft_lowerer *l, const weft_function *function) {
    return weft_static_value(
        l, (weft_shape){.kind = WEFT_SHAPE_FUNCTION, .function = function, .frame = l->frame});
}

bool weft_is_callable(weft_js value) {
    return weft_has_shape(value, WEFT_SHAPE_FUNCTION) || weft_has_shape(value, WEFT_SHAPE_BUILTIN);
}

static weft_js call_value(weft_lowerer *l, weft_js callee, weft_js_values arguments, weft_span span) {
    if (!weft_is_callable(callee))
        WEFT_REFUSE(l->job, span, "Only a function can be called, and this is %s",
                    weft_describe_value(l, callee));
    const weft_shape *shape = callee.object->shape;
    return shape->builtin ? weft_call_builtin(l, shape->builtin, &arguments, span)
                          : weft_call_function(l, shape, arguments, span);
}

static weft_js find_as_last_resort(weft_lowerer *l, const char *name, weft_span span) {
    weft_js callee;
    if (!weft_read_unlisted_native(l, name, &callee))
        weft_refuse_unknown_function(l, name, span);
    return callee;
}

/* As in gpu.js, a name that is not a local function means the added one, even in `const noise = noise(x)`. */
static weft_js find_named_callee(weft_lowerer *l, const weft_node *name) {
    weft_js callee = {0};
    const weft_binding *binding = name->name.binding;
    if (!binding && weft_read_outer_name(l, name, &callee))
        return callee;
    if (binding && weft_find_variable(l, binding)->is_declared)
        callee = weft_read_variable(l, name);
    bool is_kernel = binding && binding->function == l->inference->kernel;
    if ((weft_is_callable(callee) && !is_kernel) || weft_read_added_callee(l, name, &callee))
        return callee;
    if (binding)
        return weft_read_variable(l, name);
    if (l->request->is_graphical && strcmp(name->name.text, "color") == 0)
        return weft_builtin_value(l, "this.color"); /* gpu.js's shaders have it under that name. */
    return weft_read_global(l, name->name.text, &callee)
               ? callee
               : find_as_last_resort(l, name->name.text, name->span);
}

/* Returns whether `node` is a name from outside the kernel that has no value, such as the `helpers` of
 * `helpers.f(x)`, or a path from one. */
static bool is_outer_path(weft_lowerer *l, const weft_node *node) {
    while (node->kind == WEFT_NODE_MEMBER)
        node = node->member.operand;
    weft_js known;
    return node->kind == WEFT_NODE_NAME && !node->name.binding && !weft_find_outer_name(l, node) &&
           !weft_read_added_function(l, node->name.text, &known) &&
           !weft_read_global(l, node->name.text, &known);
}

/* Lowers `f.call(self, a, b)` or `f.apply(self, [a, b])`. Whatever `self` is, `this` is the kernel's. */
static weft_js call_indirectly(weft_lowerer *l, weft_js callee, const weft_node *node, bool is_apply) {
    weft_nodes rest = node->call.arguments;
    if (rest.count) {
        if (rest.items[0]->has_effects)
            weft_lower_for_effect(l, rest.items[0]);
        rest = (weft_nodes){rest.items + 1, rest.count - 1, 0};
    }
    weft_js_values given = weft_lower_elements(l, &rest);
    weft_js_values arguments = is_apply ? (weft_js_values){0} : given;
    if (is_apply && given.count)
        weft_spread(l, given.items[0], &arguments, node->span);
    return call_value(l, callee, arguments, node->span);
}

static weft_js find_outer_callee(weft_lowerer *l, const weft_node *member) {
    weft_js callee;
    const weft_node *owner = member->member.operand;
    if (is_outer_path(l, owner) ? weft_read_added_callee(l, member, &callee)
                                : weft_read_added_function(l, member->member.name, &callee))
        return callee;
    return find_as_last_resort(l, member->member.name, member->member.name_span);
}

static weft_js lower_method_call(weft_lowerer *l, const weft_node *node) {
    const weft_node *member = node->call.callee;
    const weft_node *owner_node = member->member.operand;
    const char *name = member->member.name;
    bool is_apply = strcmp(name, "apply") == 0;
    bool is_indirect = is_apply || strcmp(name, "call") == 0;
    weft_js callee;
    if (weft_lower_filled_array(l, node, &callee))
        return callee;
    if (is_outer_path(l, owner_node)) {
        if (is_indirect && owner_node->kind == WEFT_NODE_MEMBER)
            return call_indirectly(l, find_outer_callee(l, owner_node), node, is_apply);
        callee = find_outer_callee(l, member);
    } else {
        weft_js owner = weft_lower_expression(l, owner_node);
        if (weft_is_array(owner))
            return weft_call_array_method(l, owner, node);
        if (is_indirect && weft_is_callable(owner))
            return call_indirectly(l, owner, node, is_apply);
        bool is_this =
            weft_has_shape(owner, WEFT_SHAPE_BUILTIN) && strcmp(owner.object->shape->builtin, "this") == 0;
        bool is_scatter =
            strcmp(name, "scatter") == 0 && (l->request->interface->collective.kind == WEFT_SCATTERING ||
                                             !weft_read_added_function(l, name, &callee));
        callee = is_this && strcmp(name, "color") != 0 && !is_scatter
                     ? find_outer_callee(l, member)
                     : weft_read_member(l, owner, name, member->member.name_span);
    }
    return call_value(l, callee, weft_lower_elements(l, &node->call.arguments), node->span);
}

/* esbuild's `keepNames` wraps a function as `__name(f, "f")`, and a minifier leaves a letter or two of that
 * helper's name. Returns whether `node` is such a call, and gives the wrapped function if so. */
static bool lower_named_function(weft_lowerer *l, const weft_node *node, weft_js *function) {
    enum { LONGEST_MINIFIED_NAME = 3 };
    const weft_node *callee = node->call.callee;
    const weft_nodes *arguments = &node->call.arguments;
    if (callee->kind != WEFT_NODE_NAME || arguments->count != 2 ||
        arguments->items[1]->kind != WEFT_NODE_STRING || strlen(callee->name.text) > LONGEST_MINIFIED_NAME ||
        !is_outer_path(l, callee))
        return false;
    const weft_node *wrapped = arguments->items[0];
    if (wrapped->kind != WEFT_NODE_FUNCTION && wrapped->kind != WEFT_NODE_NAME)
        return false;
    *function = weft_lower_expression(l, wrapped);
    return weft_has_shape(*function, WEFT_SHAPE_FUNCTION);
}

weft_js weft_lower_call(weft_lowerer *l, const weft_node *node) {
    const weft_node *named = node->call.callee;
    if (weft_is_console_call(node)) {
        weft_lower_console_call(l, node);
        return weft_js_undefined(l);
    }
    if (named->kind == WEFT_NODE_MEMBER)
        return lower_method_call(l, node);
    weft_js callee;
    if (lower_named_function(l, node, &callee))
        return callee;
    callee = named->kind == WEFT_NODE_NAME ? find_named_callee(l, named) : weft_lower_expression(l, named);
    return call_value(l, callee, weft_lower_elements(l, &node->call.arguments), node->span);
}
