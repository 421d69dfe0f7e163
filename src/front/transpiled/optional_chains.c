/* Restores `a?.b` from the forms that transpilers write for older targets. It matters because the field of an
 * optional chain may be missing, which a read in one arm of a plain conditional may not be.
 *
 *   a == null ? void 0 : a.b
 *   (t = a) === null || t === void 0 ? void 0 : t.b
 *   a == null || (t = a.b) == null ? void 0 : t.c
 *
 * Each test becomes an OPTIONAL, whose chain names the variable again. A minifier may swap the sides of a
 * test. */
#include "front/transpiled/restorer.h"

static bool is_null(const weft_node *node) {
    return node->kind == WEFT_NODE_NULL;
}

static bool is_void(const weft_node *node) {
    return node->kind == WEFT_NODE_UNARY && node->unary.op == WEFT_OPERATOR_VOID &&
           node->unary.operand->kind == WEFT_NODE_NUMBER;
}

/* Returns the value that `test` compares, by `op`, with a node that passes `is_nothing`; or NULL. */
static weft_node *compared(const weft_node *test, weft_operator op, bool (*is_nothing)(const weft_node *)) {
    if (test->kind != WEFT_NODE_BINARY || test->binary.op != op)
        return NULL;
    if (is_nothing(test->binary.left))
        return test->binary.right;
    return is_nothing(test->binary.right) ? test->binary.left : NULL;
}

/* Takes the last operand from a chain of `||`, which is NULL once it has no more. */
static const weft_node *take_last(weft_node **chain) {
    weft_node *whole = *chain;
    bool is_or = whole->kind == WEFT_NODE_LOGICAL && whole->binary.op == WEFT_OPERATOR_OR;
    *chain = is_or ? whole->binary.left : NULL;
    return is_or ? whole->binary.right : whole;
}

/* Takes the last test for null and undefined from a chain of `||`. Returns what it tests, or NULL. */
static weft_node *take_test(weft_node **chain) {
    const weft_node *last = take_last(chain);
    const weft_node *second = compared(last, WEFT_OPERATOR_STRICT_EQUAL, is_void);
    if (!second || !*chain)
        return compared(last, WEFT_OPERATOR_EQUAL, is_null);
    weft_node *first = compared(take_last(chain), WEFT_OPERATOR_STRICT_EQUAL, is_null);
    const weft_node *variable = first && first->kind == WEFT_NODE_ASSIGN ? first->binary.left : first;
    bool is_same = variable && variable->kind == WEFT_NODE_NAME && second->kind == WEFT_NODE_NAME &&
                   strcmp(variable->name.text, second->name.text) == 0;
    return is_same ? first : NULL;
}

void weft_restore_optional(weft_restorer *restorer, weft_node *node) {
    if (node->kind != WEFT_NODE_CONDITIONAL || !is_void(node->branch.then))
        return;
    weft_node *rest = node->branch.otherwise;
    for (weft_node *chain = node->branch.test; chain;) {
        weft_node *base = take_test(&chain);
        if (!base)
            return;
        weft_node *optional = WEFT_NEW(restorer->walker.job, weft_node);
        *optional = (weft_node){
            .kind = WEFT_NODE_OPTIONAL, .span = node->span, .binary = {.left = base, .right = rest}};
        rest = optional;
    }
    *node = *rest;
}
