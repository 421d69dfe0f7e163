/* Declares the rewrites of transpiler output that run after names are resolved. They follow values through
 * variables, and after a minifier only a binding tells one variable from another. Each is given every node,
 * after that node's children. */
#ifndef WEFT_FRONT_TRANSPILED_TRACKER_H
#define WEFT_FRONT_TRANSPILED_TRACKER_H

#include "front/transpiled/restorer.h"

typedef struct weft_tracker {
    weft_walker walker;
    weft_map values;       /* for each binding, the right side of its latest `name = value` in the source */
    weft_map results;      /* for each function, a weft_nodes of the codes and boxes that it may return */
    weft_map string_codes; /* for each string code, such as "break", the NUMBER that stands for it */
    uint32_t string_code_count;
    weft_nodes functions; /* the functions that are being walked, outermost first */
} weft_tracker;

void weft_unify_exits(weft_tracker *tracker, weft_node *node);
void weft_restore_default(weft_tracker *tracker, weft_node *node);

/* Records the value, if `node` gives one to a variable. */
void weft_track_value(weft_tracker *tracker, const weft_node *node);

/* Returns the value last given to the variable that `node` names or assigns, or NULL. */
weft_node *weft_latest_value(const weft_tracker *tracker, const weft_node *node);

/* Returns a new node like `model`, at the same place in the source as `origin`. */
weft_node *weft_derive_node(weft_tracker *tracker, const weft_node *origin, weft_node model);

#endif
