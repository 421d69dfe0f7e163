#include "front/artefacts/rewriter.h"

static bool asks_for_object(const weft_node *type, const weft_node *text) {
    return type->kind == WEFT_NODE_UNARY && type->unary.op == WEFT_OPERATOR_TYPEOF &&
           text->kind == WEFT_NODE_STRING && strcmp(text->string, "object") == 0;
}

/* TypeScript's and SWC's `typeof state === "object"` (see exits.c) becomes `IS_OBJECT state === true`. A
 * minifier may swap the sides, or negate the comparison. */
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

/* Coverage tools may run last, so counters go first. */
static void rewrite(weft_walker *walker, weft_node *node) {
    weft_rewriter *rewriter = (weft_rewriter *)walker;
    weft_remove_counters(rewriter, node);
    weft_undo_helper_call(rewriter, node);
    weft_restore_for_of(rewriter, node);
    weft_restore_optional(rewriter, node);
    rewrite_type_test(node);
}

weft_nodes weft_undo_artefacts(weft_job *job, weft_node *function, const weft_map *declared) {
    weft_rewriter rewriter = {.walker = {.job = job, .leave = rewrite}, .declared = declared};
    weft_walk(&rewriter.walker, function);
    return rewriter.steps;
}
