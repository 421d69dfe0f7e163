/* Builds the wrapping or the clamping by which a typed array of integers stores a number. */
#include "ir/result_conversion.h"

/* Converts as a Uint8ClampedArray does: NaN gives 0, and a half goes to the even neighbour. */
static weft_inst *clamp_to_byte(weft_builder *b, weft_inst *number) {
    weft_inst *zero = weft_build_constant(b, WEFT_F64, 0);
    number = weft_build_select(b, weft_build_binary(b, WEFT_OP_LT, zero, number), number, zero);
    number = weft_build_select(b, weft_build_with(b, WEFT_OP_LT, number, UINT8_MAX), number,
                               weft_build_constant(b, WEFT_F64, UINT8_MAX));
    weft_inst *rounded = weft_build_unary(b, WEFT_OP_ROUND, number);
    weft_inst *is_half =
        weft_build_with(b, WEFT_OP_EQ, weft_build_binary(b, WEFT_OP_SUB, rounded, number), 0.5);
    weft_inst *byte = weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, rounded);
    return weft_build_select(b, is_half, weft_build_with(b, WEFT_OP_AND, byte, ~1), byte);
}

/* A store of fewer than 32 bits drops the high ones, so TO_INT32 serves every integer type that wraps. */
weft_inst *weft_build_stored(weft_builder *b, weft_element element, unsigned form, weft_inst *number) {
    if (!weft_element_is_integer(element))
        return number;
    return form & WEFT_ARRAY_CLAMPED ? clamp_to_byte(b, number)
                                     : weft_build_cast(b, WEFT_OP_TO_INT32, WEFT_I32, number);
}
