/* What each arithmetic op computes: the definition that folding, the interpreter and every backend answer to.
 */
#ifndef WEFT_IR_EVALUATE_H
#define WEFT_IR_EVALUATE_H

#include "ir/ir.h"

/* Whether weft_evaluate takes this op: it is pure, and neither a leaf nor a load. */
bool weft_can_evaluate(weft_op op);

/* `operand_type` is that of the first operand. */
weft_scalar weft_evaluate(weft_op op, weft_type type, weft_type operand_type, const weft_scalar *operands);

#endif
