/* Constant folding and algebraic identities for LIR. Float arithmetic is left alone, because the IR's passes
 * have folded it already and a target may flush subnormals.
 *
 *   add 3, 4   is 7        mul %x, 1   is %x        extract (splat %x)   is %x */
#ifndef WEFT_LIR_FOLD_H
#define WEFT_LIR_FOLD_H

#include "lir/lir.h"

/* What an instruction simplifies to. It is an existing value, or an integer constant, or neither. */
typedef struct weft_lir_folded {
    weft_lir_value *value;
    bool is_integer;
    int64_t integer;
} weft_lir_folded;

/* A constant operand of an op that commutes must come second. */
weft_lir_folded weft_lir_fold(weft_lir_op op, weft_lir_type type, weft_lir_value *const *operands);

/* Returns the low bits of a number that an integer type holds, sign-extended. */
int64_t weft_lir_wrap(weft_lir_type type, uint64_t number);

#endif
