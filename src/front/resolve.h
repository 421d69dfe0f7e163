/* Ties each name in a syntax tree to its declaration, and each `break` or `continue` to its target. */
#ifndef WEFT_FRONT_RESOLVE_H
#define WEFT_FRONT_RESOLVE_H

#include "front/ast.h"

/* Turns the parser's tree into the one that ast.h describes: ties each name to its binding and each jump to
 * its target, counts writes and marks effects. Refuses what JavaScript's scope rules forbid. */
void weft_resolve(weft_job *job, weft_node *function);

_Noreturn void weft_refuse_constant_write(weft_job *job, const char *name, weft_span span);

/* Leaves an EMPTY in the place of each function declaration. No walk reaches their bodies after this. */
void weft_clear_function_declarations(weft_job *job, weft_node *function);

#endif
