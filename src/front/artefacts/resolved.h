/* What the rewrites of the resolved tree share. They follow values through variables, and after a minifier
 * only a binding tells one variable from another. Each is given every node, after that node's children. */
#ifndef WEFT_FRONT_ARTEFACTS_RESOLVED_H
#define WEFT_FRONT_ARTEFACTS_RESOLVED_H

#include "front/artefacts/rewriter.h"

typedef struct weft_tracer {
    weft_walker walker;
    weft_map values;  /* by binding: the right side of its latest `name = value` in the source */
    weft_map results; /* by function: a weft_nodes of the codes and boxes that it may return */
    weft_map words;   /* by exit word, such as "break": the NUMBER that stands for it */
    uint32_t word_count;
    weft_nodes functions; /* those being walked, outermost first */
} weft_tracer;

void weft_unify_exits(weft_tracer *tracer, weft_node *node);
void weft_restore_default(weft_tracer *tracer, weft_node *node);

/* What was last given to the variable that `node` names or assigns, or NULL. */
weft_node *weft_latest_value(const weft_tracer *tracer, const weft_node *node);

/* A new node like `model`, at the same place in the source as `origin`. */
weft_node *weft_derive_node(weft_tracer *tracer, const weft_node *origin, weft_node model);

#endif
