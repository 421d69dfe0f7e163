/* Restores for...of from its ES5 forms, which drive an iterator by hand.
 *
 *   Babel        var it = _createForOfIteratorHelper(list), step;
 *                try { for (it.s(); !(step = it.n()).done;) body } ...
 *   loose modes  for (var it = _createForOfIteratorHelperLoose(list), step; !(step = it()).done;) body
 *   TypeScript   try { for (var it = __values(list), step = it.next(); !step.done; step = it.next()) body }
 *   SWC          try { for (var it = list[Symbol.iterator](), step; !(ended = (step = it.next()).done);
 *                           ended = true) body } ...
 *
 * Each becomes `var it = list; for (var step of it) body`. Declarations stay where they are, because a
 * minifier merges others into them. Of `list.entries()` and `list.keys()`, the call stays with the loop. */
#include "front/transpiled/restorer.h"

/* ---- Matching. Each matcher takes NULL, and gives NULL for no match, so that they compose. ---- */

static weft_node *of_kind(weft_node *node, weft_node_kind kind) {
    return node && node->kind == kind ? node : NULL;
}

static weft_node *unary_operand(weft_node *node, weft_node_kind kind, weft_operator op) {
    return of_kind(node, kind) && node->unary.op == op ? node->unary.operand : NULL;
}

/* Returns the `f` of `f()`. */
static weft_node *callee_of(weft_node *node) {
    return of_kind(node, WEFT_NODE_CALL) && node->call.arguments.count == 0 ? node->call.callee : NULL;
}

/* Returns the `value` of `name = value`. */
static weft_node *value_of(weft_node *node, weft_node_kind kind) {
    bool matches = of_kind(node, kind) && node->binary.op == WEFT_OPERATOR_NONE &&
                   of_kind(node->binary.left, WEFT_NODE_NAME);
    return matches ? node->binary.right : NULL;
}

static weft_node *declarator_of(const weft_restorer *restorer, const weft_node *iterator) {
    return weft_map_get(&restorer->iterators, iterator->name.text, strlen(iterator->name.text));
}

static weft_node *as_iterator(const weft_restorer *restorer, weft_node *node) {
    return of_kind(node, WEFT_NODE_NAME) && declarator_of(restorer, node) ? node : NULL;
}

/* Returns the `it` of `it.method()`. */
static weft_node *iterator_in_call(const weft_restorer *restorer, weft_node *node, const char *method) {
    return as_iterator(restorer, weft_owner_of(callee_of(node), method));
}

/* ---- Rewriting ---- */

static bool makes_iterator(const weft_restorer *restorer, const weft_node *node) {
    return weft_calls_helper(restorer, node, "_createForOfIteratorHelper") ||
           weft_calls_helper(restorer, node, "_createForOfIteratorHelperLoose") ||
           weft_calls_helper(restorer, node, "_create_for_of_iterator_helper_loose") ||
           weft_calls_helper(restorer, node, "__values");
}

/* Inside another loop TypeScript first clears a saved error: `it = (error = void 0, __values(list))`. */
static weft_node *skip_error_reset(weft_node *value) {
    bool resets =
        of_kind(value, WEFT_NODE_SEQUENCE) && value->list.count == 2 &&
        unary_operand(value_of(value->list.items[0], WEFT_NODE_ASSIGN), WEFT_NODE_UNARY, WEFT_OPERATOR_VOID);
    return resets ? value->list.items[1] : value;
}

static void unwrap_iterator(weft_restorer *restorer, weft_node *declarator) {
    weft_node *value = skip_error_reset(value_of(declarator, WEFT_NODE_DECLARATOR));
    if (!value || !makes_iterator(restorer, value))
        return;
    const char *name = declarator->binary.left->name.text;
    *weft_map_slot(restorer->walker.job, &restorer->iterators, name, strlen(name)) = declarator;
    declarator->binary.right = value->call.arguments.items[0];
}

/* Returns what the loop goes over. No variable can hold an array's iterator, so `it = list.entries()` becomes
 * `it = list`, and the subject is `it.entries()`. */
static weft_node *take_subject(weft_node *declarator, weft_node *iterator) {
    weft_node *call = declarator->binary.right, *method = callee_of(call);
    if (!weft_owner_of(method, "entries") && !weft_owner_of(method, "keys"))
        return iterator;
    declarator->binary.right = method->member.operand;
    method->member.operand = iterator;
    return call;
}

/* Turns the FOR into a block that holds `start`, if there is one, and the FOR_OF. */
static void replace_loop(weft_restorer *restorer, weft_node *node, weft_node *start, weft_node *step,
                         weft_node *subject) {
    weft_job *job = restorer->walker.job;
    weft_node *loop = WEFT_NEW(job, weft_node);
    *loop = (weft_node){
        .kind = WEFT_NODE_FOR_OF,
        .declares_as = WEFT_BINDING_VAR,
        .span = node->span,
        .for_of = {.target = step, .subject = subject, .body = node->loop.body, .declares = true}};
    *node = (weft_node){.kind = WEFT_NODE_BLOCK, .span = loop->span, .block = {0}};
    if (start)
        WEFT_PUSH(job, node->block.statements, start);
    WEFT_PUSH(job, node->block.statements, loop);
    WEFT_PUSH(job, restorer->steps, step);
    restorer->restored = node;
}

/* `result` is what the loop's test reads `done` from. */
static void restore_babel_loop(weft_restorer *restorer, weft_node *node, weft_node *result) {
    weft_node *start = node->loop.start, *advance = value_of(result, WEFT_NODE_ASSIGN);
    weft_node *strict = iterator_in_call(restorer, advance, "n"),
              *loose = as_iterator(restorer, callee_of(advance));
    bool is_strict =
        strict &&
        iterator_in_call(restorer, unary_operand(start, WEFT_NODE_EXPRESSION, WEFT_OPERATOR_NONE), "s");
    if (!is_strict && !loose)
        return;
    weft_node *iterator = is_strict ? strict : loose;
    replace_loop(restorer, node, is_strict ? NULL : start, result->binary.left,
                 take_subject(declarator_of(restorer, iterator), iterator));
    restorer->restored_has_try = is_strict;
}

static void restore_typescript_loop(weft_restorer *restorer, weft_node *node, weft_node *result) {
    weft_node *start = of_kind(node->loop.start, WEFT_NODE_DECLARATION);
    weft_node *iterator = iterator_in_call(restorer, value_of(node->loop.step, WEFT_NODE_ASSIGN), "next");
    if (!start || !iterator || !of_kind(result, WEFT_NODE_NAME))
        return;
    weft_node *first_step = start->list.items[start->list.count - 1];
    if (!iterator_in_call(restorer, value_of(first_step, WEFT_NODE_DECLARATOR), "next"))
        return;
    first_step->binary.right = NULL;
    replace_loop(restorer, node, start, result, take_subject(declarator_of(restorer, iterator), iterator));
    restorer->restored_has_try = true;
}

/* Returns the `list` of `list[Symbol.iterator]()`. */
static weft_node *iterated_list(const weft_restorer *restorer, weft_node *node) {
    weft_node *method = of_kind(callee_of(node), WEFT_NODE_INDEX);
    const weft_node *owner = method ? weft_owner_of(method->binary.right, "iterator") : NULL;
    const char *name = owner ? weft_outer_name(restorer, owner) : NULL;
    return name && strcmp(name, "Symbol") == 0 ? method->binary.left : NULL;
}

/* Turns `iterator = list[Symbol.iterator]()` in the head of a loop into `iterator = list`. Returns that
 * declarator, or NULL if the head has another form. */
static weft_node *unwrap_in_head(const weft_restorer *restorer, weft_node *head, const weft_node *iterator) {
    const weft_node *declaration = of_kind(head, WEFT_NODE_DECLARATION);
    for (uint32_t i = 0; declaration && i < declaration->list.count; i++) {
        weft_node *declarator = declaration->list.items[i];
        weft_node *list = iterated_list(restorer, value_of(declarator, WEFT_NODE_DECLARATOR));
        if (list && strcmp(declarator->binary.left->name.text, iterator->name.text) == 0) {
            declarator->binary.right = list;
            return declarator;
        }
    }
    return NULL;
}

/* `ended` is what the loop's test negates. Only the handlers of the `try` read that variable. */
static void restore_swc_loop(weft_restorer *restorer, weft_node *node, weft_node *ended) {
    weft_node *result = weft_owner_of(value_of(ended, WEFT_NODE_ASSIGN), "done");
    weft_node *iterator =
        of_kind(weft_owner_of(callee_of(value_of(result, WEFT_NODE_ASSIGN)), "next"), WEFT_NODE_NAME);
    weft_node *reset = node->loop.step;
    if (!iterator || !value_of(reset, WEFT_NODE_ASSIGN) ||
        strcmp(reset->binary.left->name.text, ended->binary.left->name.text) != 0)
        return;
    weft_node *declarator = unwrap_in_head(restorer, node->loop.start, iterator);
    if (!declarator)
        return;
    replace_loop(restorer, node, node->loop.start, result->binary.left, take_subject(declarator, iterator));
    restorer->restored_has_try = true;
}

/* A minifier merges a leading `if (c) break` into the loop's test. `rest` is that test, with `true` in place
 * of the part that drove the iterator. The body becomes `if (rest) body; else break`. */
static void restore_break(weft_job *job, weft_node *loop, weft_node *rest) {
    weft_node *leave = WEFT_NEW(job, weft_node);
    weft_node *branch = WEFT_NEW(job, weft_node);
    *leave = (weft_node){.kind = WEFT_NODE_BREAK, .span = rest->span, .jump = {0}};
    *branch =
        (weft_node){.kind = WEFT_NODE_IF, .span = rest->span, .branch = {rest, loop->for_of.body, leave}};
    loop->for_of.body = branch;
}

static void restore_loop(weft_restorer *restorer, weft_node *node) {
    weft_node *test = node->loop.test, *first = test;
    while (of_kind(first, WEFT_NODE_LOGICAL) && first->binary.op == WEFT_OPERATOR_AND)
        first = first->binary.left;
    weft_node *ended = unary_operand(first, WEFT_NODE_UNARY, WEFT_OPERATOR_NOT);
    weft_node *result = weft_owner_of(ended, "done");
    if (!result)
        restore_swc_loop(restorer, node, ended);
    else if (node->loop.step)
        restore_typescript_loop(restorer, node, result);
    else
        restore_babel_loop(restorer, node, result);
    if (restorer->restored == node && first != test) {
        *first = (weft_node){.kind = WEFT_NODE_BOOLEAN, .span = first->span, .number = 1};
        restore_break(restorer->walker.job, node->block.statements.items[node->block.statements.count - 1],
                      test);
    }
}

/* `label: { start; loop }` becomes `{ start; label: loop }`, so that `continue label` has its loop. */
static void move_label_to_loop(weft_restorer *restorer, weft_node *node) {
    weft_node *spare = node->member.operand;
    weft_node block = *spare;
    weft_node **loop = &block.block.statements.items[block.block.statements.count - 1];
    *spare = *node;
    spare->member.operand = *loop;
    *loop = spare;
    *node = block;
    restorer->restored = node;
}

/* Makes a plain block of the `try` around a restored loop, since its handlers only close the iterator. Babel
 * may define the loop's body as a function before the loop. */
static void remove_try(const weft_restorer *restorer, weft_node *node) {
    const weft_nodes *statements = &node->block.statements;
    if (restorer->restored_has_try && statements->count > 0 &&
        statements->items[statements->count - 1] == restorer->restored)
        node->is_try = false;
}

void weft_restore_for_of(weft_restorer *restorer, weft_node *node) {
    if (node->kind == WEFT_NODE_DECLARATOR)
        unwrap_iterator(restorer, node);
    else if (node->kind == WEFT_NODE_FOR)
        restore_loop(restorer, node);
    else if (node->kind == WEFT_NODE_LABELLED && node->member.operand == restorer->restored)
        move_label_to_loop(restorer, node);
    else if (node->is_try)
        remove_try(restorer, node);
}

/* ---- After resolving ---- */

typedef struct unwrapper {
    weft_walker walker;
    weft_map steps; /* the targets of the restored loops, by the address of their binding */
} unwrapper;

static bool unwrap_step(weft_walker *walker, weft_node *node) {
    const weft_node *name = of_kind(weft_owner_of(node, "value"), WEFT_NODE_NAME);
    if (name && weft_map_get(&((unwrapper *)walker)->steps, &name->name.binding, sizeof(weft_binding *)))
        *node = *name;
    return true;
}

void weft_unwrap_steps(weft_job *job, weft_node *function, const weft_nodes *steps) {
    unwrapper state = {.walker = {.job = job, .enter = unwrap_step}};
    for (uint32_t i = 0; i < steps->count; i++)
        *weft_map_slot(job, &state.steps, &steps->items[i]->name.binding, sizeof(weft_binding *)) =
            steps->items[i];
    if (steps->count > 0)
        weft_walk(&state.walker, function);
}
