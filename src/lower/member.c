/* Lowers the reads `a.b` and `a[i]`. */
#include <string.h>

#include "lower/lowerer.h"

bool weft_may_rebind(const weft_node *node) {
    while (node->has_effects && node->kind == WEFT_NODE_BINARY && !weft_may_rebind(node->binary.right))
        node = node->binary.left;
    if (node->kind == WEFT_NODE_UPDATE)
        node = node->unary.operand;
    return node->has_effects;
}

bool weft_find_named_element(const weft_shape *shape, const char *name, uint32_t *index) {
    if (shape->kind == WEFT_SHAPE_RECORD)
        return weft_find_key(shape, name, index);
    static const char channels[] = "rgba";
    const char *channel = name[0] && !name[1] ? strchr(channels, name[0]) : NULL;
    if (channel)
        *index = (uint32_t)(channel - channels);
    return channel && (shape->kind == WEFT_SHAPE_VIEW || *index < shape->length);
}

static _Noreturn void refuse_non_array(weft_lowerer *l, weft_js base, weft_span span) {
    weft_require_present(l, base);
    WEFT_REFUSE(l->job, span, "An array is needed here, but this is %s; %s", weft_describe_value(l, base),
                weft_has_shape(base, WEFT_SHAPE_RECORD) ? "name the field, as in `point.x`"
                : base.object || base.tag->op == WEFT_OP_CONST
                    ? "check the order of the arguments and the number of indices"
                    : "if it becomes an array later in a loop, start it as an array of that length");
}

/* `[]` does not show what its items would be, so it comes as an array of numbers. Returns whether a scalar
 * that is used as an object may be an item of one. If so the code is for such calls alone, and checks that
 * the scalar was read outside an array. */
static bool may_be_missing_item(weft_lowerer *l, weft_js value, weft_span span) {
    const weft_interface *interface = l->request->interface;
    if (value.object || (value.tag->op == WEFT_OP_CONST && !weft_is_constant(value.tag, WEFT_TAG_OUTSIDE)))
        return false;
    for (uint32_t i = 0; i < interface->array_count; i++) {
        uint32_t size = interface->arrays[i].first_param + WEFT_ARRAY_PARAM_SIZE;
        if (interface->arrays[i].rank != 1 || interface->arrays[i].has_sample ||
            interface->params[size].value != 0 || weft_bound_of(interface, i)->value == WEFT_BOUND_OF_TYPED)
            continue;
        weft_specialize_number(l, weft_param_value(l, size), &(double){0});
        weft_build_failure(&l->build, weft_build_with(&l->build, WEFT_OP_NE, value.tag, WEFT_TAG_OUTSIDE),
                           (weft_notice){"An object or an array is needed here, but this is neither", span});
        return true;
    }
    return false;
}

weft_inst *weft_length_of(weft_lowerer *l, weft_js base, weft_span span) {
    weft_check_base(l, base, false, span);
    if (weft_has_shape(base, WEFT_SHAPE_VIEW))
        return weft_view_length(l, base.object);
    if (weft_has_shape(base, WEFT_SHAPE_GROWING))
        return weft_list_length(l, base.object->shape->list);
    if (weft_has_shape(base, WEFT_SHAPE_ARGUMENTS))
        return weft_f64(l, base.object->shape->frame->arguments.count);
    if (may_be_missing_item(l, base, span))
        return weft_f64(l, 0);
    if (!weft_has_shape(base, WEFT_SHAPE_LIST))
        refuse_non_array(l, base, span);
    return weft_f64(l, base.object->shape->length);
}

/* Returns whether a scalar may stand for an object that this trial has yet to come to; see inference.c. */
static bool is_unknown(const weft_lowerer *l, weft_js value) {
    return l->is_trial && !value.object;
}

static weft_js absent_field(weft_lowerer *l, weft_js record, const char *name, weft_span span) {
    weft_refuse_opaque(l, name, span);
    const char *message = weft_job_format(l->job, "There is no field `%s` in %s; check its spelling", name,
                                          weft_describe_value(l, record));
    return weft_defer_error(l, weft_js_undefined(l), (weft_deferred_error){message, span, false});
}

weft_js weft_read_member(weft_lowerer *l, weft_js base, const char *name, weft_span span) {
    weft_require_present(l, base);
    if (is_unknown(l, base) || may_be_missing_item(l, base, span))
        return base;
    if (!base.object)
        WEFT_REFUSE(l->job, span,
                    "`%s` cannot be read here, because this is %s; make it an object or an array first", name,
                    weft_describe_value(l, base));
    const weft_shape *shape = base.object->shape;
    uint32_t index = 0;
    if (shape->kind == WEFT_SHAPE_BUILTIN)
        return weft_read_builtin_member(l, shape->builtin, name, span);
    if (shape->kind == WEFT_SHAPE_RECORD) {
        weft_check_base(l, base, false, span);
        return weft_find_key(shape, name, &index)
                   ? weft_read_element(l, base.object, weft_place_at(l, index), span)
                   : absent_field(l, base, name, span);
    }
    if (strcmp(name, "length") == 0) {
        if (shape->kind == WEFT_SHAPE_VIEW && shape->depth == 0 && base.object->likely_array)
            base.object->likely_array->is_measured = true;
        return weft_js_number(l, weft_length_of(l, base, span));
    }
    if (!weft_find_named_element(shape, name, &index))
        WEFT_REFUSE(l->job, span,
                    "This is %s, which has no `%s`; an array has `[i]`, `.length` and `.r .g .b .a`",
                    weft_describe_value(l, base), name);
    return weft_read_index(l, base, weft_f64(l, index), span);
}

weft_js weft_lower_member(weft_lowerer *l, const weft_node *node) {
    weft_js base = weft_lower_expression(l, node->member.operand);
    return weft_read_member(l, base, node->member.name, node->member.name_span);
}

weft_element_place weft_place_of_index(weft_lowerer *l, const weft_object *list, weft_inst *index) {
    return (weft_element_place){weft_build_with(&l->build, WEFT_OP_INSIDE, index, list->shape->length),
                                weft_build_cast(&l->build, WEFT_OP_TO_INDEX, WEFT_I32, index)};
}

static weft_js read_argument(weft_lowerer *l, const weft_frame *frame, const weft_inst *index,
                             weft_span span) {
    if (index->op != WEFT_OP_CONST)
        WEFT_REFUSE(l->job, span,
                    "`arguments` takes only a plain number as its index; name the parameters instead");
    double position = weft_constant_number(index);
    return position >= 0 && position < frame->arguments.count ? frame->arguments.items[(uint32_t)position]
                                                              : weft_js_undefined(l);
}

weft_js weft_read_index(weft_lowerer *l, weft_js base, weft_inst *index, weft_span span) {
    weft_check_base(l, base, false, span);
    if (weft_has_shape(base, WEFT_SHAPE_VIEW))
        return weft_index_view(l, base.object, &index, 1, span);
    if (weft_has_shape(base, WEFT_SHAPE_GROWING))
        return weft_read_listed(l, base.object->shape->list, index, span);
    if (is_unknown(l, base) || may_be_missing_item(l, base, span))
        return base;
    if (weft_has_shape(base, WEFT_SHAPE_ARGUMENTS))
        return read_argument(l, base.object->shape->frame, index, span);
    if (!weft_has_shape(base, WEFT_SHAPE_LIST))
        refuse_non_array(l, base, span);
    return weft_read_element(l, base.object, weft_place_of_index(l, base.object, index), span);
}

/* Returns how many of the indices that follow a view address the view itself. A whole array takes more than
 * it has axes, as in gpu.js; but a last one is left for the component of a vector. */
static uint32_t indices_for_view(const weft_object *view, uint32_t available) {
    uint32_t count = weft_view_axes_left(view);
    uint32_t spare = available - (view->shape->components > 1);
    if (view->shape->depth == 0 && !view->shape->columns && spare > count && count < WEFT_AXIS_COUNT)
        count = spare < WEFT_AXIS_COUNT ? spare : WEFT_AXIS_COUNT;
    return count < available ? count : available;
}

/* Takes from the end of `chain` the indices that address a view. */
static weft_js index_view(weft_lowerer *l, weft_js base, weft_nodes *chain) {
    const weft_object *view = base.object;
    weft_inst *indices[WEFT_MAX_RANK] = {0};
    uint32_t count = indices_for_view(view, chain->count);
    bool is_along_grid = count > 1 && count <= WEFT_AXIS_COUNT && count == view->shape->rank &&
                         !view->shape->columns && l->request->grid_rank == 1;
    for (uint32_t i = 0; i < count; i++) {
        const weft_node *node = chain->items[--chain->count]->binary.right;
        weft_js index = weft_lower_expression(l, node);
        indices[i] = weft_to_number(l, index, node->span);
        is_along_grid &= index.is_absent_axis == (i + 1 < count);
    }
    weft_span span = chain->items[chain->count]->span;
    weft_check_base(l, base, false, span);
    return is_along_grid ? weft_read_along_grid(l, view, indices[count - 1], span)
                         : weft_index_view(l, view, indices, count, span);
}

/* Takes the next step of `chain` from `value`, or for a view as many as address it. */
static weft_js take_step(weft_lowerer *l, weft_js value, weft_nodes *chain) {
    if (weft_has_shape(value, WEFT_SHAPE_VIEW))
        return index_view(l, value, chain);
    const weft_node *step = chain->items[--chain->count];
    weft_span span = step->binary.left->span;
    if (weft_may_rebind(step->binary.right))
        value = weft_retain(l, value, span);
    return weft_read_index(l, value, weft_lower_number(l, step->binary.right), span);
}

/* Adds the steps of `a[i][j][k]` to `chain`, last index first, and lowers `a`. */
static weft_js lower_root(weft_lowerer *l, const weft_node *node, weft_nodes *chain) {
    for (; node->kind == WEFT_NODE_INDEX; node = node->binary.left)
        WEFT_PUSH(l->job, *chain, (weft_node *)node);
    return weft_lower_expression(l, node);
}

weft_js weft_lower_index(weft_lowerer *l, const weft_node *node) {
    weft_nodes chain = {0};
    weft_js value = lower_root(l, node, &chain);
    while (chain.count)
        value = take_step(l, value, &chain);
    return value;
}

weft_js weft_lower_target_base(weft_lowerer *l, const weft_node *target, weft_nodes *steps) {
    bool is_member = target->kind == WEFT_NODE_MEMBER;
    if (is_member &&
        !weft_find_named_element(&(weft_shape){.kind = WEFT_SHAPE_VIEW}, target->member.name, &(uint32_t){0}))
        return weft_lower_expression(l, target->member.operand);
    WEFT_PUSH(l->job, *steps, (weft_node *)target);
    weft_js value = lower_root(l, is_member ? target->member.operand : target->binary.left, steps);
    while (steps->count > 1) {
        if (weft_has_shape(value, WEFT_SHAPE_VIEW) &&
            (!value.object->shape->columns || steps->count <= weft_view_axes_left(value.object)))
            break;
        value = take_step(l, value, steps);
    }
    return value;
}
