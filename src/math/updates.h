/* Lowers the accesses to one element of an array that a kernel writes, for the vectoriser and the CUDA
 * generator alike. */
#ifndef WEFT_MATH_UPDATES_H
#define WEFT_MATH_UPDATES_H

#include "math/operators.h"

/* Converts elements, as they are stored, to a type of the IR. */
weft_lir_value *weft_widen_elements(weft_lir_value *stored, weft_element element, weft_type type);

/* Builds an UPDATE of the element at `address`, from its scalar operands, and returns what the element held
 * as it is stored. Unless `is_atomic`, no other thread may touch that element. */
weft_lir_value *weft_lower_element_update(const weft_func *fn, const weft_inst *update,
                                          weft_lir_value *address, weft_lir_value *value,
                                          weft_lir_value *expected, bool is_atomic);

#endif
