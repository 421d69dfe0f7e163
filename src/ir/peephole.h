/* Rewrites that look at one instruction and its operands, and never change a bit of any result. */
#ifndef WEFT_IR_PEEPHOLE_H
#define WEFT_IR_PEEPHOLE_H

#include "ir/builder.h"

/* A simpler value for this instruction, or NULL. Constant operands of commuting ops are on the right. */
weft_inst *weft_peephole(weft_builder *b, weft_op op, weft_type type, weft_inst *const *operands);

#endif
