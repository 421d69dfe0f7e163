/* Tracks the latest value of each variable while a resolved tree is walked, for the rewrites of transpiler
 * output. */
#include "front/transpiled/tracker.h"

static bool gives_name_a_value(const weft_node *node) {
    return (node->kind == WEFT_NODE_DECLARATOR || node->kind == WEFT_NODE_ASSIGN) &&
           node->binary.op == WEFT_OPERATOR_NONE && node->binary.left->kind == WEFT_NODE_NAME &&
           node->binary.left->name.binding && node->binary.right;
}

weft_node *weft_latest_value(const weft_tracker *tracker, const weft_node *node) {
    if (gives_name_a_value(node))
        return node->binary.right;
    if (node->kind != WEFT_NODE_NAME)
        return NULL;
    return weft_map_get(&tracker->values, (const void *)&node->name.binding, sizeof(weft_binding *));
}

weft_node *weft_derive_node(weft_tracker *tracker, const weft_node *origin, weft_node model) {
    weft_node *node = WEFT_NEW(tracker->walker.job, weft_node);
    *node = model;
    node->span = origin->span;
    return node;
}

static bool enter(weft_walker *walker, weft_node *node) {
    if (node->kind == WEFT_NODE_FUNCTION)
        WEFT_PUSH(walker->job, ((weft_tracker *)walker)->functions, node);
    return true;
}

static void leave(weft_walker *walker, weft_node *node) {
    weft_tracker *tracker = (weft_tracker *)walker;
    tracker->functions.count -= node->kind == WEFT_NODE_FUNCTION;
    if (gives_name_a_value(node))
        *weft_map_slot(walker->job, &tracker->values, (const void *)&node->binary.left->name.binding,
                       sizeof(weft_binding *)) = node->binary.right;
    weft_restore_default(tracker, node);
    weft_unify_exits(tracker, node);
}

void weft_undo_resolved_transpilation(weft_job *job, weft_node *function) {
    weft_tracker tracker = {.walker = {.job = job, .enter = enter, .leave = leave}};
    weft_walk(&tracker.walker, function);
}
