/* Defines what each arithmetic op computes. Constant folding and the interpreter call it, and every backend
 * must agree with it. */
#ifndef WEFT_IR_EVALUATE_H
#define WEFT_IR_EVALUATE_H

#include "ir/ir.h"

/* Returns whether weft_evaluate takes this op, which it does if the op is pure and is neither a leaf nor a
 * load. */
bool weft_can_evaluate(weft_op op);

/* Returns the op's result. `type` is the type of that result, and `operand_type` is that of the first
 * operand. */
weft_scalar weft_evaluate(weft_op op, weft_type type, weft_type operand_type, const weft_scalar *operands);

#endif
