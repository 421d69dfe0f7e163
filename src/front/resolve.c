/* Walks a parsed function with a stack of scopes, to tie each name to its declaration and each `break` or
 * `continue` to its target. */
#include "front/resolve.h"

#include <string.h>

#include "front/scope.h"
#include "front/walk.h"

typedef struct label {
    const weft_function *function; /* the function that holds the label, which a jump cannot leave */
    const weft_node *statement;
    const weft_node *loop; /* the loop that it names, or NULL */
} label;

/* The targets of a `break` and a `continue` that have no label. */
typedef struct exits {
    const weft_node *of_break, *of_continue;
} exits;

typedef struct resolver {
    weft_walker walker;
    weft_scopes scopes;
    weft_function *function;
    exits exits;
    weft_map labels;
} resolver;

/* A callback that records a write to one NAME in a target. */
typedef void name_action(resolver *r, weft_node *name);

/* ---- Effects ---- */

static bool is_math_function(const weft_node *callee) {
    if (callee->kind != WEFT_NODE_MEMBER)
        return false;
    const weft_node *object = callee->member.operand;
    return object->kind == WEFT_NODE_NAME && !object->name.binding && strcmp(object->name.text, "Math") == 0;
}

/* Sets `has_effects` from the node and its children. A function's body has its effects where it is called,
 * not where it is written. */
static void mark_effects(weft_node *node) {
    if (node->kind == WEFT_NODE_FUNCTION || node->kind >= WEFT_NODE_EMPTY)
        return;
    node->has_effects = node->kind == WEFT_NODE_ASSIGN || node->kind == WEFT_NODE_UPDATE ||
                        (node->kind == WEFT_NODE_CALL && !is_math_function(node->call.callee));
    for (uint32_t i = 0, count = weft_child_count(node); i < count && !node->has_effects; i++) {
        const weft_node *child = weft_child(node, i);
        node->has_effects = child && child->has_effects;
    }
}

/* ---- Names ---- */

static void resolve_name(resolver *r, weft_node *node) {
    weft_binding *binding = weft_look_up(&r->scopes, node->name.text);
    node->name.binding = binding;
    if (!binding)
        r->function->uses_arguments |= strcmp(node->name.text, "arguments") == 0;
}

void weft_refuse_constant_write(weft_job *job, const char *name, weft_span span) {
    WEFT_REFUSE(job, span, "`%s` is a constant and cannot be assigned to; declare it with `let` instead",
                name);
}

static void assign_name(resolver *r, weft_node *node) {
    resolve_name(r, node);
    weft_binding *binding = node->name.binding;
    if (!binding)
        return;
    if (binding->kind == WEFT_BINDING_CONST)
        weft_refuse_constant_write(r->walker.job, binding->name, node->span);
    if (binding->kind == WEFT_BINDING_FUNCTION)
        WEFT_REFUSE(r->walker.job, node->span,
                    "`%s` is a function and cannot be assigned to; use another name", binding->name);
    binding->is_assigned = true;
    binding->write_count++;
}

static void initialise_name(resolver *r, weft_node *node) {
    (void)r;
    node->name.binding->write_count++;
}

/* A `var` cannot be hoisted out of a block that has a `let`, a `const` or a function of the same name. */
static void check_hoisting(resolver *r, const weft_node *node) {
    if (weft_look_up(&r->scopes, node->name.text) != node->name.binding)
        weft_refuse_redeclaration(r->walker.job, node->name.text, node->span);
}

static void initialise_variable(resolver *r, weft_node *node) {
    check_hoisting(r, node);
    initialise_name(r, node);
}

static void resolve_target(resolver *r, weft_node *target, name_action *write) {
    if (!target)
        return;
    if (target->kind == WEFT_NODE_MEMBER || target->kind == WEFT_NODE_INDEX) {
        weft_walk(&r->walker, target);
        return;
    }
    weft_job_descend(r->walker.job, target->span);
    if (target->kind == WEFT_NODE_NAME) {
        write(r, target);
    } else if (target->kind == WEFT_NODE_DEFAULT) {
        weft_walk(&r->walker, target->binary.right);
        resolve_target(r, target->binary.left, write);
    } else {
        for (uint32_t i = 0, count = weft_child_count(target); i < count; i++)
            resolve_target(r, weft_child(target, i), write);
    }
    mark_effects(target);
    weft_job_ascend(r->walker.job);
}

static void resolve_declarator(resolver *r, const weft_node *node) {
    weft_node *target = node->binary.left, *value = node->binary.right;
    weft_binding *binding = target->kind == WEFT_NODE_NAME ? target->name.binding : NULL;
    if (binding && !binding->initial)
        binding->initial = value;
    weft_walk(&r->walker, value);
    if (binding && !value && binding->kind != WEFT_BINDING_LET)
        check_hoisting(r, target); /* `var x;` leaves the value as it is. */
    else
        resolve_target(r, target, initialise_variable);
}

/* Returns whether an assignment is really a function's declaration. terser moves a declaration's value to its
 * first use: `return f = x => 2 * x, f(f(1)); var f`. Outside a loop that happens once, so it is no more than
 * `var f = ...`. */
static bool initialises_function(const resolver *r, const weft_node *assignment) {
    const weft_node *target = assignment->binary.left;
    if (target->kind != WEFT_NODE_NAME || assignment->binary.op != WEFT_OPERATOR_NONE ||
        assignment->binary.right->kind != WEFT_NODE_FUNCTION || r->exits.of_continue)
        return false;
    const weft_binding *binding = weft_look_up(&r->scopes, target->name.text);
    return binding && binding->kind == WEFT_BINDING_VAR && binding->owner == r->function;
}

static void resolve_assignment(resolver *r, const weft_node *node) {
    if (initialises_function(r, node)) {
        resolve_name(r, node->binary.left);
        initialise_name(r, node->binary.left);
    } else {
        resolve_target(r, node->binary.left, assign_name);
    }
    weft_walk(&r->walker, node->binary.right);
}

/* ---- Scopes ---- */

static void declare_statements(resolver *r, const weft_nodes *statements) {
    for (uint32_t i = 0; i < statements->count; i++)
        weft_declare_lexical(&r->scopes, statements->items[i]);
}

/* Default values see the parameters, but not what the body declares. */
static void resolve_parameters(resolver *r, const weft_nodes *parameters) {
    for (uint32_t i = 0; i < parameters->count; i++)
        weft_declare_target(&r->scopes, parameters->items[i], WEFT_BINDING_PARAMETER);
    for (uint32_t i = 0; i < parameters->count; i++)
        resolve_target(r, parameters->items[i], initialise_name);
}

static void resolve_function(resolver *r, weft_function *function) {
    weft_function *outer = r->function;
    exits outer_exits = r->exits;
    function->outer = outer;
    r->function = function;
    r->exits = (exits){0};

    /* The function's own name is one step further out, so that anything inside may hide it. */
    weft_enter_scope(&r->scopes, function, &function->scope);
    if (function->sees_own_name)
        weft_declare_function(&r->scopes, function);
    weft_enter_scope(&r->scopes, function, &function->scope);
    resolve_parameters(r, &function->parameters);
    weft_hoist_vars(&r->scopes, &function->body);
    declare_statements(r, &function->body);
    weft_walk_list(&r->walker, &function->body);
    weft_leave_scope(&r->scopes);
    weft_leave_scope(&r->scopes);

    if (outer && function->is_arrow)
        outer->uses_arguments |= function->uses_arguments;
    r->function = outer;
    r->exits = outer_exits;
}

static void resolve_block(resolver *r, weft_node *node) {
    if (node->is_try)
        WEFT_REFUSE(r->walker.job, node->span,
                    "A kernel cannot use `try`; test for the bad case with `if` instead");
    weft_enter_scope(&r->scopes, r->function, &node->block.scope);
    declare_statements(r, &node->block.statements);
    weft_walk_list(&r->walker, &node->block.statements);
    weft_leave_scope(&r->scopes);
}

static void resolve_switch(resolver *r, weft_node *node) {
    const weft_nodes *cases = &node->block.statements;
    weft_walk(&r->walker, node->block.subject);
    weft_enter_scope(&r->scopes, r->function, &node->block.scope);
    for (uint32_t i = 0; i < cases->count; i++)
        declare_statements(r, &cases->items[i]->block.statements);
    const weft_node *outer_target = r->exits.of_break;
    r->exits.of_break = node;
    weft_walk_list(&r->walker, cases);
    r->exits.of_break = outer_target;
    weft_leave_scope(&r->scopes);
}

static void resolve_case(resolver *r, const weft_node *node) {
    weft_walk(&r->walker, node->block.subject);
    weft_walk_list(&r->walker, &node->block.statements);
}

static void resolve_loop(resolver *r, weft_node *node) {
    exits outer_exits = r->exits;
    r->exits = (exits){node, node};
    if (node->kind == WEFT_NODE_FOR_OF) {
        weft_enter_scope(&r->scopes, r->function, &node->for_of.scope);
        if (node->for_of.declares && node->declares_as != WEFT_BINDING_VAR)
            weft_declare_target(&r->scopes, node->for_of.target, node->declares_as);
        weft_walk(&r->walker, node->for_of.subject);
        resolve_target(r, node->for_of.target, node->for_of.declares ? initialise_variable : assign_name);
        weft_walk(&r->walker, node->for_of.body);
    } else {
        weft_enter_scope(&r->scopes, r->function, &node->loop.scope);
        if (node->loop.start)
            weft_declare_lexical(&r->scopes, node->loop.start);
        weft_walk_children(&r->walker, node);
    }
    weft_leave_scope(&r->scopes);
    r->exits = outer_exits;
}

/* ---- Jumps ---- */

static const weft_node *labelled_loop(const weft_node *node) {
    while (node->kind == WEFT_NODE_LABELLED)
        node = node->member.operand;
    return node->kind >= WEFT_NODE_FOR && node->kind <= WEFT_NODE_FOR_OF ? node : NULL;
}

static void **label_slot(resolver *r, const char *name) {
    return weft_map_slot(r->walker.job, &r->labels, name, strlen(name));
}

static void resolve_labelled(resolver *r, const weft_node *node) {
    const char *name = node->member.name;
    label *hidden = *label_slot(r, name);
    if (hidden && hidden->function == r->function)
        WEFT_REFUSE(r->walker.job, node->span,
                    "The label `%s` is already in use around here; rename one of them", name);
    label *added = WEFT_NEW(r->walker.job, label);
    *added = (label){r->function, node, labelled_loop(node)};
    *label_slot(r, name) = added;
    weft_walk(&r->walker, node->member.operand);
    *label_slot(r, name) = hidden;
}

static const weft_node *labelled_target(resolver *r, const weft_node *jump) {
    const char *name = jump->jump.label;
    const label *found = *label_slot(r, name);
    if (!found || found->function != r->function)
        WEFT_REFUSE(r->walker.job, jump->span,
                    "No statement around here has the label `%s`; put `%s:` before the loop that you mean",
                    name, name);
    if (jump->kind == WEFT_NODE_BREAK)
        return found->statement;
    if (!found->loop)
        WEFT_REFUSE(r->walker.job, jump->span,
                    "`%s` does not label a loop, so it cannot be continued; use `break`", name);
    return found->loop;
}

static void resolve_jump(resolver *r, weft_node *node) {
    bool is_break = node->kind == WEFT_NODE_BREAK;
    if (node->jump.label)
        node->jump.target = labelled_target(r, node);
    else
        node->jump.target = is_break ? r->exits.of_break : r->exits.of_continue;
    if (!node->jump.target)
        WEFT_REFUSE(r->walker.job, node->span, "%s; use `return` to leave the function",
                    is_break ? "`break` is not inside a loop or a `switch`"
                             : "`continue` is not inside a loop");
}

/* ---- The walk ---- */

static void refuse_typeof(resolver *r, const weft_node *node) {
    if (node->unary.op == WEFT_OPERATOR_TYPEOF)
        WEFT_REFUSE(r->walker.job, node->span,
                    "A kernel cannot use `typeof`; types are fixed when it compiles, so pass a flag instead");
}

static bool enter(weft_walker *walker, weft_node *node) {
    resolver *r = (resolver *)walker;
    switch (node->kind) {
    case WEFT_NODE_NAME: resolve_name(r, node); break;
    case WEFT_NODE_FUNCTION: resolve_function(r, node->function); break;
    case WEFT_NODE_UPDATE: resolve_target(r, node->unary.operand, assign_name); break;
    case WEFT_NODE_UNARY: refuse_typeof(r, node); return true;
    case WEFT_NODE_ASSIGN: resolve_assignment(r, node); break;
    case WEFT_NODE_DECLARATOR: resolve_declarator(r, node); break;
    case WEFT_NODE_BLOCK: resolve_block(r, node); break;
    case WEFT_NODE_SWITCH: resolve_switch(r, node); break;
    case WEFT_NODE_CASE: resolve_case(r, node); break;
    case WEFT_NODE_FOR:
    case WEFT_NODE_WHILE:
    case WEFT_NODE_DO_WHILE:
    case WEFT_NODE_FOR_OF: resolve_loop(r, node); break;
    case WEFT_NODE_LABELLED: resolve_labelled(r, node); break;
    case WEFT_NODE_BREAK:
    case WEFT_NODE_CONTINUE: resolve_jump(r, node); break;
    default: return true;
    }
    return false;
}

static void leave(weft_walker *walker, weft_node *node) {
    (void)walker;
    mark_effects(node);
}

void weft_resolve(weft_job *job, weft_node *function) {
    resolver r = {.walker = {.job = job, .enter = enter, .leave = leave}, .scopes = {.job = job}};
    weft_walk(&r.walker, function);
}

static void clear_declarations(weft_walker *walker, weft_node *node) {
    (void)walker;
    bool is_block = node->kind == WEFT_NODE_BLOCK || node->kind == WEFT_NODE_CASE;
    if (!is_block && node->kind != WEFT_NODE_FUNCTION)
        return;
    const weft_nodes *statements = is_block ? &node->block.statements : &node->function->body;
    for (uint32_t i = 0; i < statements->count; i++)
        if (statements->items[i]->kind == WEFT_NODE_FUNCTION)
            statements->items[i]->kind = WEFT_NODE_EMPTY;
}

void weft_clear_function_declarations(weft_job *job, weft_node *function) {
    weft_walk(&(weft_walker){.job = job, .leave = clear_declarations}, function);
}
