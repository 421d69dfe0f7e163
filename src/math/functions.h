/* Chooses how a target computes an inexact `Math` function: by Weft's own code, or by its math
 * library. */
#ifndef WEFT_MATH_FUNCTIONS_H
#define WEFT_MATH_FUNCTIONS_H

#include "lir/lir.h"

/* Returns whether Weft's own code computes this op, on operands of this element type. */
bool weft_math_has_own_code(const weft_lir_target *target, weft_op op, weft_lir_type element);

/* Builds one of the WEFT_LIBRARY_OPS, with JavaScript's meaning. */
weft_lir_value *weft_math_function(weft_op op, weft_lir_value *const *operands);

#endif
