/* Turns calls to the run-time helpers of Babel, TypeScript, SWC and esbuild back into the syntax that they
 * stand for.
 *
 *   __pow(a, b)   becomes   a ** b          _toConsumableArray(v)   becomes   [...v] */
#include "base/memory.h"
#include "front/resolve.h"
#include "front/transpiled/restorer.h"

/* A bundler tells two copies of a helper apart as `__read2` or `__read$1`. */
static bool is_spelling_of(const char *text, const char *name) {
    size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && text[length + strspn(text + length, "$0123456789")] == '\0';
}

/* Returns the name in `helper`, `module.helper`, `helper.default` or SWC's `helper._`, or NULL. */
static const char *helper_name(const weft_restorer *restorer, const weft_node *callee) {
    if (callee->kind != WEFT_NODE_MEMBER)
        return weft_outer_name(restorer, callee);
    const char *module = weft_outer_name(restorer, callee->member.operand);
    if (!module || weft_owner_of(callee, "default") || weft_owner_of(callee, "_"))
        return module;
    bool is_object_assign = strcmp(module, "Object") == 0 && weft_owner_of(callee, "assign");
    return is_object_assign ? "Object.assign" : callee->member.name;
}

/* No tool calls a helper with no arguments, or spreads them. */
static bool has_plain_arguments(const weft_node *call) {
    for (uint32_t i = 0; i < call->call.arguments.count; i++)
        if (call->call.arguments.items[i]->kind == WEFT_NODE_SPREAD)
            return false;
    return call->call.arguments.count > 0;
}

bool weft_calls_helper(const weft_restorer *restorer, const weft_node *node, const char *name) {
    const char *called = node->kind == WEFT_NODE_CALL ? helper_name(restorer, node->call.callee) : NULL;
    return called && is_spelling_of(called, name) && has_plain_arguments(node);
}

/* ---- What each call becomes ---- */

static void to_first_argument(weft_job *job, weft_node *call) {
    (void)job;
    *call = *call->call.arguments.items[0];
}

static void to_power(weft_job *job, weft_node *call) {
    (void)job;
    weft_nodes operands = call->call.arguments;
    if (operands.count == 2)
        *call = (weft_node){.kind = WEFT_NODE_BINARY,
                            .span = call->span,
                            .binary = {WEFT_OPERATOR_POWER, operands.items[0], operands.items[1]}};
}

static void to_typeof(weft_job *job, weft_node *call) {
    (void)job;
    *call = (weft_node){.kind = WEFT_NODE_UNARY,
                        .span = call->span,
                        .unary = {WEFT_OPERATOR_TYPEOF, call->call.arguments.items[0], true}};
}

/* Adds `...part` to a literal, or the items themselves where `part` is a literal too. */
static void append_spread(weft_job *job, weft_node *literal, weft_node *part) {
    if (part->kind != literal->kind) {
        weft_node *spread = WEFT_NEW(job, weft_node);
        *spread = (weft_node){.kind = WEFT_NODE_SPREAD, .span = part->span, .unary = {.operand = part}};
        WEFT_PUSH(job, literal->list, spread);
    } else if (literal->list.count == 0) {
        literal->list = part->list; /* Calls nest to the left, so copying here would take quadratic time. */
    } else {
        for (uint32_t i = 0; i < part->list.count; i++)
            WEFT_PUSH(job, literal->list, part->list.items[i]);
    }
}

static void to_literal(weft_job *job, weft_node *call, weft_node_kind kind) {
    weft_nodes parts = call->call.arguments;
    *call = (weft_node){.kind = kind, .span = call->span, .list = {0}};
    for (uint32_t i = 0; i < parts.count; i++)
        append_spread(job, call, parts.items[i]);
}

static void to_array(weft_job *job, weft_node *call) {
    to_literal(job, call, WEFT_NODE_ARRAY);
}

/* A third argument only says whether to fill holes. */
static void to_array_of_two(weft_job *job, weft_node *call) {
    if (call->call.arguments.count > 2)
        call->call.arguments.count = 2;
    to_array(job, call);
}

/* These helpers write into their first argument, which is the same as spreading only if it is new. */
static void to_object(weft_job *job, weft_node *call) {
    if (call->call.arguments.items[0]->kind == WEFT_NODE_OBJECT)
        to_literal(job, call, WEFT_NODE_OBJECT);
}

/* Babel compiles an assignment to a constant into a call that throws. */
static void to_refusal(weft_job *job, weft_node *call) {
    const weft_node *name = call->call.arguments.items[0];
    if (name->kind == WEFT_NODE_STRING)
        weft_refuse_constant_write(job, name->string, call->span);
}

static const struct {
    const char *name;
    void (*rewrite)(weft_job *job, weft_node *call);
} helpers[] = {
    /* Babel */
    {"_slicedToArray", to_first_argument},
    {"_toArray", to_first_argument},
    {"_objectDestructuringEmpty", to_first_argument},
    {"_toConsumableArray", to_array},
    {"_objectSpread", to_object},
    {"_extends", to_object},
    {"_readOnlyError", to_refusal},
    {"_typeof", to_typeof},
    /* TypeScript */
    {"__read", to_first_argument},
    {"__spreadArray", to_array_of_two},
    {"__spreadArrays", to_array},
    {"__spread", to_array},
    {"__assign", to_object},
    {"Object.assign", to_object},
    /* SWC */
    {"_sliced_to_array", to_first_argument},
    {"_to_array", to_first_argument},
    {"_object_destructuring_empty", to_first_argument},
    {"_to_consumable_array", to_array},
    {"_object_spread", to_object},
    {"_object_spread_props", to_object},
    {"_read_only_error", to_refusal},
    {"_type_of", to_typeof},
    /* esbuild */
    {"__name", to_first_argument},
    {"__pow", to_power},
    {"__spreadValues", to_object},
    {"__spreadProps", to_object},
};

void weft_undo_helper_call(weft_restorer *restorer, weft_node *node) {
    if (node->kind != WEFT_NODE_CALL)
        return;
    /* An imported function is called as `(0, module.f)(x)`, so that it gets no `this`. */
    const weft_node *callee = node->call.callee;
    if (callee->kind == WEFT_NODE_SEQUENCE && callee->list.count == 2 &&
        callee->list.items[0]->kind == WEFT_NODE_NUMBER)
        node->call.callee = callee->list.items[1];

    for (size_t i = 0; i < WEFT_COUNT_OF(helpers); i++)
        if (weft_calls_helper(restorer, node, helpers[i].name))
            helpers[i].rewrite(restorer->walker.job, node);
}
