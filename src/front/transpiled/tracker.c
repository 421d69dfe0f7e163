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

void weft_track_value(weft_tracker *tracker, const weft_node *node) {
    if (gives_name_a_value(node))
        *weft_map_slot(tracker->walker.job, &tracker->values, (const void *)&node->binary.left->name.binding,
                       sizeof(weft_binding *)) = node->binary.right;
}
