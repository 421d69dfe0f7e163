/* Runs the rewrites of transpiler output over a syntax tree, some before names are resolved and the rest
 * after. */
#include "front/transpiled/transpiled.h"

#include "front/transpiled/tracker.h"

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

static bool enter_resolved(weft_walker *walker, weft_node *node) {
    if (node->kind == WEFT_NODE_FUNCTION)
        WEFT_PUSH(walker->job, ((weft_tracker *)walker)->functions, node);
    return true;
}

static void rewrite_resolved(weft_walker *walker, weft_node *node) {
    weft_tracker *tracker = (weft_tracker *)walker;
    tracker->functions.count -= node->kind == WEFT_NODE_FUNCTION;
    weft_track_value(tracker, node);
    weft_restore_default(tracker, node);
    weft_unify_exits(tracker, node);
}

void weft_undo_resolved_transpilation(weft_job *job, weft_node *function, const weft_nodes *steps) {
    weft_unwrap_steps(job, function, steps);
    weft_tracker tracker = {.walker = {.job = job, .enter = enter_resolved, .leave = rewrite_resolved}};
    weft_walk(&tracker.walker, function);
}
