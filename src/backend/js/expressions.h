/* The JavaScript for each IR instruction, as a template with placeholders for its operands.
 *
 * A boolean is true or false. Every other value is a number: an f32 has been through Math.fround, an i32
 * through `| 0`, and an i64 is exact, since the passes make one only where it stays below 2^53. */
#ifndef WEFT_BACKEND_JS_EXPRESSIONS_H
#define WEFT_BACKEND_JS_EXPRESSIONS_H

#include "ir/ir.h"

/* Returns the instruction's template: an expression, or a statement if it has no value, in which `$0` to `$3`
 * stand for the operands. Returns NULL for control flow and merges. */
const char *weft_script_template(weft_job *job, const weft_func *fn, const weft_inst *inst);

/* Returns the text of a size or a stride: its value if that is compiled in, and otherwise the variable
 * `param<index>`. */
const char *weft_script_extent(weft_job *job, const weft_func *fn, uint32_t index);

#endif
