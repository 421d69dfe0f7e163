/* Lowers the IR's arithmetic to LIR, for the vectoriser and the CUDA generator alike. */
#ifndef WEFT_MATH_OPERATORS_H
#define WEFT_MATH_OPERATORS_H

#include "ir/ir.h"
#include "lir/lir.h"

/* These return the scalar LIR type for a type of the IR, and for an array's element. */
weft_lir_type weft_lower_type(weft_type type);
weft_lir_type weft_lower_element(weft_element element);

/* Returns the scalar for a CONST. */
weft_lir_value *weft_lower_constant(weft_lir_function *fn, const weft_inst *constant);

/* Builds an instruction that weft_can_evaluate accepts. The operands are all scalars or all vectors, but for
 * the condition of a SELECT. */
weft_lir_value *weft_lower_operation(const weft_inst *inst, weft_lir_value *const *operands);

/* Builds JavaScript's `| 0` of a float. */
weft_lir_value *weft_lower_to_int32(weft_lir_value *number);

/* Builds one step of a sum, a minimum or a maximum. */
weft_lir_value *weft_lower_fold(weft_fold fold, weft_lir_value *so_far, weft_lir_value *value);

#endif
