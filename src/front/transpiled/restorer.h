/* Declares the rewrites of transpiler output that run before names are resolved. Each is given every node,
 * after that node's children, and changes it in place. */
#ifndef WEFT_FRONT_TRANSPILED_RESTORER_H
#define WEFT_FRONT_TRANSPILED_RESTORER_H

#include <string.h>

#include "base/map.h"
#include "front/walk.h"

typedef struct weft_restorer {
    weft_walker walker;
    const weft_map *declared;
    bool has_counters;
    weft_map iterators; /* the names of the variables that an iteration helper initialised */
    weft_nodes steps;
    const weft_node *restored; /* the newest block made for a restored loop */
    bool restored_has_try;     /* whether the tool wraps that form of loop in a `try` */
} weft_restorer;

void weft_remove_coverage(weft_restorer *restorer, weft_node *node);
void weft_undo_helper_call(weft_restorer *restorer, weft_node *node);
void weft_restore_for_of(weft_restorer *restorer, weft_node *node);
void weft_restore_optional(weft_restorer *restorer, weft_node *node);

/* Turns `step.value` into `step`, because a restored loop puts each element in the variable that held the
 * iterator's result. This needs the resolved tree: `step` may be read in a closure, or be another variable's
 * name. */
void weft_unwrap_steps(weft_job *job, weft_node *function, const weft_nodes *steps);

/* Returns whether `node` calls the helper `name`, under any of the names that a bundler or an import gives
 * it. */
bool weft_calls_helper(const weft_restorer *restorer, const weft_node *node, const char *name);

/* Returns the text of a NAME that the source does not declare, or NULL. */
static inline const char *weft_outer_name(const weft_restorer *restorer, const weft_node *node) {
    if (node->kind != WEFT_NODE_NAME ||
        weft_map_get(restorer->declared, node->name.text, strlen(node->name.text)))
        return NULL;
    return node->name.text;
}

/* Returns the `object` of `object.name`, or NULL. */
static inline weft_node *weft_owner_of(const weft_node *node, const char *name) {
    return node && node->kind == WEFT_NODE_MEMBER && strcmp(node->member.name, name) == 0
               ? node->member.operand
               : NULL;
}

#endif
