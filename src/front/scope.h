/* The symbol table: it says which variable each name means at one point of the source, and applies
 * JavaScript's rules for declaring one. */
#ifndef WEFT_FRONT_SCOPE_H
#define WEFT_FRONT_SCOPE_H

#include "base/map.h"
#include "front/ast.h"

typedef struct weft_scopes {
    weft_job *job;
    struct weft_entered_scope *innermost;
    weft_map meanings; /* each name's innermost meaning, so that a look-up is one probe at any depth */
} weft_scopes;

void weft_enter_scope(weft_scopes *scopes, weft_function *function, weft_scope *bindings);
void weft_leave_scope(weft_scopes *scopes);
weft_binding *weft_look_up(const weft_scopes *scopes, const char *name);

/* Each of these declares in the innermost scope, and sets the binding of the NAMEs that it declares. */
void weft_declare_target(weft_scopes *scopes, weft_node *target, weft_binding_kind kind);
void weft_declare_function(weft_scopes *scopes, const weft_function *function);
/* Declares what one statement adds to its block: a `let`, a `const` or a function. */
void weft_declare_lexical(weft_scopes *scopes, const weft_node *statement);
/* Declares every `var` in a function's body, however deeply it is nested. */
void weft_hoist_vars(weft_scopes *scopes, const weft_nodes *body);

_Noreturn void weft_refuse_redeclaration(weft_job *job, const char *name, weft_span span);

#endif
