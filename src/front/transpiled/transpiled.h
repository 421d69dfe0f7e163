/* Undoes what transpilers and coverage tools did to a function, and restores the syntax that its author
 * wrote.
 *
 * Only the function's own text reaches us, so the helpers that a tool defines beside it are out of reach.
 * They are recognised by name, unless the source declares that name itself.
 *
 *   cov_1x().s[3]++, f(x)               becomes   f(x)
 *   __assign(__assign({}, a), {b: 1})   becomes   {...a, b: 1}
 *   a loop over __values(list)          becomes   for (... of list) */
#ifndef WEFT_FRONT_TRANSPILED_TRANSPILED_H
#define WEFT_FRONT_TRANSPILED_TRANSPILED_H

#include "base/map.h"
#include "front/ast.h"

/* Rewrites the parser's tree. `declared` holds every name that the source declares. Returns the targets of
 * the for...of loops that it restored. */
weft_nodes weft_undo_transpilation(weft_job *job, weft_node *function, const weft_map *declared);

/* Rewrites the ES5 forms that need the resolved tree: the targets of the restored loops, which are `steps`;
 * defaults in array patterns; and the exits of loops. */
void weft_undo_resolved_transpilation(weft_job *job, weft_node *function, const weft_nodes *steps);

#endif
