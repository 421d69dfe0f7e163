/* What each instruction is in JavaScript.
 *
 * A boolean is true or false. Every other value is a number: an f32 has been through Math.fround, an i32
 * through `| 0`, and an i64 is exact, since the passes make one only where it stays below 2^53. */
#ifndef WEFT_BACKEND_JS_FORMS_H
#define WEFT_BACKEND_JS_FORMS_H

#include "ir/ir.h"

/* An expression, or a statement for an instruction with no value, in which `$0` to `$3` stand for the
 * operands: `Math.fround($0 + $1)`. NULL for control flow and merges. */
const char *weft_script_form(weft_job *job, const weft_func *fn, const weft_inst *inst);

/* A size or a stride: its value if that is compiled in, and otherwise the variable `param<index>`. */
const char *weft_script_extent(weft_job *job, const weft_func *fn, uint32_t index);

#endif
