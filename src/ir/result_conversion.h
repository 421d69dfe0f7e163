/* Builds the conversion of a value to the element type of a result, or of an array that is written. */
#ifndef WEFT_IR_RESULT_CONVERSION_H
#define WEFT_IR_RESULT_CONVERSION_H

#include "ir/builder.h"

/* Returns the operand of the OUTPUT or the STORE for an f64, such that an array with this element type and
 * form holds what a typed array would. */
weft_inst *weft_build_stored(weft_builder *b, weft_element element, unsigned form, weft_inst *number);

#endif
