/* Builds the conversion of a cell's value to the element type of the result. */
#ifndef WEFT_IR_RESULT_CONVERSION_H
#define WEFT_IR_RESULT_CONVERSION_H

#include "ir/builder.h"

/* Returns the operand of the OUTPUT for an f64, such that the result holds what a typed array of its element
 * type would. */
weft_inst *weft_build_stored(weft_builder *b, weft_inst *number);

#endif
