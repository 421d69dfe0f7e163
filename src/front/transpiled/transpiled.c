/* Runs the rewrites of transpiler output over a syntax tree, in one walk before names are resolved and one
 * after. */
#include "front/transpiled/restorer.h"

static bool asks_for_object(const weft_node *type, const weft_node *text) {
    return type->kind == WEFT_NODE_UNARY && type->unary.op == WEFT_OPERATOR_TYPEOF &&
           text->kind == WEFT_NODE_STRING && strcmp(text->string, "object") == 0;
}

/* Turns TypeScript's and SWC's `typeof state === "object"` (see loop_exits.c) into `IS_OBJECT state ===
 * true`. A minifier may swap the sides, or negate the comparison. */
static void rewrite_type_test(const weft_node *node) {
    if (node->kind != WEFT_NODE_BINARY || node->binary.op < WEFT_OPERATOR_EQUAL)
        return;
    bool is_swapped = node->binary.left->kind == WEFT_NODE_STRING;
    weft_node *type = is_swapped ? node->binary.right : node->binary.left;
    weft_node *text = is_swapped ? node->binary.left : node->binary.right;
    if (asks_for_object(type, text)) {
        type->unary.op = WEFT_OPERATOR_IS_OBJECT;
        *text = (weft_node){.kind = WEFT_NODE_BOOLEAN, .span = text->span, .number = 1};
    }
}

/* Coverage tools may run last, so their counters are removed first. */
static void rewrite(weft_walker *walker, weft_node *node) {
    weft_restorer *restorer = (weft_restorer *)walker;
    weft_remove_coverage(restorer, node);
    weft_undo_helper_call(restorer, node);
    weft_restore_for_of(restorer, node);
    weft_restore_optional(restorer, node);
    rewrite_type_test(node);
}

weft_nodes weft_undo_transpilation(weft_job *job, weft_node *function, const weft_map *declared) {
    weft_restorer restorer = {.walker = {.job = job, .leave = rewrite}, .declared = declared};
    weft_walk(&restorer.walker, function);
    return restorer.steps;
}
