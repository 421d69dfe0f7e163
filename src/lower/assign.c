/* Lowers assignments, `++` and `--`, and destructuring. */
#include <string.h>

#include "lower/in_place.h"

/* The target of an assignment: a variable, an element of an object or of an argument, or the length of a
 * growing list. */
typedef struct reference {
    const weft_node *node;
    weft_js base;
    weft_element_place place;
    struct weft_growing_list *list; /* the base, if that is a growing list */
    weft_inst *index;               /* the index in that list, or NULL for its length */
    const weft_target *in_place;    /* the element, if the base is an array argument */
} reference;

void weft_require_writable(weft_lowerer *l, weft_js base, weft_span span) {
    weft_require_present(l, base);
    if (weft_has_shape(base, WEFT_SHAPE_VIEW) || (base.object && base.object->is_read_only))
        WEFT_REFUSE(l->job, span,
                    "Arguments and constants are read-only, but for the numbers in an array that is an "
                    "argument; return the new value, or work on a local copy");
    if (!weft_has_shape(base, WEFT_SHAPE_LIST) && !weft_has_shape(base, WEFT_SHAPE_RECORD))
        WEFT_REFUSE(l->job, span, "This is %s, which is read-only; assign to a local variable instead",
                    weft_describe_value(l, base));
    weft_check_base(l, base, true, span);
}

/* Returns whether an assignment to `target`, a part of `base`, is one that a growing list takes. */
static bool may_change_length(weft_js base, const weft_node *target) {
    if (target->kind == WEFT_NODE_MEMBER)
        return weft_is_array(base) && strcmp(target->member.name, "length") == 0;
    return weft_has_shape(base, WEFT_SHAPE_GROWING) ||
           (weft_has_shape(base, WEFT_SHAPE_LIST) && !base.object->shape->typed &&
            base.object->shape->length == 0 && base.object->origin);
}

static reference lower_reference(weft_lowerer *l, const weft_node *node) {
    reference target = {.node = node};
    if (node->kind == WEFT_NODE_NAME)
        return target;
    bool is_index = node->kind == WEFT_NODE_INDEX;
    weft_nodes steps = {0};
    weft_js base = weft_lower_target_base(l, node, &steps);
    if (steps.count && weft_has_shape(base, WEFT_SHAPE_VIEW) && !base.object->shape->columns) {
        target.in_place = weft_lower_target(l, base, steps);
        return target;
    }
    target.base = base;
    if (may_change_length(target.base, node)) {
        target.list = weft_require_growing(l, target.base, node->span);
        target.index = is_index ? weft_lower_number(l, node->binary.right) : NULL;
        return target;
    }
    weft_require_writable(l, target.base, node->span);
    if (is_index) {
        if (target.base.object->shape->keys)
            WEFT_REFUSE(l->job, node->span,
                        "This is %s, which takes no index; name the field, as in `point.x`",
                        weft_describe_value(l, target.base));
        if (weft_may_rebind(node->binary.right))
            target.base = weft_retain(l, target.base, node->span);
        target.place = weft_place_of_index(l, target.base.object, weft_lower_number(l, node->binary.right));
        return target;
    }
    uint32_t index = 0;
    if (!weft_find_named_element(target.base.object->shape, node->member.name, &index))
        WEFT_REFUSE(
            l->job, node->member.name_span,
            "`%s` cannot be set on %s; give an object all its fields, and an array its full size, when "
            "you make it",
            node->member.name, weft_describe_value(l, target.base));
    target.place = weft_place_at(l, index);
    return target;
}

static weft_js read_reference(weft_lowerer *l, const reference *target) {
    if (target->node->kind == WEFT_NODE_NAME)
        return weft_read_variable(l, target->node);
    if (target->in_place)
        return weft_read_target(l, target->in_place);
    if (target->list)
        return target->index ? weft_read_listed(l, target->list, target->index, target->node->span)
                             : weft_js_number(l, weft_list_length(l, target->list));
    return weft_read_element(l, target->base.object, target->place, target->node->span);
}

/* Writes the value, and returns it as the assignment's own result. */
static weft_js write_reference(weft_lowerer *l, const reference *target, weft_js value) {
    weft_span span = target->node->span;
    value = weft_retain(l, value, span);
    value.ownership = WEFT_SHARED;
    if (target->node->kind == WEFT_NODE_NAME) {
        weft_assign_variable(l, target->node, value);
    } else if (target->in_place) {
        weft_write_target(l, target->in_place, value);
    } else if (target->list && target->index) {
        weft_set_listed(l, target->list, target->index, value, span);
    } else if (target->list) {
        weft_shorten_list(l, target->list, weft_to_number(l, value, span), span);
    } else {
        weft_object *object = target->base.object;
        assert(object);
        if (!object->shape->typed) /* JavaScript drops a write outside a typed array, as the guard does. */
            weft_build_failure(
                &l->build, weft_build_unary(&l->build, WEFT_OP_NOT, target->place.guard),
                (weft_notice){"This writes outside a local array, whose length is fixed; make the array "
                              "at its full size, as `new Array(n).fill(0)`, or test the index first",
                              span});
        weft_write_element(l, object, target->place, weft_as_element(l, object->shape, value, span), span);
    }
    return value;
}

/* Lowers the right side, keeping hold of the object on the left if the right may replace it. */
static weft_js lower_right_side(weft_lowerer *l, reference *target, const weft_node *right) {
    if (target->base.object && weft_may_rebind(right))
        target->base = weft_retain(l, target->base, target->node->span);
    return weft_lower_expression(l, right);
}

static weft_js lower_logical_assignment(weft_lowerer *l, reference *target, const weft_node *node) {
    target->base = weft_retain(l, target->base, node->span);
    weft_inst *branch = weft_open_if(l, weft_needs_right(l, node->binary.op, read_reference(l, target)));
    write_reference(l, target, weft_lower_expression(l, node->binary.right));
    weft_build_close(&l->build, branch);
    return read_reference(l, target);
}

/* Writes `old op operand` and returns it. An element that is updated in one step gives a new `old`. */
static weft_js write_combined(weft_lowerer *l, const reference *target, weft_operator op, weft_js *old,
                              weft_js operand, weft_span span) {
    bool is_written = target->in_place && weft_update_target(l, target->in_place, op,
                                                             weft_to_number(l, operand, span), &old->number);
    weft_js combined = weft_apply_binary(l, op, *old, target->node->span, operand, span);
    return is_written ? combined : write_reference(l, target, combined);
}

weft_js weft_lower_assignment(weft_lowerer *l, const weft_node *node) {
    const weft_node *left = node->binary.left;
    const weft_node *right = node->binary.right;
    weft_operator op = node->binary.op;
    if (left->kind == WEFT_NODE_ARRAY_PATTERN || left->kind == WEFT_NODE_OBJECT_PATTERN) {
        weft_js value = weft_lower_retained(l, right);
        value.ownership = WEFT_SHARED;
        weft_bind_target(l, left, value, false);
        return value;
    }
    reference target = lower_reference(l, left);
    if (op == WEFT_OPERATOR_NONE)
        return write_reference(l, &target, lower_right_side(l, &target, right));
    if (op >= WEFT_OPERATOR_AND)
        return lower_logical_assignment(l, &target, node);
    weft_js old = weft_js_number(l, weft_to_number(l, read_reference(l, &target), left->span));
    return write_combined(l, &target, op, &old, lower_right_side(l, &target, right), right->span);
}

weft_js weft_lower_update(weft_lowerer *l, const weft_node *node) {
    reference target = lower_reference(l, node->unary.operand);
    weft_js old = weft_js_number(l, weft_to_number(l, read_reference(l, &target), node->span));
    weft_js one = weft_js_number(l, weft_f64(l, 1));
    weft_js updated = write_combined(l, &target, node->unary.op, &old, one, node->span);
    return node->unary.is_prefix ? updated : old;
}

static void bind_pattern(weft_lowerer *l, const weft_node *pattern, weft_js value, bool declares) {
    value = weft_retain(l, value, pattern->span);
    for (uint32_t i = 0; i < pattern->list.count; i++) {
        const weft_node *item = pattern->list.items[i];
        if (!item)
            continue;
        if (pattern->kind == WEFT_NODE_ARRAY_PATTERN) {
            weft_bind_target(l, item, weft_read_index(l, value, weft_f64(l, i), item->span), declares);
            continue;
        }
        weft_bind_target(l, item->member.operand,
                         weft_read_member(l, value, item->member.name, item->member.name_span), declares);
    }
}

void weft_bind_target(weft_lowerer *l, const weft_node *target, weft_js value, bool declares) {
    weft_job_descend(l->job, target->span);
    if (target->kind == WEFT_NODE_DEFAULT) {
        weft_note_kind_test(l, value);
        value = weft_lower_either(l, weft_is_undefined(l, value), target->binary.right,
                                  weft_retain(l, value, target->span));
        weft_bind_target(l, target->binary.left, value, declares);
    } else if (target->kind == WEFT_NODE_ARRAY_PATTERN || target->kind == WEFT_NODE_OBJECT_PATTERN) {
        bind_pattern(l, target, value, declares);
    } else if (declares) {
        weft_declare_variable(l, target, value);
    } else {
        value = weft_retain(l, value, target->span);
        reference place = lower_reference(l, target);
        write_reference(l, &place, value);
    }
    weft_job_ascend(l->job);
}
