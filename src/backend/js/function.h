/* The JavaScript backend's core: a function that fills the grid. */
#ifndef WEFT_BACKEND_JS_FUNCTION_H
#define WEFT_BACKEND_JS_FUNCTION_H

#include "ir/ir.h"

/* The text of `function (params, arrays, results) {...}`, which takes what a weft_launch holds, as typed
 * arrays and lists of them, and checks none of it. It returns the launch's `report` if it makes one. Its
 * results have no gaps. `fn` may be optimised or not, but must have no FMA. Lines after the first are
 * indented by `depth` levels. */
const char *weft_script_function(weft_job *job, const weft_func *fn, uint32_t depth);

/* The same with two more parameters, `first` and `end`: it fills only the cells from the one up to the other.
 */
const char *weft_script_span_function(weft_job *job, const weft_func *fn);

#endif
