/* Simplifies each instruction as it is built, by constant folding and by rules that look only at the
 * instruction and its operands. A rule builds its replacement through weft_build, so the rules apply to that
 * too.
 *
 *   add (add %i, 1), 2   becomes   add %i, 3          select (not %c), %a, %b   becomes   select %c, %b, %a
 *
 * Once precision has been assigned, no rule changes a bit of any result. */
#include <assert.h>
#include <math.h>

#include "ir/builder.h"
#include "ir/evaluate.h"

static weft_inst *fold_constants(weft_builder *b, weft_op op, weft_type type, weft_inst *const *operands) {
    /* Once params are compiled in, this process's libm must not answer for the device's math library: the
     * result would depend on whether a constant was known. */
    if (!weft_can_evaluate(op) || (weft_ops[op].flags & WEFT_INEXACT && b->fn->is_typed))
        return NULL;
    weft_scalar values[3] = {0};
    for (int i = 0; i < weft_ops[op].operand_count; i++) {
        assert(operands[i]);
        if (operands[i]->op != WEFT_OP_CONST)
            return NULL;
        values[i] = operands[i]->detail.constant;
    }
    weft_detail folded = {.constant = weft_evaluate(op, type, operands[0]->type, values)};
    return weft_build_verbatim(b, WEFT_OP_CONST, type, folded, NULL);
}

static weft_inst *multiply_out(weft_builder *b, weft_inst *base, int count) {
    if (count == 1)
        return base;
    weft_inst *half = multiply_out(b, base, count / 2);
    weft_inst *square = weft_build_binary(b, WEFT_OP_MUL, half, half);
    return count % 2 ? weft_build_binary(b, WEFT_OP_MUL, square, base) : square;
}

/* Builds `base ** 0.5`. Unlike a square root, that is positive for -0 and for -Infinity. */
static weft_inst *power_of_half(weft_builder *b, weft_inst *base) {
    weft_inst *is_finite =
        weft_build_binary(b, WEFT_OP_LT, weft_build_constant(b, base->type, -INFINITY), base);
    weft_inst *has_no_root =
        weft_build_binary(b, WEFT_OP_AND, is_finite, weft_build_with(b, WEFT_OP_LT, base, 0));
    weft_inst *root = weft_build_unary(b, WEFT_OP_SQRT, weft_build_unary(b, WEFT_OP_ABS, base));
    return weft_build_select(b, has_no_root, weft_build_constant(b, base->type, NAN), root);
}

/* Builds a power of 0.5, 1.5, -0.5 or -1.5, which inverse-square laws and the like have. */
static weft_inst *power_of_halves(weft_builder *b, weft_inst *base, double power) {
    weft_inst *result = power_of_half(b, base);
    if (power < 0)
        result = weft_build_binary(b, WEFT_OP_DIV, weft_build_constant(b, base->type, 1), result);
    if (fabs(power) < 1)
        return result;
    return weft_build_binary(b, power < 0 ? WEFT_OP_DIV : WEFT_OP_MUL, result,
                             weft_build_unary(b, WEFT_OP_ABS, base));
}

/* Expands a small constant power into products. This changes the rounding, so it is done only for an exponent
 * that is in the source, before any param is known. */
static weft_inst *simplify_power(weft_builder *b, weft_inst *base, const weft_inst *exponent) {
    enum { LEAST_EXPONENT = -2, MOST_EXPONENT = 8 };
    if (b->fn->is_typed || exponent->op != WEFT_OP_CONST)
        return NULL;
    double power = weft_constant_number(exponent);
    if (fabs(power) == 0.5 || fabs(power) == 1.5)
        return power_of_halves(b, base, power);
    if (!(power >= LEAST_EXPONENT && power <= MOST_EXPONENT) || power == 0 || !weft_is_whole(power))
        return NULL;
    if (power < 0)
        base = weft_build_binary(b, WEFT_OP_DIV, weft_build_constant(b, base->type, 1), base);
    return multiply_out(b, base, (int)fabs(power));
}

static weft_inst *simplify_float(weft_op op, weft_inst *left, const weft_inst *right) {
    bool is_identity = ((op == WEFT_OP_MUL || op == WEFT_OP_DIV) && weft_is_constant(right, 1)) ||
                       (op == WEFT_OP_SUB && weft_is_constant(right, 0)) ||
                       ((op == WEFT_OP_MIN || op == WEFT_OP_MAX) && left == right);
    return is_identity ? left : NULL;
}

static weft_inst *simplify_same_operands(weft_builder *b, weft_op op, weft_type type, weft_inst *operand) {
    switch (op) {
    case WEFT_OP_AND:
    case WEFT_OP_OR:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return operand;
    case WEFT_OP_SUB:
    case WEFT_OP_XOR:
    case WEFT_OP_NE:
    case WEFT_OP_LT: return weft_build_constant(b, type, 0);
    case WEFT_OP_EQ:
    case WEFT_OP_LE: return weft_build_constant(b, type, 1);
    default: return NULL;
    }
}

/* Simplifies an op on integers, or on booleans, which count as integers of one bit. */
static weft_inst *simplify_integer(weft_builder *b, weft_op op, weft_type type, weft_inst *left,
                                   weft_inst *right) {
    assert(left && right);
    if (left == right)
        return simplify_same_operands(b, op, type, left);
    if (right->op != WEFT_OP_CONST)
        return NULL;
    int64_t constant = right->detail.constant.integer;
    int64_t all_ones = type == WEFT_BOOL ? 1 : -1;
    switch (op) {
    case WEFT_OP_ADD:
        if (left->op == WEFT_OP_ADD && left->operands[1]->op == WEFT_OP_CONST)
            return weft_build_binary(b, op, left->operands[0],
                                     weft_build_binary(b, op, left->operands[1], right));
        return constant == 0 ? left : NULL;
    case WEFT_OP_SUB: return weft_build_binary(b, WEFT_OP_ADD, left, weft_build_unary(b, WEFT_OP_NEG, right));
    case WEFT_OP_MUL: return constant == 0 ? right : constant == 1 ? left : NULL;
    case WEFT_OP_DIV: return constant <= 1 ? left : NULL;
    case WEFT_OP_REM: return constant <= 1 ? weft_build_constant(b, type, 0) : NULL;
    case WEFT_OP_AND: return constant == 0 ? right : constant == all_ones ? left : NULL;
    case WEFT_OP_OR: return constant == 0 ? left : constant == all_ones ? right : NULL;
    case WEFT_OP_XOR: return constant == 0 ? left : NULL;
    case WEFT_OP_SHL:
    case WEFT_OP_SHR:
    case WEFT_OP_USHR: return (constant & 31) == 0 ? left : NULL;
    default: return NULL;
    }
}

/* Returns the boolean that `number` was converted from, or that a constant 0 or 1 stands for; otherwise
 * NULL. */
static weft_inst *boolean_behind(weft_builder *b, weft_inst *number) {
    if (number->op == WEFT_OP_CONVERT && number->operands[0]->type == WEFT_BOOL)
        return number->operands[0];
    if (weft_is_constant(number, 0) || weft_is_constant(number, 1))
        return weft_build_constant(b, WEFT_BOOL, weft_constant_number(number));
    return NULL;
}

static weft_inst *select_booleans(weft_builder *b, weft_inst *condition, weft_inst *yes, weft_inst *no) {
    if (no == condition || weft_is_constant(no, 0))
        return weft_build_binary(b, WEFT_OP_AND, condition, yes);
    if (yes == condition || weft_is_constant(yes, 1))
        return weft_build_binary(b, WEFT_OP_OR, condition, no);
    if (weft_is_constant(yes, 0))
        return weft_build_binary(b, WEFT_OP_AND, weft_build_unary(b, WEFT_OP_NOT, condition), no);
    if (weft_is_constant(no, 1))
        return weft_build_binary(b, WEFT_OP_OR, weft_build_unary(b, WEFT_OP_NOT, condition), yes);
    return NULL;
}

static weft_inst *simplify_select(weft_builder *b, weft_inst *condition, weft_inst *yes, weft_inst *no) {
    if (condition->op == WEFT_OP_CONST)
        return condition->detail.constant.integer ? yes : no;
    if (yes == no)
        return yes;
    if (condition->op == WEFT_OP_NOT)
        return weft_build_select(b, condition->operands[0], no, yes);
    if (yes->op == WEFT_OP_SELECT && yes->operands[0] == condition)
        return weft_build_select(b, condition, yes->operands[1], no);
    if (no->op == WEFT_OP_SELECT && no->operands[0] == condition)
        return weft_build_select(b, condition, yes, no->operands[2]);
    if (yes->type == WEFT_BOOL)
        return select_booleans(b, condition, yes, no);

    /* Variables hold booleans as numbers. This rule turns `const near = p && q` back into an AND. */
    weft_inst *yes_boolean = weft_is_float(yes->type) ? boolean_behind(b, yes) : NULL;
    weft_inst *no_boolean = yes_boolean ? boolean_behind(b, no) : NULL;
    if (no_boolean)
        return weft_build_convert(b, yes->type, weft_build_select(b, condition, yes_boolean, no_boolean));
    return NULL;
}

/* Returns what `value` was converted from if that conversion lost nothing, and otherwise NULL. */
static weft_inst *widened_from(const weft_inst *value) {
    if (value->op != WEFT_OP_CONVERT)
        return NULL;
    weft_type from = value->operands[0]->type;
    bool is_exact = from == WEFT_BOOL || (from == WEFT_I32 && value->type == WEFT_I64) ||
                    ((from == WEFT_I32 || from == WEFT_F32) && value->type == WEFT_F64);
    return is_exact ? value->operands[0] : NULL;
}

static weft_inst *simplify_unary(weft_builder *b, weft_op op, weft_type type, weft_inst *operand) {
    weft_inst *narrow = widened_from(operand);
    switch (op) {
    case WEFT_OP_NOT:
    case WEFT_OP_NEG: return operand->op == op ? operand->operands[0] : NULL;
    case WEFT_OP_FROUND: return type == WEFT_F32 || operand->op == op ? operand : NULL;
    case WEFT_OP_TRUTHY:
        return operand->type == WEFT_BOOL ? operand : narrow ? weft_build_unary(b, op, narrow) : NULL;
    case WEFT_OP_CONVERT:
        return operand->type == type ? operand : narrow ? weft_build_convert(b, type, narrow) : NULL;
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX:
        if (op == WEFT_OP_TO_INT32 && operand->op == WEFT_OP_UNSIGNED && operand->type == WEFT_F64)
            return operand->operands[0];
        return narrow ? weft_build_cast(b, weft_is_float(narrow->type) ? op : WEFT_OP_CONVERT, type, narrow)
                      : NULL;
    default: return NULL;
    }
}

/* Returns a simpler value for this instruction, or NULL. A constant operand of a commutative op is on the
 * right. */
static weft_inst *simplify(weft_builder *b, weft_op op, weft_type type, weft_inst *const *operands) {
    if (op == WEFT_OP_LOAD || op == WEFT_OP_GET || op == WEFT_OP_SET || op == WEFT_OP_FETCH ||
        op == WEFT_OP_STORE || op == WEFT_OP_UPDATE) {
        bool is_never = weft_is_constant(operands[0], 0);
        return !is_never ? NULL : type == WEFT_VOID ? operands[0] : weft_build_constant(b, type, 0);
    }
    if (!weft_can_evaluate(op))
        return NULL;
    weft_inst *folded = fold_constants(b, op, type, operands);
    if (folded)
        return folded;
    if (op == WEFT_OP_SELECT)
        return simplify_select(b, operands[0], operands[1], operands[2]);
    if (weft_ops[op].operand_count == 1)
        return simplify_unary(b, op, type, operands[0]);
    if (op == WEFT_OP_POW)
        return simplify_power(b, operands[0], operands[1]);
    if (weft_is_float(operands[0]->type))
        return simplify_float(op, operands[0], operands[1]);
    return simplify_integer(b, op, type, operands[0], operands[1]);
}

/* ---- The builder's entry points for instructions that have operands ---- */

/* Orders the operands of a commutative op so that `a + b` and `b + a` are shared. A constant goes on the
 * right, and otherwise the older operand goes on the left. */
static bool should_swap(const weft_inst *left, const weft_inst *right) {
    assert(left && right);
    bool is_left_constant = left->op == WEFT_OP_CONST;
    return is_left_constant != (right->op == WEFT_OP_CONST) ? is_left_constant : left->id > right->id;
}

weft_inst *weft_build(weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                      weft_inst *const *operands) {
    if (weft_ops[op].flags & WEFT_LEAF)
        return weft_build_verbatim(b, op, type, detail, NULL);
    weft_inst *swapped[2];
    if (weft_ops[op].flags & WEFT_COMMUTES && should_swap(operands[0], operands[1])) {
        swapped[0] = operands[1];
        swapped[1] = operands[0];
        operands = swapped;
    }
    weft_inst *simpler = simplify(b, op, type, operands);
    return simpler ? simpler : weft_build_verbatim(b, op, type, detail, operands);
}

static weft_type type_from(weft_op op, const weft_inst *operand) {
    return weft_ops[op].flags & WEFT_COMPARES ? WEFT_BOOL : operand->type;
}

weft_inst *weft_build_unary(weft_builder *b, weft_op op, weft_inst *operand) {
    return weft_build_cast(b, op, type_from(op, operand), operand);
}

weft_inst *weft_build_binary(weft_builder *b, weft_op op, weft_inst *left, weft_inst *right) {
    return weft_build(b, op, type_from(op, left), (weft_detail){0},
                      (weft_inst *[WEFT_MAX_PURE_OPERANDS]){left, right});
}

weft_inst *weft_build_with(weft_builder *b, weft_op op, weft_inst *left, double right) {
    return weft_build_binary(b, op, left, weft_build_constant(b, left->type, right));
}

weft_inst *weft_build_select(weft_builder *b, weft_inst *condition, weft_inst *if_true, weft_inst *if_false) {
    return weft_build(b, WEFT_OP_SELECT, if_true->type, (weft_detail){0},
                      (weft_inst *[WEFT_MAX_PURE_OPERANDS]){condition, if_true, if_false});
}

weft_inst *weft_build_cast(weft_builder *b, weft_op op, weft_type type, weft_inst *operand) {
    return weft_build(b, op, type, (weft_detail){0}, (weft_inst *[WEFT_MAX_PURE_OPERANDS]){operand});
}

weft_inst *weft_build_convert(weft_builder *b, weft_type type, weft_inst *operand) {
    return weft_build_cast(b, WEFT_OP_CONVERT, type, operand);
}

weft_inst *weft_build_get(weft_builder *b, weft_local *local, weft_inst *guard, weft_inst *index) {
    return weft_build(b, WEFT_OP_GET, local->type, (weft_detail){.local = local},
                      (weft_inst *[WEFT_MAX_PURE_OPERANDS]){guard, index});
}

void weft_build_set(weft_builder *b, weft_local *local, weft_inst *guard, weft_inst *index,
                    weft_inst *value) {
    weft_build(b, WEFT_OP_SET, WEFT_VOID, (weft_detail){.local = local},
               (weft_inst *[WEFT_MAX_PURE_OPERANDS]){guard, index, value});
}
