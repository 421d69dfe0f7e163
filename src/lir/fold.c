/* Simplifies an LIR instruction by looking at its operands. */
#include "lir/fold.h"

static uint32_t bit_count(weft_lir_type type) {
    return weft_lir_element(type) == WEFT_LIR_BOOL ? 1 : 8 * weft_lir_bytes(weft_lir_element(type));
}

int64_t weft_lir_wrap(weft_lir_type type, uint64_t number) {
    uint32_t unused = 64 - bit_count(type);
    return (int64_t)(number << unused) >> unused;
}

static bool is_integer_constant(const weft_lir_value *value) {
    return value->op == WEFT_LIR_CONST && weft_lir_is_integer(value->type);
}

static uint64_t as_unsigned(const weft_lir_value *constant) {
    return (uint64_t)constant->detail.integer & UINT64_MAX >> (64 - bit_count(constant->type));
}

static weft_lir_folded integer(uint64_t number) {
    return (weft_lir_folded){.is_integer = true, .integer = (int64_t)number};
}

static weft_lir_folded same(weft_lir_value *value) {
    return (weft_lir_folded){.value = value};
}

static const weft_lir_folded UNCHANGED = {0};

static weft_lir_folded evaluate(weft_lir_op op, const weft_lir_value *left, const weft_lir_value *right) {
    int64_t a = left->detail.integer, b = right->detail.integer;
    switch (op) {
    case WEFT_LIR_ADD: return integer((uint64_t)a + (uint64_t)b);
    case WEFT_LIR_SUB: return integer((uint64_t)a - (uint64_t)b);
    case WEFT_LIR_MUL: return integer((uint64_t)a * (uint64_t)b);
    case WEFT_LIR_MIN: return integer((uint64_t)(a < b ? a : b));
    case WEFT_LIR_MAX: return integer((uint64_t)(a < b ? b : a));
    case WEFT_LIR_UMIN: return integer((uint64_t)(as_unsigned(left) < as_unsigned(right) ? a : b));
    case WEFT_LIR_XOR: return integer((uint64_t)(a ^ b));
    case WEFT_LIR_AND: return integer((uint64_t)(a & b));
    case WEFT_LIR_OR: return integer((uint64_t)(a | b));
    case WEFT_LIR_LT: return integer(a < b);
    case WEFT_LIR_LE: return integer(a <= b);
    case WEFT_LIR_EQ: return integer(a == b);
    case WEFT_LIR_NE: return integer(a != b);
    case WEFT_LIR_ULT: return integer(as_unsigned(left) < as_unsigned(right));
    default: return UNCHANGED;
    }
}

static weft_lir_folded fold_binary(weft_lir_op op, weft_lir_value *left, weft_lir_value *right) {
    if (!is_integer_constant(right))
        return left == right && (op == WEFT_LIR_AND || op == WEFT_LIR_OR) ? same(left) : UNCHANGED;
    if (is_integer_constant(left))
        return evaluate(op, left, right);
    int64_t b = right->detail.integer;
    switch (op) {
    case WEFT_LIR_ADD:
    case WEFT_LIR_SUB:
    case WEFT_LIR_XOR:
    case WEFT_LIR_SHL:
    case WEFT_LIR_SHR:
    case WEFT_LIR_USHR:
    case WEFT_LIR_OFFSET: return b == 0 ? same(left) : UNCHANGED;
    case WEFT_LIR_MUL: return b == 0 ? same(right) : b == 1 ? same(left) : UNCHANGED;
    case WEFT_LIR_DIV: return b == 1 ? same(left) : UNCHANGED;
    case WEFT_LIR_AND: return b == 0 ? same(right) : b == -1 ? same(left) : UNCHANGED;
    case WEFT_LIR_OR: return b == 0 ? same(left) : b == -1 ? same(right) : UNCHANGED;
    default: return UNCHANGED;
    }
}

static weft_lir_folded fold_cast(weft_lir_op op, weft_lir_type type, weft_lir_value *a) {
    if (a->type == type)
        return same(a);
    if (op == WEFT_LIR_BITCAST)
        return a->op == WEFT_LIR_BITCAST && a->operands[0]->type == type ? same(a->operands[0]) : UNCHANGED;
    if (!is_integer_constant(a) || !weft_lir_is_integer(type))
        return UNCHANGED;
    return integer(op == WEFT_LIR_UCONVERT ? as_unsigned(a) : (uint64_t)a->detail.integer);
}

weft_lir_folded weft_lir_fold(weft_lir_op op, weft_lir_type type, weft_lir_value *const *operands) {
    weft_lir_value *a = operands[0];
    switch (op) {
    case WEFT_LIR_CONVERT:
    case WEFT_LIR_UCONVERT:
    case WEFT_LIR_BITCAST: return fold_cast(op, type, a);
    case WEFT_LIR_NOT:
        return is_integer_constant(a)  ? integer(~(uint64_t)a->detail.integer)
               : a->op == WEFT_LIR_NOT ? same(a->operands[0])
                                       : UNCHANGED;
    case WEFT_LIR_SELECT:
        return is_integer_constant(a)       ? same(operands[a->detail.integer ? 1 : 2])
               : operands[1] == operands[2] ? same(operands[1])
                                            : UNCHANGED;
    case WEFT_LIR_ANY:
    case WEFT_LIR_ALL:
    case WEFT_LIR_EXTRACT:
        return !weft_lir_is_vector(a->type) ? same(a)
               : is_integer_constant(a)     ? integer((uint64_t)a->detail.integer)
               : a->op == WEFT_LIR_SPLAT    ? same(a->operands[0])
                                            : UNCHANGED;
    default: return weft_lir_ops[op].operand_count == 2 ? fold_binary(op, a, operands[1]) : UNCHANGED;
    }
}
