/* Gives one type to the values by which a transpiled loop body says how it ended.
 *
 * ES5 has no `let`, so the body of a loop whose variables a closure sees is transpiled into a function. It
 * returns a code for a jump, or a box that holds a returned value:
 *
 *                break, continue                    return x
 *   Babel        0, 1 and so on                     {v: x}
 *   TypeScript   "break", "continue-label" ...      {value: x}
 *   SWC          "break", "continue|label" ...      {v: x}
 *
 * A variable cannot hold a number in one cell and an object in another, so these codes and boxes all become
 * records of one shape, with the field that ast.h describes at WEFT_EXIT_KEY. */
#include <math.h>

#include "front/transpiled/tracker.h"

static const char BABEL_KEY[] = "v";
static const char TYPESCRIPT_KEY[] = "value";

/* ---- Codes and boxes ---- */

static bool is_string_code(const char *text) {
    size_t length = strcspn(text, "-|");
    return (length == strlen("break") && strncmp(text, "break", length) == 0) ||
           (length == strlen("continue") && strncmp(text, "continue", length) == 0);
}

static bool is_box_key(const char *key) {
    return strcmp(key, BABEL_KEY) == 0 || strcmp(key, TYPESCRIPT_KEY) == 0;
}

static bool is_unified(const weft_node *node) {
    return node->kind == WEFT_NODE_OBJECT && node->list.count == 2 &&
           node->list.items[1]->kind == WEFT_NODE_PROPERTY &&
           strcmp(node->list.items[1]->member.name, WEFT_EXIT_KEY) == 0;
}

/* Returns the property that holds the value of a box or of a unified code, or NULL. */
static weft_node *payload_of(const weft_node *node) {
    if (node->kind != WEFT_NODE_OBJECT || (node->list.count != 1 && !is_unified(node)))
        return NULL;
    weft_node *property = node->list.items[0];
    return property->kind == WEFT_NODE_PROPERTY && is_box_key(property->member.name) ? property : NULL;
}

static void add_property(weft_tracker *tracker, weft_node *record, const char *key, weft_node *value) {
    weft_node property = {.kind = WEFT_NODE_PROPERTY, .member = {value, key, record->span}};
    WEFT_PUSH(tracker->walker.job, record->list, weft_derive_node(tracker, record, property));
}

static weft_node *number_at(weft_tracker *tracker, const weft_node *origin, double number) {
    return weft_derive_node(tracker, origin, (weft_node){.kind = WEFT_NODE_NUMBER, .number = number});
}

static void unify_code(weft_tracker *tracker, weft_node *node, const char *key, weft_node *code) {
    weft_node nothing = {.kind = WEFT_NODE_UNARY, .unary = {WEFT_OPERATOR_VOID, code, true}};
    *node = (weft_node){.kind = WEFT_NODE_OBJECT, .span = node->span, .list = {0}};
    add_property(tracker, node, key, weft_derive_node(tracker, node, nothing));
    add_property(tracker, node, WEFT_EXIT_KEY, code);
}

static void unify_string_code(weft_tracker *tracker, weft_node *node) {
    void **code =
        weft_map_slot(tracker->walker.job, &tracker->string_codes, node->string, strlen(node->string));
    if (!*code)
        *code = number_at(tracker, node, -(double)++tracker->string_code_count);
    unify_code(tracker, node, TYPESCRIPT_KEY, *code);
}

/* ---- What a function returns ---- */

static weft_nodes *results_of(weft_tracker *tracker, const weft_node *function) {
    weft_job *job = tracker->walker.job;
    void **slot =
        weft_map_slot(job, &tracker->results, (const void *)&function->function, sizeof(weft_function *));
    if (!*slot)
        *slot = WEFT_NEW(job, weft_nodes);
    return *slot;
}

/* Returns the results of the function whose call last set `state`. Each is handed over once, which bounds the
 * work. */
static weft_nodes take_results(weft_tracker *tracker, const weft_node *state) {
    const weft_node *call = weft_latest_value(tracker, state);
    const weft_node *callee = call && call->kind == WEFT_NODE_CALL ? call->call.callee : NULL;
    if (callee && callee->kind != WEFT_NODE_FUNCTION)
        callee = weft_latest_value(tracker, callee);
    if (!callee || callee->kind != WEFT_NODE_FUNCTION)
        return (weft_nodes){0};
    weft_nodes *results = results_of(tracker, callee);
    weft_nodes taken = *results;
    *results = (weft_nodes){0};
    return taken;
}

/* Adds the codes and boxes that a returned value may be. The body of an outer loop passes on an inner one's
 * exit: TypeScript's as it is, and Babel's taken out of its box. */
static void collect_results(weft_tracker *tracker, weft_nodes *results, weft_node *value) {
    const weft_node *box = weft_owner_of(value, BABEL_KEY);
    if (value->kind == WEFT_NODE_CONDITIONAL) {
        collect_results(tracker, results, value->branch.then);
        collect_results(tracker, results, value->branch.otherwise);
    } else if (value->kind == WEFT_NODE_SEQUENCE) {
        collect_results(tracker, results, value->list.items[value->list.count - 1]);
    } else if (value->kind == WEFT_NODE_NUMBER || payload_of(value)) {
        WEFT_PUSH(tracker->walker.job, *results, value);
    } else {
        weft_nodes inner = take_results(tracker, box ? box : value);
        for (uint32_t i = 0; i < inner.count; i++) {
            const weft_node *payload = payload_of(inner.items[i]);
            weft_node *result = box && payload ? payload->member.operand : inner.items[i];
            if (result->kind == WEFT_NODE_NUMBER ? !box || payload : payload_of(result) != NULL)
                WEFT_PUSH(tracker->walker.job, *results, result);
        }
    }
}

static void unify_results(weft_tracker *tracker, const weft_nodes *results) {
    /* A string code does not show which tool wrote it, so it has TypeScript's key until a box shows the
     * other. */
    const char *key = NULL;
    bool has_code = false;
    for (uint32_t i = 0; i < results->count; i++) {
        const weft_node *payload = payload_of(results->items[i]);
        if (payload && (!key || strcmp(payload->member.name, BABEL_KEY) == 0))
            key = payload->member.name;
        has_code |= results->items[i]->kind == WEFT_NODE_NUMBER || is_unified(results->items[i]);
    }
    for (uint32_t i = 0; key && has_code && i < results->count; i++) {
        weft_node *result = results->items[i];
        if (result->kind == WEFT_NODE_NUMBER)
            unify_code(tracker, result, key, number_at(tracker, result, result->number));
        else if (!is_unified(result))
            add_property(tracker, result, WEFT_EXIT_KEY, number_at(tracker, result, NAN));
        else if (result->list.items[1]->member.operand->number < 0)
            payload_of(result)->member.name = key;
    }
}

void weft_unify_exits(weft_tracker *tracker, weft_node *node) {
    const weft_nodes *around = &tracker->functions;
    if (node->kind == WEFT_NODE_STRING && is_string_code(node->string))
        unify_string_code(tracker, node);
    else if (node->kind == WEFT_NODE_RETURN && node->unary.operand && around->count > 1)
        collect_results(tracker, results_of(tracker, around->items[around->count - 1]), node->unary.operand);
    else if (node->kind == WEFT_NODE_FUNCTION && !node->function->is_arrow)
        unify_results(tracker, results_of(tracker, node));
}
