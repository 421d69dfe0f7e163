/* Implements the symbol table as one hash map, in which an inner declaration hides an outer one until its
 * scope ends. */
#include "front/scope.h"

#include <string.h>

#include "front/walk.h"

typedef struct weft_entered_scope {
    struct weft_entered_scope *outer;
    weft_function *function;
    weft_scope *bindings;
    struct meaning *newest; /* the last name that it has declared */
} weft_entered_scope;

typedef struct meaning {
    weft_binding *binding;
    const weft_entered_scope *scope;
    struct meaning *hidden;   /* what the name means outside the scope */
    struct meaning *previous; /* the name declared before it in the same scope */
} meaning;

static void set_meaning(weft_scopes *scopes, const char *name, meaning *value) {
    *weft_map_slot(scopes->job, &scopes->meanings, name, strlen(name)) = value;
}

static meaning *meaning_of(const weft_scopes *scopes, const char *name) {
    return weft_map_get(&scopes->meanings, name, strlen(name));
}

void weft_enter_scope(weft_scopes *scopes, weft_function *function, weft_scope *bindings) {
    weft_entered_scope *scope = WEFT_NEW(scopes->job, weft_entered_scope);
    *scope = (weft_entered_scope){.outer = scopes->innermost, .function = function, .bindings = bindings};
    scopes->innermost = scope;
}

void weft_leave_scope(weft_scopes *scopes) {
    for (const meaning *each = scopes->innermost->newest; each; each = each->previous)
        set_meaning(scopes, each->binding->name, each->hidden);
    scopes->innermost = scopes->innermost->outer;
}

weft_binding *weft_look_up(const weft_scopes *scopes, const char *name) {
    const meaning *found = meaning_of(scopes, name);
    return found ? found->binding : NULL;
}

void weft_refuse_redeclaration(weft_job *job, const char *name, weft_span span) {
    WEFT_REFUSE(job, span, "`%s` is declared twice in one scope; rename one of them", name);
}

static weft_binding *add_binding(weft_scopes *scopes, const char *name, weft_span span,
                                 weft_binding_kind kind) {
    weft_entered_scope *scope = scopes->innermost;
    weft_binding *binding = WEFT_NEW(scopes->job, weft_binding);
    *binding = (weft_binding){.kind = kind,
                              .name = name,
                              .span = span,
                              .owner = scope->function,
                              .index = scope->function->binding_count++};
    WEFT_PUSH(scopes->job, *scope->bindings, binding);

    meaning *added = WEFT_NEW(scopes->job, meaning);
    *added = (meaning){binding, scope, meaning_of(scopes, name), scope->newest};
    scope->newest = added;
    set_meaning(scopes, name, added);
    return binding;
}

static weft_binding *declare(weft_scopes *scopes, const char *name, weft_span span, weft_binding_kind kind) {
    const meaning *current = meaning_of(scopes, name);
    /* Of two parameters with one name, the later hides the earlier. */
    if (!current || current->scope != scopes->innermost || kind == WEFT_BINDING_PARAMETER)
        return add_binding(scopes, name, span, kind);
    weft_binding *earlier = current->binding;
    bool repeats_variable = kind == WEFT_BINDING_VAR &&
                            (earlier->kind == WEFT_BINDING_VAR || earlier->kind == WEFT_BINDING_PARAMETER);
    bool replaces_function = kind == WEFT_BINDING_FUNCTION && earlier->kind == WEFT_BINDING_FUNCTION;
    /* The error points at whichever comes later in the source, which hoisting may have declared first. */
    if (!repeats_variable && !replaces_function)
        weft_refuse_redeclaration(scopes->job, name, span.start > earlier->span.start ? span : earlier->span);
    return earlier;
}

void weft_declare_target(weft_scopes *scopes, weft_node *target, weft_binding_kind kind) {
    if (!target)
        return;
    if (target->kind == WEFT_NODE_NAME)
        target->name.binding = declare(scopes, target->name.text, target->span, kind);
    else if (target->kind == WEFT_NODE_DEFAULT)
        weft_declare_target(scopes, target->binary.left, kind);
    else
        for (uint32_t i = 0, count = weft_child_count(target); i < count; i++)
            weft_declare_target(scopes, weft_child(target, i), kind);
}

void weft_declare_function(weft_scopes *scopes, const weft_function *function) {
    weft_binding *binding = declare(scopes, function->name, function->span, WEFT_BINDING_FUNCTION);
    binding->function = function;
    binding->span = function->span;
}

static void declare_all(weft_scopes *scopes, const weft_node *declaration) {
    for (uint32_t i = 0; i < declaration->list.count; i++)
        weft_declare_target(scopes, declaration->list.items[i]->binary.left, declaration->declares_as);
}

void weft_declare_lexical(weft_scopes *scopes, const weft_node *statement) {
    if (statement->kind == WEFT_NODE_FUNCTION)
        weft_declare_function(scopes, statement->function);
    else if (statement->kind == WEFT_NODE_DECLARATION && statement->declares_as != WEFT_BINDING_VAR)
        declare_all(scopes, statement);
}

typedef struct hoister {
    weft_walker walker;
    weft_scopes *scopes;
} hoister;

/* Declares the `var`s of one node. It looks inside statements only, which also keeps it out of inner
 * functions. */
static bool hoist(weft_walker *walker, weft_node *node) {
    weft_scopes *scopes = ((hoister *)walker)->scopes;
    if (node->kind == WEFT_NODE_DECLARATION && node->declares_as == WEFT_BINDING_VAR)
        declare_all(scopes, node);
    if (node->kind == WEFT_NODE_FOR_OF && node->declares_as == WEFT_BINDING_VAR)
        weft_declare_target(scopes, node->for_of.target, WEFT_BINDING_VAR);
    return node->kind >= WEFT_NODE_BLOCK;
}

void weft_hoist_vars(weft_scopes *scopes, const weft_nodes *body) {
    hoister state = {{.job = scopes->job, .enter = hoist}, scopes};
    weft_walk_list(&state.walker, body);
}
