/* The chain rule for each pure operation. */
#ifndef WEFT_PASSES_GRADIENT_PARTIALS_H
#define WEFT_PASSES_GRADIENT_PARTIALS_H

#include "passes/gradient/reverser.h"

/* Gives the operands of a pure instruction their shares of its cotangent. */
void weft_apply_chain_rule(weft_reverser *v, const weft_inst *old, weft_cotangent cotangent);

#endif
