/* Visits every node of a syntax tree. A walk refuses a tree that is deeper than ast.h promises. */
#ifndef WEFT_FRONT_WALK_H
#define WEFT_FRONT_WALK_H

#include "front/ast.h"

/* A pass puts this first in its own state. Either callback may be NULL, and may rewrite its node in place. */
typedef struct weft_walker {
    weft_job *job;
    /* This runs before the children, but not for a BINARY or a LOGICAL. It returns whether to visit them. */
    bool (*enter)(struct weft_walker *walker, weft_node *node);
    void (*leave)(struct weft_walker *walker, weft_node *node);
    weft_nodes chain; /* the operators whose left operand is being visited */
} weft_walker;

/* Walks a node and its descendants. `node` may be NULL. */
void weft_walk(weft_walker *walker, weft_node *node);
void weft_walk_list(weft_walker *walker, const weft_nodes *list);
void weft_walk_children(weft_walker *walker, const weft_node *node);

/* Children are numbered in source order. One that is absent, like a missing `else`, is NULL. */
uint32_t weft_child_count(const weft_node *node);
weft_node *weft_child(const weft_node *node, uint32_t index);

#endif
