/* Inlines a call, by lowering the function's body afresh for that call's arguments. */
#include <string.h>

#include "lower/lowerer.h"

static bool contains_return(const weft_node *node);

static bool any_contains_return(const weft_nodes *statements, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (contains_return(statements->items[i]))
            return true;
    return false;
}

static bool contains_return(const weft_node *node) {
    switch (node->kind) {
    case WEFT_NODE_RETURN: return true;
    case WEFT_NODE_BLOCK:
    case WEFT_NODE_SWITCH:
    case WEFT_NODE_CASE: return any_contains_return(&node->block.statements, node->block.statements.count);
    case WEFT_NODE_IF:
        for (; node && node->kind == WEFT_NODE_IF; node = node->branch.otherwise)
            if (contains_return(node->branch.then))
                return true;
        return node && contains_return(node);
    case WEFT_NODE_FOR:
    case WEFT_NODE_WHILE:
    case WEFT_NODE_DO_WHILE: return contains_return(node->loop.body);
    case WEFT_NODE_FOR_OF: return contains_return(node->for_of.body);
    case WEFT_NODE_LABELLED: return contains_return(node->member.operand);
    default: return false;
    }
}

static bool returns_early(const weft_function *function) {
    const weft_nodes *body = &function->body;
    bool ends_with_return = body->count && body->items[body->count - 1]->kind == WEFT_NODE_RETURN;
    return any_contains_return(body, body->count - ends_with_return);
}

void weft_lower_return(weft_lowerer *l, const weft_node *statement) {
    weft_frame *frame = l->frame;
    const weft_node *operand = statement->unary.operand;
    if (!frame->caller) {
        weft_return_from_kernel(l, statement);
    } else {
        weft_js value = operand ? weft_lower_retained(l, operand) : weft_js_undefined(l);
        if (frame->block || weft_has_shape(value, WEFT_SHAPE_FUNCTION))
            weft_store_in_holder(l, frame->result_holder, frame->function, value, statement->span);
        weft_extend_life(value, frame->result_holder->lifetime);
        frame->result = value;
    }
    if (frame->block)
        weft_build_exit(&l->build, frame->block, NULL, 0);
}

static void refuse_recursion(weft_lowerer *l, const weft_function *function, weft_span span) {
    for (const weft_frame *frame = l->frame; frame; frame = frame->caller)
        if (frame->function == function)
            WEFT_REFUSE(
                l->job, span,
                "`%s` calls itself, and a kernel cannot use recursion; write it as a loop, with a local "
                "array for a stack if it needs one",
                function->name ? function->name : "This function");
}

bool weft_spells_undefined(const weft_node *node) {
    return (node->kind == WEFT_NODE_UNARY && node->unary.op == WEFT_OPERATOR_VOID) ||
           (node->kind == WEFT_NODE_NAME && !node->name.binding && strcmp(node->name.text, "undefined") == 0);
}

/* Returns whether `node` begins by asking if `parameter` was left out: `k === void 0`, `k ??= 1` or `k = k ||
 * 1`. */
static bool tests_for_absence(const weft_node *node, const weft_binding *parameter) {
    switch (node ? node->kind : WEFT_NODE_EMPTY) {
    case WEFT_NODE_EXPRESSION:
    case WEFT_NODE_RETURN: return tests_for_absence(node->unary.operand, parameter);
    case WEFT_NODE_IF:
    case WEFT_NODE_CONDITIONAL: return tests_for_absence(node->branch.test, parameter);
    case WEFT_NODE_DECLARATION:
    case WEFT_NODE_SEQUENCE:
        for (uint32_t i = 0; i < node->list.count; i++)
            if (tests_for_absence(node->list.items[i], parameter))
                return true;
        return false;
    case WEFT_NODE_DECLARATOR: return tests_for_absence(node->binary.right, parameter);
    case WEFT_NODE_ASSIGN:
    case WEFT_NODE_LOGICAL:
    case WEFT_NODE_BINARY: break;
    default: return false;
    }
    const weft_node *left = node->binary.left;
    const weft_node *right = node->binary.right;
    if (node->binary.op == WEFT_OPERATOR_NONE)
        return tests_for_absence(right, parameter);
    if (node->kind == WEFT_NODE_LOGICAL && left->kind == WEFT_NODE_BINARY)
        return tests_for_absence(left, parameter);
    const weft_node *tested = weft_spells_undefined(left) ? right : left;
    return tested->kind == WEFT_NODE_NAME && tested->name.binding == parameter &&
           (node->binary.op >= WEFT_OPERATOR_OR || weft_spells_undefined(left) ||
            weft_spells_undefined(right));
}

static bool has_default(const weft_function *function, const weft_node *parameter) {
    for (uint32_t i = 0; parameter->kind == WEFT_NODE_NAME && i < function->body.count; i++)
        if (tests_for_absence(function->body.items[i], parameter->name.binding))
            return true;
    return parameter->kind == WEFT_NODE_DEFAULT;
}

/* Returns `undefined` for an argument that was left out. For the kernel itself that is the caller's mistake,
 * unless the parameter has a default. */
static weft_js missing_argument(weft_lowerer *l, const weft_node *parameter, uint32_t position) {
    bool is_name = parameter->kind == WEFT_NODE_NAME;
    if (!l->frame->caller && !has_default(l->frame->function, parameter))
        weft_job_fail(
            l->job, WEFT_ERROR_ARGUMENT, parameter->span,
            "There are not enough arguments for the kernel: it was given %u, so argument %u%s%s%s is missing",
            l->frame->arguments.count, position + 1, is_name ? ", `" : "",
            is_name ? parameter->name.text : "", is_name ? "`," : "");
    return weft_js_undefined(l);
}

static void bind_parameters(weft_lowerer *l) {
    const weft_frame *frame = l->frame;
    const weft_nodes *parameters = &frame->function->parameters;
    for (uint32_t i = 0; i < frame->arguments.count; i++)
        frame->arguments.items[i].ownership = WEFT_SHARED;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const weft_node *parameter = parameters->items[i];
        weft_js value =
            i < frame->arguments.count ? frame->arguments.items[i] : missing_argument(l, parameter, i);
        weft_bind_target(l, parameter, value, true);
    }
}

weft_js weft_inline(weft_lowerer *l, const weft_shape *callee, weft_js_values arguments, weft_span span) {
    const weft_function *function = callee->function;
    refuse_recursion(l, function, span);
    weft_frame *frame = WEFT_NEW(l->job, weft_frame);
    *frame = (weft_frame){.function = function,
                          .caller = l->frame,
                          .outer = callee->frame,
                          .variables = WEFT_NEW_ARRAY(l->job, weft_variable, function->binding_count),
                          .arguments = arguments,
                          .result_holder = weft_new_holder(l),
                          .result = weft_js_undefined(l)};
    l->step_count += function->binding_count;
    if (returns_early(function))
        frame->block = weft_build_open(&l->build, WEFT_OP_BLOCK, NULL, 0);

    l->frame = frame;
    weft_open_scope(l, &function->scope);
    bind_parameters(l);
    weft_lower_statements(l, &function->body);
    weft_close_scope(l, &function->scope);
    l->frame = frame->caller;

    if (frame->block) {
        /* Every `return` may lie behind a test that is always false. */
        bool may_return = frame->block->detail.construct->exits.count > 0;
        weft_store_in_holder(l, frame->result_holder, function, weft_js_undefined(l), span);
        weft_build_close(&l->build, frame->block);
        if (may_return)
            frame->result = weft_take_from_holder(l, frame->result_holder, span);
    }
    if (frame->result.object && !function->is_library)
        frame->result.object->was_returned = true;
    return frame->result;
}
