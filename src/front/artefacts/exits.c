/* ES5 has no `let`, so the body of a loop whose variables a closure sees is compiled into a function. Its
 * result tells the loop how the body ended:
 *
 *                break, continue                    return x
 *   Babel        0, 1 and so on                     {v: x}
 *   TypeScript   "break", "continue-label" ...      {value: x}
 *   SWC          "break", "continue|label" ...      {v: x}
 *
 * A variable cannot hold a number in one cell and an object in another, so these codes and boxes all become
 * records of one shape, with the field that ast.h describes at WEFT_EXIT_KEY. */
#include <math.h>

#include "front/artefacts/resolved.h"

static const char BABEL_KEY[] = "v";
static const char TYPESCRIPT_KEY[] = "value";

/* ---- Codes and boxes ---- */

static bool is_exit_word(const char *text) {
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

/* The property that holds what a box or a unified code carries, or NULL. */
static weft_node *payload_of(const weft_node *node) {
    if (node->kind != WEFT_NODE_OBJECT || (node->list.count != 1 && !is_unified(node)))
        return NULL;
    weft_node *property = node->list.items[0];
    return property->kind == WEFT_NODE_PROPERTY && is_box_key(property->member.name) ? property : NULL;
}

static void add_property(weft_tracer *tracer, weft_node *record, const char *key, weft_node *value) {
    weft_node property = {.kind = WEFT_NODE_PROPERTY, .member = {value, key, record->span}};
    WEFT_PUSH(tracer->walker.job, record->list, weft_derive_node(tracer, record, property));
}

static weft_node *number_at(weft_tracer *tracer, const weft_node *origin, double number) {
    return weft_derive_node(tracer, origin, (weft_node){.kind = WEFT_NODE_NUMBER, .number = number});
}

static void unify_code(weft_tracer *tracer, weft_node *node, const char *key, weft_node *code) {
    weft_node nothing = {.kind = WEFT_NODE_UNARY, .unary = {WEFT_OPERATOR_VOID, code, true}};
    *node = (weft_node){.kind = WEFT_NODE_OBJECT, .span = node->span, .list = {0}};
    add_property(tracer, node, key, weft_derive_node(tracer, node, nothing));
    add_property(tracer, node, WEFT_EXIT_KEY, code);
}

static void unify_word(weft_tracer *tracer, weft_node *node) {
    void **code = weft_map_slot(tracer->walker.job, &tracer->words, node->string, strlen(node->string));
    if (!*code)
        *code = number_at(tracer, node, -(double)++tracer->word_count);
    unify_code(tracer, node, TYPESCRIPT_KEY, *code);
}

/* ---- What a function returns ---- */

static weft_nodes *results_of(weft_tracer *tracer, const weft_node *function) {
    weft_job *job = tracer->walker.job;
    void **slot =
        weft_map_slot(job, &tracer->results, (const void *)&function->function, sizeof(weft_function *));
    if (!*slot)
        *slot = WEFT_NEW(job, weft_nodes);
    return *slot;
}

/* The results of the function whose call last set `state`. Each is handed over once, which bounds the work.
 */
static weft_nodes take_results(weft_tracer *tracer, const weft_node *state) {
    const weft_node *call = weft_latest_value(tracer, state);
    const weft_node *callee = call && call->kind == WEFT_NODE_CALL ? call->call.callee : NULL;
    if (callee && callee->kind != WEFT_NODE_FUNCTION)
        callee = weft_latest_value(tracer, callee);
    if (!callee || callee->kind != WEFT_NODE_FUNCTION)
        return (weft_nodes){0};
    weft_nodes *results = results_of(tracer, callee);
    weft_nodes taken = *results;
    *results = (weft_nodes){0};
    return taken;
}

/* The body of an outer loop passes on an inner one's exit: TypeScript's as it is, Babel's out of its box. */
static void collect_results(weft_tracer *tracer, weft_nodes *results, weft_node *value) {
    const weft_node *box = weft_owner_of(value, BABEL_KEY);
    if (value->kind == WEFT_NODE_CONDITIONAL) {
        collect_results(tracer, results, value->branch.then);
        collect_results(tracer, results, value->branch.otherwise);
    } else if (value->kind == WEFT_NODE_SEQUENCE) {
        collect_results(tracer, results, value->list.items[value->list.count - 1]);
    } else if (value->kind == WEFT_NODE_NUMBER || payload_of(value)) {
        WEFT_PUSH(tracer->walker.job, *results, value);
    } else {
        weft_nodes inner = take_results(tracer, box ? box : value);
        for (uint32_t i = 0; i < inner.count; i++) {
            const weft_node *payload = payload_of(inner.items[i]);
            weft_node *result = box && payload ? payload->member.operand : inner.items[i];
            if (result->kind == WEFT_NODE_NUMBER ? !box || payload : payload_of(result) != NULL)
                WEFT_PUSH(tracer->walker.job, *results, result);
        }
    }
}

static void unify_results(weft_tracer *tracer, const weft_nodes *results) {
    /* A word does not show whose it is, so it has TypeScript's key until a box shows the other. */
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
            unify_code(tracer, result, key, number_at(tracer, result, result->number));
        else if (!is_unified(result))
            add_property(tracer, result, WEFT_EXIT_KEY, number_at(tracer, result, NAN));
        else if (result->list.items[1]->member.operand->number < 0)
            payload_of(result)->member.name = key;
    }
}

void weft_unify_exits(weft_tracer *tracer, weft_node *node) {
    const weft_nodes *around = &tracer->functions;
    if (node->kind == WEFT_NODE_STRING && is_exit_word(node->string))
        unify_word(tracer, node);
    else if (node->kind == WEFT_NODE_RETURN && node->unary.operand && around->count > 1)
        collect_results(tracer, results_of(tracer, around->items[around->count - 1]), node->unary.operand);
    else if (node->kind == WEFT_NODE_FUNCTION && !node->function->is_arrow)
        unify_results(tracer, results_of(tracer, node));
}
