/* Undoes what compilers and coverage tools did to a function.
 *
 * Only the function's own text reaches us, so the helpers that a tool defines beside it are out of reach.
 * They are recognised by name, unless the source declares that name itself, and put back as syntax.
 *   cov_1x().s[3]++, f(x)              f(x)
 *   __assign(__assign({}, a), {b: 1})  {...a, b: 1}
 *   a loop over __values(list)         for (... of list) */
#ifndef WEFT_FRONT_ARTEFACTS_ARTEFACTS_H
#define WEFT_FRONT_ARTEFACTS_ARTEFACTS_H

#include "base/map.h"
#include "front/ast.h"

/* Rewrites the parser's tree. `declared` holds every name that the source declares. Returns the targets of
 * the for...of loops that it restored. */
weft_nodes weft_undo_artefacts(weft_job *job, weft_node *function, const weft_map *declared);

/* A restored loop puts each element in the variable that held the iterator's result, so `step.value` must
 * become `step`. That needs the resolved tree: it may be read in a closure, or be another variable's name. */
void weft_unwrap_steps(weft_job *job, weft_node *function, const weft_nodes *steps);

/* Rewrites the ES5 forms that need the resolved tree: defaults in array patterns, and the exits of loops. */
void weft_undo_resolved_artefacts(weft_job *job, weft_node *function);

#endif
