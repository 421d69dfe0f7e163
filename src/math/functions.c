/* Sends each inexact `Math` function to its float32 code, its float64 code or the target's library. */
#include "math/functions.h"

#include "math/float32.h"
#include "math/float64/float64.h"

/* The float32 code of these is about as accurate as any, and costs a fraction of the alternatives. */
static bool is_best_in_float32(weft_op op) {
    return op == WEFT_OP_EXP || op == WEFT_OP_LOG || op == WEFT_OP_TANH || op == WEFT_OP_POW ||
           op == WEFT_OP_SIN || op == WEFT_OP_COS;
}

typedef enum method { BY_LIBRARY, IN_FLOAT32, IN_FLOAT64 } method;

/* The float64 code leaves huge angles to the C library, so it needs one. */
static method method_for(const weft_lir_target *target, weft_op op, weft_lir_type element) {
    bool has_libm = target->library == WEFT_LIBM || target->library == WEFT_FLOAT64_LIBM;
    if (element == WEFT_LIR_F64)
        return has_libm && !target->prefers_library ? IN_FLOAT64 : BY_LIBRARY;
    if (target->library == WEFT_NO_MATH_LIBRARY || target->library == WEFT_FLOAT64_LIBM)
        return IN_FLOAT32;
    return target->prefers_library  ? BY_LIBRARY
           : is_best_in_float32(op) ? IN_FLOAT32
           : has_libm               ? IN_FLOAT64
                                    : BY_LIBRARY;
}

bool weft_math_has_own_code(const weft_lir_target *target, weft_op op, weft_lir_type element) {
    return weft_ops[op].flags & WEFT_INEXACT && method_for(target, op, element) != BY_LIBRARY;
}

#define OPERANDS_1 operands[0]
#define OPERANDS_2 operands[0], operands[1]

static expr build_in_float32(weft_op op, const expr *operands) {
#define AS_CASE(id, name, count) \
    case WEFT_OP_##id: return weft_math_##name(OPERANDS_##count);
    switch (op) {
        WEFT_LIBRARY_OPS(AS_CASE)
    default: return NULL;
    }
#undef AS_CASE
}

static expr build_in_float64(weft_op op, const expr *given) {
    weft_lir_type element = weft_lir_element(given[0]->type);
    weft_pair operands[2] = {0};
    for (int i = 0; i < weft_ops[op].operand_count; i++)
        operands[i] = (weft_pair){convert(given[i], WEFT_LIR_F64), NULL, element == WEFT_LIR_F32};
#define AS_CASE(id, name, count) \
    case WEFT_OP_##id: return convert(weft_math64_##name(OPERANDS_##count), element);
    switch (op) {
        WEFT_LIBRARY_OPS(AS_CASE)
    default: return NULL;
    }
#undef AS_CASE
}

/* C raises 1 and -1 to an infinite power or NaN and gets 1, where JavaScript gets NaN. */
static expr library_power(expr base, expr exponent) {
    expr result = weft_lir_library(WEFT_OP_POW, base, exponent);
    expr of_unit = choose(is_below(magnitude(exponent), INFINITY), result, like(base, NAN));
    return choose(is_exactly(magnitude(base), 1), of_unit, result);
}

expr weft_math_function(weft_op op, const expr *operands) {
    expr first = operands[0];
    switch (method_for(weft_lir_target_of(first), op, weft_lir_element(first->type))) {
    case IN_FLOAT32: return build_in_float32(op, operands);
    case IN_FLOAT64: return build_in_float64(op, operands);
    case BY_LIBRARY: break;
    }
    if (op == WEFT_OP_POW)
        return library_power(first, operands[1]);
    return weft_lir_library(op, first, weft_ops[op].operand_count == 2 ? operands[1] : NULL);
}
