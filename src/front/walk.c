/* Lists the children of each kind of syntax node, and walks a tree without recursing along long chains. */
#include "front/walk.h"

/* A node's children in order: first the single ones, then the lists. */
typedef struct children {
    uint32_t single_count;
    weft_node *singles[4];
    weft_nodes lists[2];
} children;

static children children_of(const weft_node *node) {
    switch (node->kind) {
    case WEFT_NODE_NUMBER:
    case WEFT_NODE_BOOLEAN:
    case WEFT_NODE_NULL:
    case WEFT_NODE_STRING:
    case WEFT_NODE_NAME:
    case WEFT_NODE_THIS:
    case WEFT_NODE_CHAIN_BASE:
    case WEFT_NODE_EMPTY:
    case WEFT_NODE_BREAK:
    case WEFT_NODE_CONTINUE: break;
    case WEFT_NODE_ARRAY:
    case WEFT_NODE_OBJECT:
    case WEFT_NODE_SEQUENCE:
    case WEFT_NODE_ARRAY_PATTERN:
    case WEFT_NODE_OBJECT_PATTERN:
    case WEFT_NODE_DECLARATION: return (children){.lists = {node->list}};
    case WEFT_NODE_FUNCTION: return (children){.lists = {node->function->parameters, node->function->body}};
    case WEFT_NODE_PROPERTY:
    case WEFT_NODE_MEMBER:
    case WEFT_NODE_LABELLED: return (children){1, .singles = {node->member.operand}};
    case WEFT_NODE_SPREAD:
    case WEFT_NODE_UNARY:
    case WEFT_NODE_UPDATE:
    case WEFT_NODE_EXPRESSION:
    case WEFT_NODE_RETURN: return (children){1, .singles = {node->unary.operand}};
    case WEFT_NODE_INDEX:
    case WEFT_NODE_OPTIONAL:
    case WEFT_NODE_BINARY:
    case WEFT_NODE_LOGICAL:
    case WEFT_NODE_ASSIGN:
    case WEFT_NODE_DEFAULT:
    case WEFT_NODE_DECLARATOR: return (children){2, .singles = {node->binary.left, node->binary.right}};
    case WEFT_NODE_CALL:
    case WEFT_NODE_NEW: return (children){1, {node->call.callee}, {node->call.arguments}};
    case WEFT_NODE_CONDITIONAL:
    case WEFT_NODE_IF:
        return (children){3, .singles = {node->branch.test, node->branch.then, node->branch.otherwise}};
    case WEFT_NODE_BLOCK:
    case WEFT_NODE_SWITCH:
    case WEFT_NODE_CASE: return (children){1, {node->block.subject}, {node->block.statements}};
    case WEFT_NODE_FOR:
    case WEFT_NODE_WHILE:
        return (children){4,
                          .singles = {node->loop.start, node->loop.test, node->loop.step, node->loop.body}};
    case WEFT_NODE_DO_WHILE: return (children){2, .singles = {node->loop.body, node->loop.test}};
    case WEFT_NODE_FOR_OF:
        return (children){3, .singles = {node->for_of.target, node->for_of.subject, node->for_of.body}};
    }
    return (children){0};
}

uint32_t weft_child_count(const weft_node *node) {
    children all = children_of(node);
    return all.single_count + all.lists[0].count + all.lists[1].count;
}

weft_node *weft_child(const weft_node *node, uint32_t index) {
    children all = children_of(node);
    if (index < all.single_count)
        return all.singles[index];
    index -= all.single_count;
    return index < all.lists[0].count ? all.lists[0].items[index]
                                      : all.lists[1].items[index - all.lists[0].count];
}

void weft_walk_children(weft_walker *walker, const weft_node *node) {
    for (uint32_t i = 0, count = weft_child_count(node); i < count; i++)
        weft_walk(walker, weft_child(node, i));
}

void weft_walk_list(weft_walker *walker, const weft_nodes *list) {
    for (uint32_t i = 0; i < list->count; i++)
        weft_walk(walker, list->items[i]);
}

static bool is_operation(const weft_node *node) {
    return node->kind == WEFT_NODE_BINARY || node->kind == WEFT_NODE_LOGICAL;
}

static void leave(weft_walker *walker, weft_node *node) {
    if (walker->leave)
        walker->leave(walker, node);
}

/* `a + b + c + ...` may be any length, so it takes a loop and counts as one level. */
static void walk_chain(weft_walker *walker, weft_node *node) {
    uint32_t outer_count = walker->chain.count;
    for (; is_operation(node); node = node->binary.left)
        WEFT_PUSH(walker->job, walker->chain, node);
    weft_walk(walker, node);
    while (walker->chain.count > outer_count) {
        node = walker->chain.items[--walker->chain.count];
        weft_walk(walker, node->binary.right);
        leave(walker, node);
    }
}

/* Walks a chain of `else if` by a loop too. `enter` may turn a node into another kind. */
static void walk_branches(weft_walker *walker, weft_node *node) {
    uint32_t outer_count = walker->chain.count;
    while (node && node->kind == WEFT_NODE_IF) {
        WEFT_PUSH(walker->job, walker->chain, node);
        bool goes_in = !walker->enter || walker->enter(walker, node);
        if (goes_in && node->kind == WEFT_NODE_IF) {
            weft_walk(walker, node->branch.test);
            weft_walk(walker, node->branch.then);
            node = node->branch.otherwise;
            continue;
        }
        if (goes_in)
            weft_walk_children(walker, node);
        node = NULL;
    }
    weft_walk(walker, node);
    while (walker->chain.count > outer_count)
        leave(walker, walker->chain.items[--walker->chain.count]);
}

void weft_walk(weft_walker *walker, weft_node *node) {
    if (!node)
        return;
    weft_job_descend(walker->job, node->span);
    if (is_operation(node)) {
        walk_chain(walker, node);
    } else if (node->kind == WEFT_NODE_IF) {
        walk_branches(walker, node);
    } else {
        if (!walker->enter || walker->enter(walker, node))
            weft_walk_children(walker, node);
        leave(walker, node);
    }
    weft_job_ascend(walker->job);
}
