/* Lowers expressions, in JavaScript's order of evaluation. */
#include "lower/lowerer.h"

weft_js weft_lower_retained(weft_lowerer *l, const weft_node *node) {
    return weft_retain(l, weft_lower_expression(l, node), node->span);
}

weft_inst *weft_lower_number(weft_lowerer *l, const weft_node *node) {
    return weft_to_number(l, weft_lower_expression(l, node), node->span);
}

/* Returns the operators down the left side of `a + b + c`, outermost first. There may be too many for
 * recursion. */
static weft_nodes left_spine(weft_lowerer *l, const weft_node *node, bool (*continues)(const weft_node *)) {
    weft_nodes spine = {0};
    do {
        WEFT_PUSH(l->job, spine, (weft_node *)node);
        node = node->binary.left;
    } while (continues(node));
    return spine;
}

static bool is_binary_or_logical(const weft_node *node) {
    return node->kind == WEFT_NODE_BINARY || node->kind == WEFT_NODE_LOGICAL;
}

static bool is_and_or(const weft_node *node) {
    return node->kind == WEFT_NODE_LOGICAL && node->binary.op != WEFT_OPERATOR_NULLISH;
}

static weft_inst *continue_condition(weft_lowerer *l, weft_inst *left, const weft_node *node) {
    weft_builder *b = &l->build;
    bool is_and = node->binary.op == WEFT_OPERATOR_AND;
    if (left->op == WEFT_OP_CONST)
        return weft_is_constant(left, is_and) ? weft_lower_condition(l, node->binary.right) : left;
    weft_inst *branch = weft_open_if(l, is_and ? left : weft_build_unary(b, WEFT_OP_NOT, left));
    weft_build_exit(b, branch, (weft_inst *[]){weft_lower_condition(l, node->binary.right)}, 1);
    weft_build_else(b, branch);
    weft_build_exit(b, branch, (weft_inst *[]){weft_bool(l, !is_and)}, 1);
    weft_build_close(b, branch);
    return weft_is_reachable(b) ? branch->detail.construct->results.items[0] : left;
}

weft_inst *weft_lower_condition(weft_lowerer *l, const weft_node *node) {
    if (!is_and_or(node))
        return weft_to_boolean(l, weft_lower_expression(l, node));
    weft_job_descend(l->job, node->span);
    weft_nodes spine = left_spine(l, node, is_and_or);
    weft_inst *truth = weft_lower_condition(l, spine.items[spine.count - 1]->binary.left);
    while (spine.count)
        truth = continue_condition(l, truth, spine.items[--spine.count]);
    weft_job_ascend(l->job);
    return truth;
}

weft_inst *weft_needs_right(weft_lowerer *l, weft_operator op, weft_js left) {
    if (op == WEFT_OPERATOR_NULLISH) {
        weft_note_kind_test(l, left);
        return weft_is_nullish(l, left);
    }
    weft_inst *truth = weft_to_boolean(l, left);
    return op == WEFT_OPERATOR_AND ? truth : weft_build_unary(&l->build, WEFT_OP_NOT, truth);
}

weft_js weft_lower_either(weft_lowerer *l, weft_inst *condition, const weft_node *then, weft_js otherwise) {
    if (condition->op == WEFT_OP_CONST)
        return weft_is_constant(condition, 1) ? weft_lower_expression(l, then) : otherwise;
    weft_object *holder = weft_new_holder(l);
    weft_inst *branch = weft_open_if(l, condition);
    weft_store_in_holder(l, holder, then, weft_lower_expression(l, then), then->span);
    weft_build_else(&l->build, branch);
    weft_store_in_holder(l, holder, then, otherwise, then->span);
    weft_build_close(&l->build, branch);
    return weft_take_from_holder(l, holder, then->span);
}

static weft_js continue_operators(weft_lowerer *l, weft_js left, const weft_node *node) {
    const weft_node *right = node->binary.right;
    weft_span left_span = node->binary.left->span;
    if (node->kind == WEFT_NODE_LOGICAL || weft_may_rebind(right))
        left = weft_retain(l, left, left_span);
    if (node->kind == WEFT_NODE_LOGICAL) {
        bool is_kept_only_if_missing = left.object && node->binary.op == WEFT_OPERATOR_AND;
        return weft_lower_either(l, weft_needs_right(l, node->binary.op, left), right,
                                 is_kept_only_if_missing ? weft_as_missing(l, left) : left);
    }
    return weft_apply_binary(l, node->binary.op, left, left_span, weft_lower_expression(l, right),
                             right->span);
}

static weft_js lower_operators(weft_lowerer *l, const weft_node *node) {
    weft_nodes spine = left_spine(l, node, is_binary_or_logical);
    weft_js value = weft_lower_expression(l, spine.items[spine.count - 1]->binary.left);
    while (spine.count)
        value = continue_operators(l, value, spine.items[--spine.count]);
    return value;
}

static weft_js lower_conditional(weft_lowerer *l, const weft_node *node) {
    const weft_node *then = node->branch.then;
    const weft_node *otherwise = node->branch.otherwise;
    weft_inst *condition = weft_lower_condition(l, node->branch.test);
    if (condition->op == WEFT_OP_CONST)
        return weft_lower_expression(l, weft_is_constant(condition, 1) ? then : otherwise);
    weft_object *holder = weft_new_holder(l);
    weft_inst *branch = weft_open_if(l, condition);
    weft_store_in_holder(l, holder, node, weft_lower_expression(l, then), then->span);
    weft_build_else(&l->build, branch);
    weft_store_in_holder(l, holder, node, weft_lower_expression(l, otherwise), otherwise->span);
    weft_build_close(&l->build, branch);
    return weft_take_from_holder(l, holder, node->span);
}

static weft_js lower_optional(weft_lowerer *l, const weft_node *node) {
    const weft_node *rest = node->binary.right;
    weft_js base = weft_lower_retained(l, node->binary.left);
    weft_note_kind_test(l, base);
    weft_inst *is_missing = weft_is_nullish(l, base);
    l->chain_base = base.object ? weft_object_value(l, base.object, WEFT_SHARED) : base;
    if (is_missing->op == WEFT_OP_CONST)
        return weft_is_constant(is_missing, 1) ? weft_js_undefined(l) : weft_lower_expression(l, rest);
    /* No cell has an object here, so each must have a missing value. */
    if (!base.object && weft_may_be_absent(base.tag)) {
        weft_build_failure(
            &l->build, weft_build_unary(&l->build, WEFT_OP_NOT, is_missing),
            (weft_notice){"An array or an object is needed before `?.`, but this is a number in some cell",
                          node->binary.left->span});
        return weft_js_undefined(l);
    }
    weft_object *holder = weft_new_holder(l);
    weft_inst *branch = weft_open_if(l, is_missing);
    weft_store_in_holder(l, holder, node, weft_js_undefined(l), node->span);
    weft_build_else(&l->build, branch);
    weft_js value = weft_lower_expression(l, rest);
    value.deferred_error = NULL;
    weft_store_in_holder(l, holder, node, value, node->span);
    weft_build_close(&l->build, branch);
    return weft_take_from_holder(l, holder, node->span);
}

static weft_js lower_unary(weft_lowerer *l, const weft_node *node) {
    const weft_node *operand = node->unary.operand;
    if (node->unary.op == WEFT_OPERATOR_NOT)
        return weft_js_boolean(l, weft_build_unary(&l->build, WEFT_OP_NOT, weft_lower_condition(l, operand)));
    return weft_apply_unary(l, node->unary.op, weft_lower_expression(l, operand), operand->span);
}

static weft_js lower_sequence(weft_lowerer *l, const weft_nodes *list) {
    for (uint32_t i = 0; i + 1 < list->count; i++)
        weft_lower_for_effect(l, list->items[i]);
    return weft_lower_expression(l, list->items[list->count - 1]);
}

static weft_js lower_array(weft_lowerer *l, const weft_node *node) {
    weft_js_values elements = weft_lower_elements(l, &node->list);
    weft_js list = weft_make_list(l, &elements, NULL, node->span);
    for (uint32_t i = 0; i < node->list.count; i++)
        list.object->may_have_holes |= !node->list.items[i];
    return list;
}

static weft_js lower_by_kind(weft_lowerer *l, const weft_node *node) {
    switch (node->kind) {
    case WEFT_NODE_NUMBER: return weft_js_number(l, weft_f64(l, node->number));
    case WEFT_NODE_BOOLEAN: return weft_js_boolean(l, weft_bool(l, node->number != 0));
    case WEFT_NODE_NULL: return weft_js_null(l);
    case WEFT_NODE_NAME: return weft_read_variable(l, node);
    case WEFT_NODE_THIS: return weft_builtin_value(l, "this");
    case WEFT_NODE_ARRAY: return lower_array(l, node);
    case WEFT_NODE_OBJECT: return weft_lower_record(l, node);
    case WEFT_NODE_FUNCTION: return weft_function_value(l, node->function);
    case WEFT_NODE_MEMBER: return weft_lower_member(l, node);
    case WEFT_NODE_INDEX: return weft_lower_index(l, node);
    case WEFT_NODE_OPTIONAL: return lower_optional(l, node);
    case WEFT_NODE_CHAIN_BASE: return l->chain_base;
    case WEFT_NODE_CALL: return weft_lower_call(l, node);
    case WEFT_NODE_NEW: return weft_lower_new(l, node);
    case WEFT_NODE_UNARY: return lower_unary(l, node);
    case WEFT_NODE_UPDATE: return weft_lower_update(l, node);
    case WEFT_NODE_BINARY:
    case WEFT_NODE_LOGICAL: return lower_operators(l, node);
    case WEFT_NODE_ASSIGN: return weft_lower_assignment(l, node);
    case WEFT_NODE_CONDITIONAL: return lower_conditional(l, node);
    case WEFT_NODE_SEQUENCE: return lower_sequence(l, &node->list);
    case WEFT_NODE_STRING:
        WEFT_REFUSE(l->job, node->span, "A kernel cannot use strings; give each case a number instead");
    default: WEFT_REFUSE(l->job, node->span, "An expression is needed here");
    }
}

weft_js weft_lower_expression(weft_lowerer *l, const weft_node *node) {
    weft_job_descend(l->job, node->span);
    weft_check_size(l, node->span);
    weft_js value = lower_by_kind(l, node);
    if (node->kind == WEFT_NODE_ARRAY || node->kind == WEFT_NODE_NEW || node->kind == WEFT_NODE_CALL)
        value = weft_note_origin(l, node, value);
    weft_job_ascend(l->job);
    return value;
}

static void lower_branches_for_effect(weft_lowerer *l, const weft_node *test, const weft_node *then,
                                      const weft_node *otherwise) {
    weft_inst *condition = weft_lower_condition(l, test);
    weft_inst *branch = weft_open_if(l, condition);
    if (then && !weft_is_constant(condition, 0))
        weft_lower_for_effect(l, then);
    weft_build_else(&l->build, branch);
    if (otherwise && !weft_is_constant(condition, 1))
        weft_lower_for_effect(l, otherwise);
    weft_build_close(&l->build, branch);
}

/* Lowers an expression whose value is unused. Minifiers write `if` as `c && (v = [1, 2])` or `c ? a = 1 : v =
 * w`, whose sides need not agree in kind. */
void weft_lower_for_effect(weft_lowerer *l, const weft_node *node) {
    weft_job_descend(l->job, node->span);
    weft_begin_lifetime(l);
    if (node->kind == WEFT_NODE_SEQUENCE) {
        for (uint32_t i = 0; i < node->list.count; i++)
            weft_lower_for_effect(l, node->list.items[i]);
    } else if (node->kind == WEFT_NODE_CONDITIONAL) {
        lower_branches_for_effect(l, node->branch.test, node->branch.then, node->branch.otherwise);
    } else if (is_and_or(node)) {
        bool is_and = node->binary.op == WEFT_OPERATOR_AND;
        const weft_node *right = node->binary.right;
        lower_branches_for_effect(l, node->binary.left, is_and ? right : NULL, is_and ? NULL : right);
    } else {
        weft_lower_expression(l, node);
    }
    weft_end_lifetime(l);
    weft_job_ascend(l->job);
}
