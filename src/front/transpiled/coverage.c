/* Removes Istanbul's coverage counters: `cov_1x().s[0]++` and `cov_1x().b[0][1]++`, and from its older
 * versions `++cov_1x.s[0]` and `__cov_1x.s['1']++`. */
#include "front/transpiled/restorer.h"

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_access(const weft_node *node) {
    return node->kind == WEFT_NODE_MEMBER || node->kind == WEFT_NODE_INDEX;
}

/* Returns whether `node` is a place inside the coverage record. */
static bool is_coverage_data(const weft_restorer *restorer, const weft_node *node) {
    if (!is_access(node))
        return false;
    while (is_access(node))
        node = weft_child(node, 0);
    const char *name = weft_outer_name(restorer, node->kind == WEFT_NODE_CALL ? node->call.callee : node);
    return name && (starts_with(name, "cov_") || starts_with(name, "__cov_"));
}

/* A counter always has both a table and an index, so `cov_xy[0]++` is more likely a user's slip. */
static bool is_counter(const weft_restorer *restorer, const weft_node *node) {
    if (node->kind == WEFT_NODE_EXPRESSION)
        node = node->unary.operand;
    return node->kind == WEFT_NODE_UPDATE && is_access(node->unary.operand) &&
           is_coverage_data(restorer, weft_child(node->unary.operand, 0));
}

static void remove_from_list(weft_restorer *restorer, weft_nodes *list) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (!is_counter(restorer, list->items[i]))
            list->items[kept++] = list->items[i];
    restorer->has_counters |= kept < list->count;
    list->count = kept;
}

/* With `reportLogic`, an operand of `&&` or `||` is `(cov().temp = operand, count if truthy, cov().temp)`. */
static bool tracks_truth(const weft_restorer *restorer, const weft_nodes *items) {
    return items->count == 3 && items->items[0]->kind == WEFT_NODE_ASSIGN &&
           is_coverage_data(restorer, items->items[0]->binary.left) &&
           is_coverage_data(restorer, items->items[2]);
}

static void remove_from_sequence(weft_restorer *restorer, weft_node *node) {
    weft_nodes *items = &node->list;
    /* The last item gives the value, so it stays. */
    weft_node *last = items->items[--items->count];
    remove_from_list(restorer, items);
    items->items[items->count++] = last;
    if (items->count == 1)
        *node = *last;
    else if (tracks_truth(restorer, items))
        *node = *items->items[0]->binary.right;
}

/* Istanbul gives an `else` to an `if` that has none, to count the times that it is skipped. */
static void remove_added_else(const weft_restorer *restorer, weft_node *node) {
    const weft_node *otherwise = node->branch.otherwise;
    if (restorer->has_counters && otherwise && otherwise->kind == WEFT_NODE_BLOCK && !otherwise->is_try &&
        otherwise->block.statements.count == 0)
        node->branch.otherwise = NULL;
}

void weft_remove_coverage(weft_restorer *restorer, weft_node *node) {
    switch (node->kind) {
    case WEFT_NODE_SEQUENCE: remove_from_sequence(restorer, node); break;
    case WEFT_NODE_FUNCTION: remove_from_list(restorer, &node->function->body); break;
    case WEFT_NODE_BLOCK:
    case WEFT_NODE_CASE: remove_from_list(restorer, &node->block.statements); break;
    case WEFT_NODE_IF: remove_added_else(restorer, node); break;
    default: break;
    }
}
