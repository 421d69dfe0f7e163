/* The JavaScript backend's code generator, which translates the IR into a function that fills the grid.
 * Exported kernels use it. */
#ifndef WEFT_BACKEND_JS_FUNCTION_H
#define WEFT_BACKEND_JS_FUNCTION_H

#include "ir/ir.h"

/* Returns the text of `function (params, arrays, results) {...}`. That function takes what a weft_launch
 * holds, as typed arrays and lists of them, and checks none of it. It writes dense results, and returns the
 * launch's `report` if a cell makes one. `fn` may be optimised or not, but must have no FMA. Lines after the
 * first are indented by `depth` levels. */
const char *weft_script_function(weft_job *job, const weft_func *fn, uint32_t depth);

#endif
