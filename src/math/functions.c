/* Sends each inexact `Math` function to its float32 code or to the target's library. */
#include "math/functions.h"

#include "math/float32.h"
#include "math/notation.h"

/* In line, these cost a fraction of a call. A library's versions of the others are more accurate. */
static bool beats_library(weft_op op) {
    return op == WEFT_OP_EXP || op == WEFT_OP_LOG || op == WEFT_OP_TANH || op == WEFT_OP_POW ||
           op == WEFT_OP_SIN || op == WEFT_OP_COS;
}

bool weft_math_has_own_code(const weft_lir_target *target, weft_op op, weft_lir_type element) {
    return element == WEFT_LIR_F32 && weft_ops[op].flags & WEFT_INEXACT &&
           (target->library == WEFT_NO_MATH_LIBRARY || (beats_library(op) && !target->prefers_library));
}

static expr build_own(weft_op op, const expr *operands) {
#define OPERANDS_1 operands[0]
#define OPERANDS_2 operands[0], operands[1]
#define AS_CASE(id, name, count) \
    case WEFT_OP_##id: return weft_math_##name(OPERANDS_##count);
    switch (op) {
        WEFT_LIBRARY_OPS(AS_CASE)
    default: return NULL;
    }
}

/* C raises 1 and -1 to an infinite power or NaN and gets 1, where JavaScript gets NaN. */
static expr library_power(expr base, expr exponent) {
    expr result = weft_lir_library(WEFT_OP_POW, base, exponent);
    expr of_unit = choose(is_below(magnitude(exponent), INFINITY), result, like(base, NAN));
    return choose(is_exactly(magnitude(base), 1), of_unit, result);
}

expr weft_math_function(weft_op op, const expr *operands) {
    expr first = operands[0];
    if (weft_math_has_own_code(weft_lir_target_of(first), op, weft_lir_element(first->type)))
        return build_own(op, operands);
    if (op == WEFT_OP_POW)
        return library_power(first, operands[1]);
    return weft_lir_library(op, first, weft_ops[op].operand_count == 2 ? operands[1] : NULL);
}
