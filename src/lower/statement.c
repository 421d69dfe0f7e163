/* Lowers statements other than loops. */
#include "lower/lowerer.h"

weft_inst *weft_open_if(weft_lowerer *l, weft_inst *condition) {
    return weft_build_open(&l->build, WEFT_OP_IF, &condition, 1);
}

void weft_exit_if(weft_lowerer *l, weft_inst *condition, weft_inst *construct) {
    weft_inst *branch = weft_open_if(l, condition);
    weft_build_exit(&l->build, construct, NULL, 0);
    weft_build_close(&l->build, branch);
}

void weft_lower_statements(weft_lowerer *l, const weft_nodes *statements) {
    for (uint32_t i = 0; i < statements->count && weft_is_reachable(&l->build); i++)
        weft_lower_statement(l, statements->items[i]);
}

static void lower_declaration(weft_lowerer *l, const weft_node *node) {
    for (uint32_t i = 0; i < node->list.count; i++) {
        const weft_node *target = node->list.items[i]->binary.left;
        const weft_node *initial = node->list.items[i]->binary.right;
        weft_begin_lifetime(l);
        if (initial)
            weft_bind_target(l, target, weft_lower_expression(l, initial), true);
        else if (target->name.binding->kind == WEFT_BINDING_LET)
            weft_declare_variable(l, target, weft_js_undefined(l));
        weft_end_lifetime(l);
    }
}

static void lower_block(weft_lowerer *l, const weft_node *node) {
    weft_open_scope(l, &node->block.scope);
    weft_lower_statements(l, &node->block.statements);
    weft_close_scope(l, &node->block.scope);
}

static bool is_if(const weft_node *node) {
    return node && node->kind == WEFT_NODE_IF;
}

static bool starts_long_chain(const weft_node *node) {
    enum { MAX_NESTED_LINKS = 32 };
    int count = 0;
    for (; is_if(node) && count <= MAX_NESTED_LINKS; node = node->branch.otherwise)
        count++;
    return count > MAX_NESTED_LINKS;
}

/* Lowers a long chain of `else if`. Each branch leaves one block, so the chain does not nest. */
static void lower_chain(weft_lowerer *l, const weft_node *node) {
    weft_builder *b = &l->build;
    weft_inst *block = weft_build_open(b, WEFT_OP_BLOCK, NULL, 0);
    for (; is_if(node) && weft_is_reachable(b); node = node->branch.otherwise) {
        weft_inst *condition = weft_lower_condition(l, node->branch.test);
        if (weft_is_constant(condition, 0))
            continue;
        weft_inst *branch = weft_is_constant(condition, 1) ? NULL : weft_open_if(l, condition);
        weft_lower_statement(l, node->branch.then);
        weft_build_exit(b, block, NULL, 0);
        if (branch)
            weft_build_close(b, branch);
    }
    if (node && weft_is_reachable(b))
        weft_lower_statement(l, node);
    weft_build_close(b, block);
}

static void lower_if(weft_lowerer *l, const weft_node *node) {
    weft_inst *condition = weft_lower_condition(l, node->branch.test);
    weft_inst *branch = weft_open_if(l, condition);
    if (!weft_is_constant(condition, 0))
        weft_lower_statement(l, node->branch.then);
    weft_build_else(&l->build, branch);
    if (node->branch.otherwise && !weft_is_constant(condition, 1))
        weft_lower_statement(l, node->branch.otherwise);
    weft_build_close(&l->build, branch);
}

/* Builds the position of the case where a switch starts, which is the number of cases if it starts
 * nowhere. */
static weft_inst *lower_case_tests(weft_lowerer *l, const weft_node *node, weft_js subject) {
    weft_builder *b = &l->build;
    const weft_nodes *cases = &node->block.statements;
    weft_inst *nowhere = weft_i32(l, (int32_t)cases->count);
    weft_inst *fallback = nowhere;
    weft_local *start = weft_build_local(b, WEFT_I32, 1);
    weft_set_scalar(l, start, nowhere);
    for (uint32_t i = 0; i < cases->count; i++) {
        const weft_node *test = cases->items[i]->block.subject;
        if (!test) {
            fallback = weft_i32(l, (int32_t)i);
            continue;
        }
        weft_inst *branch =
            weft_open_if(l, weft_build_binary(b, WEFT_OP_EQ, weft_get_scalar(l, start), nowhere));
        weft_inst *matches = weft_equals(l, subject, weft_lower_expression(l, test), true, test->span);
        weft_build_set(b, start, matches, weft_i32(l, 0), weft_i32(l, (int32_t)i));
        weft_build_close(b, branch);
    }
    weft_inst *matched = weft_get_scalar(l, start);
    return weft_build_select(b, weft_build_binary(b, WEFT_OP_EQ, matched, nowhere), fallback, matched);
}

/* Returns whether a case's test has one value wherever it is evaluated: `3`, `-1` or
 * `this.constants.OPEN`. */
static bool is_fixed(const weft_node *test) {
    while (test->kind == WEFT_NODE_UNARY || test->kind == WEFT_NODE_MEMBER)
        test = test->kind == WEFT_NODE_UNARY ? test->unary.operand : test->member.operand;
    return test->kind == WEFT_NODE_NUMBER || test->kind == WEFT_NODE_THIS;
}

static bool has_fixed_tests(const weft_nodes *cases) {
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->items[i]->block.subject && !is_fixed(cases->items[i]->block.subject))
            return false;
    return true;
}

/* Builds the test of whether a switch with fixed tests starts at this case, given that it has started at no
 * earlier one. */
static weft_inst *starts_at(weft_lowerer *l, const weft_nodes *cases, uint32_t position, weft_js subject) {
    const weft_node *test = cases->items[position]->block.subject;
    if (test)
        return weft_equals(l, subject, weft_lower_expression(l, test), true, test->span);
    weft_inst *starts_later = weft_bool(l, false);
    while (++position < cases->count)
        starts_later =
            weft_build_binary(&l->build, WEFT_OP_OR, starts_later, starts_at(l, cases, position, subject));
    return weft_build_unary(&l->build, WEFT_OP_NOT, starts_later);
}

/* Each case runs if the switch starts at or before it and has not been left, so many cases do not nest. Fixed
 * tests are made as their cases are reached, which needs no chain of values through them all. */
static void lower_cases(weft_lowerer *l, const weft_node *node, weft_js subject) {
    weft_builder *b = &l->build;
    const weft_nodes *cases = &node->block.statements;
    weft_inst *start = has_fixed_tests(cases) ? NULL : lower_case_tests(l, node, subject);
    weft_inst *runs = weft_bool(l, false);
    const weft_node *open_case = NULL; /* the last case with a body, if its end can be reached */
    for (uint32_t i = 0; i < cases->count; i++) {
        const weft_node *item = cases->items[i];
        const weft_nodes *body = &item->block.statements;
        runs = start ? weft_build_with(b, WEFT_OP_LE, start, i)
                     : weft_build_binary(b, WEFT_OP_OR, runs, starts_at(l, cases, i, subject));
        if (body->count == 0)
            continue;
        if (open_case)
            weft_warn(
                l, open_case->span,
                "This case falls through to the next. Weft follows JavaScript, which runs both; gpu.js on a "
                "GPU never falls through. If that was meant, end the case with `break`");
        weft_inst *branch = weft_open_if(l, runs);
        weft_lower_statements(l, body);
        open_case = weft_is_reachable(b) ? item : NULL;
        weft_build_close(b, branch);
        runs = open_case ? runs : weft_bool(l, false);
    }
}

static bool has_undefined_case(const weft_nodes *cases) {
    for (uint32_t i = 0; i < cases->count; i++)
        if (cases->items[i]->block.subject && weft_spells_undefined(cases->items[i]->block.subject))
            return true;
    return false;
}

static void lower_switch(weft_lowerer *l, const weft_node *node) {
    weft_js subject = weft_lower_retained(l, node->block.subject);
    /* An element outside an array would otherwise match an earlier `case 0`. */
    if (!subject.object && has_undefined_case(&node->block.statements))
        subject.tag = weft_build_select(&l->build, weft_is_undefined(l, subject),
                                        weft_i32(l, WEFT_TAG_UNDEFINED), subject.tag);
    weft_open_scope(l, &node->block.scope);
    lower_cases(l, node, subject);
    weft_close_scope(l, &node->block.scope);
}

/* Lowers a switch or a labelled statement, either of which `break` can leave. */
static void lower_breakable(weft_lowerer *l, const weft_node *node) {
    weft_jump_target target = {l->frame->targets, node, weft_build_open(&l->build, WEFT_OP_BLOCK, NULL, 0),
                               NULL};
    l->frame->targets = &target;
    if (node->kind == WEFT_NODE_SWITCH)
        lower_switch(l, node);
    else
        weft_lower_statement(l, node->member.operand);
    l->frame->targets = target.outer;
    weft_build_close(&l->build, target.on_break);
}

static void lower_jump(weft_lowerer *l, const weft_node *node) {
    const weft_jump_target *target = l->frame->targets;
    while (target->statement != node->jump.target)
        target = target->outer;
    weft_build_exit(&l->build, node->kind == WEFT_NODE_BREAK ? target->on_break : target->on_continue, NULL,
                    0);
}

void weft_lower_statement(weft_lowerer *l, const weft_node *node) {
    weft_job_descend(l->job, node->span);
    weft_check_size(l, node->span);
    weft_begin_lifetime(l);
    switch (node->kind) {
    case WEFT_NODE_EXPRESSION: weft_lower_for_effect(l, node->unary.operand); break;
    case WEFT_NODE_DECLARATION: lower_declaration(l, node); break;
    case WEFT_NODE_BLOCK: lower_block(l, node); break;
    case WEFT_NODE_IF: (starts_long_chain(node) ? lower_chain : lower_if)(l, node); break;
    case WEFT_NODE_FOR:
    case WEFT_NODE_WHILE:
    case WEFT_NODE_DO_WHILE: weft_lower_loop(l, node); break;
    case WEFT_NODE_FOR_OF: weft_lower_for_of(l, node); break;
    case WEFT_NODE_SWITCH:
    case WEFT_NODE_LABELLED: lower_breakable(l, node); break;
    case WEFT_NODE_BREAK:
    case WEFT_NODE_CONTINUE: lower_jump(l, node); break;
    case WEFT_NODE_RETURN: weft_lower_return(l, node); break;
    default: break;
    }
    weft_end_lifetime(l);
    weft_job_ascend(l->job);
}
