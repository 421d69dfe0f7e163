/* Applies JavaScript's unary and binary operators to values that are already lowered. */
#include "lower/lowerer.h"

weft_inst *weft_to_int32(weft_lowerer *l, weft_inst *number) {
    return weft_build_cast(&l->build, WEFT_OP_TO_INT32, WEFT_I32, number);
}

static bool are_of_two_inputs(const weft_object *a, const weft_object *b) {
    if (a->shape->kind != WEFT_SHAPE_VIEW)
        return false;
    const weft_inst *one = a->parts[WEFT_VIEW_ARRAY], *other = b->parts[WEFT_VIEW_ARRAY];
    return one->op == WEFT_OP_CONST && other->op == WEFT_OP_CONST && one != other;
}

/* Builds the test of whether two objects, both present, are the same object. */
static weft_inst *is_same_object(weft_lowerer *l, const weft_object *a, const weft_object *b,
                                 weft_span span) {
    weft_builder *build = &l->build;
    if (a->shape != b->shape)
        return weft_bool(l, false);
    if (are_of_two_inputs(a, b))
        WEFT_REFUSE(
            l->job, span,
            "This asks whether two inputs, or rows of them, are the same object, which a kernel cannot tell; "
            "pass the answer as an argument, or compare the indices");
    if (a->identity)
        return weft_build_binary(build, WEFT_OP_EQ, weft_get_scalar(l, a->identity),
                                 weft_get_scalar(l, b->identity));
    weft_inst *is_same = weft_bool(l, true);
    for (uint32_t i = 0; a->shape->kind == WEFT_SHAPE_VIEW && i <= a->shape->depth; i++)
        is_same = weft_build_binary(build, WEFT_OP_AND, is_same,
                                    weft_build_binary(build, WEFT_OP_EQ, a->parts[i], b->parts[i]));
    return is_same;
}

static bool is_partly_indexed(weft_js value) {
    return weft_has_shape(value, WEFT_SHAPE_VIEW) && weft_can_read_flat(value.object);
}

/* Builds the test of whether both values have the tag, or neither has. */
static weft_inst *agree_on_tag(weft_lowerer *l, weft_js left, weft_js right, int32_t tag) {
    weft_builder *b = &l->build;
    weft_inst *has_left = weft_build_with(b, WEFT_OP_EQ, left.tag, tag);
    return weft_build_unary(
        b, WEFT_OP_NOT,
        weft_build_binary(b, WEFT_OP_XOR, has_left, weft_build_with(b, WEFT_OP_EQ, right.tag, tag)));
}

/* Builds the test for `null` or `undefined`. A scalar read outside an array is neither here, since it equals
 * 0 beside a number. */
static weft_inst *has_no_value(weft_lowerer *l, weft_js value) {
    return value.object ? weft_is_nullish(l, value) : weft_is_absent(l, value);
}

static weft_js as_element(weft_lowerer *l, weft_js value, weft_span span) {
    if (!is_partly_indexed(value))
        return value;
    value.object->likely_array->is_used_as_number = true;
    return weft_read_flat(l, value.object, span);
}

weft_inst *weft_equals(weft_lowerer *l, weft_js left, weft_js right, bool is_strict, weft_span span) {
    weft_builder *b = &l->build;
    weft_note_kind_test(l, left);
    weft_note_kind_test(l, right);
    weft_inst *if_nullish =
        weft_build_binary(b, WEFT_OP_AND, weft_is_nullish(l, left), weft_is_nullish(l, right));
    if (is_strict)
        if_nullish =
            weft_build_binary(b, WEFT_OP_AND, if_nullish, agree_on_tag(l, left, right, WEFT_TAG_NULL));
    weft_inst *is_either_nullish =
        weft_build_binary(b, WEFT_OP_OR, has_no_value(l, left), has_no_value(l, right));
    if (weft_is_constant(weft_is_absent(l, left), 1) || weft_is_constant(weft_is_absent(l, right), 1))
        return if_nullish;

    if (is_partly_indexed(left) && is_partly_indexed(right) &&
        weft_are_compared_as_rows(l, left.object, right.object))
        weft_warn(
            l, span,
            "This compares two rows of an array. Weft follows JavaScript, where a row equals only itself; "
            "gpu.js on "
            "a GPU compares the numbers at those flat indices. Compare the indices, or give every index");
    else if (is_partly_indexed(left) || is_partly_indexed(right))
        return weft_equals(l, as_element(l, left, span), as_element(l, right, span), is_strict, span);
    weft_inst *is_same_exit = weft_is_same_exit(l, left, right, span);
    if (is_same_exit && left.object && right.object)
        is_same_exit = weft_build_binary(b, WEFT_OP_OR, is_same_exit,
                                         is_same_object(l, left.object, right.object, span));
    if (is_same_exit)
        return weft_build_select(b, is_either_nullish, if_nullish, is_same_exit);
    /* A row may be compared with a number too, so this is no use as a number. */
    left.holder = right.holder = NULL;
    weft_inst *is_equal = NULL;
    if (left.object && right.object)
        is_equal = is_same_object(l, left.object, right.object, span);
    else
        is_equal =
            weft_build_binary(b, WEFT_OP_EQ, weft_to_number(l, left, span), weft_to_number(l, right, span));
    if (is_strict)
        is_equal =
            weft_build_binary(b, WEFT_OP_AND, agree_on_tag(l, left, right, WEFT_TAG_BOOLEAN), is_equal);
    return weft_build_select(b, is_either_nullish, if_nullish, is_equal);
}

weft_js weft_apply_unary(weft_lowerer *l, weft_operator op, weft_js operand, weft_span span) {
    weft_builder *b = &l->build;
    if (op == WEFT_OPERATOR_VOID)
        return weft_js_undefined(l);
    if (op == WEFT_OPERATOR_IS_OBJECT)
        return weft_js_boolean(l, weft_is_object(l, operand, span));
    weft_inst *number = weft_to_number(l, operand, span);
    if (op == WEFT_OPERATOR_NEGATE)
        number = weft_build_unary(b, WEFT_OP_NEG, number);
    else if (op == WEFT_OPERATOR_BIT_NOT)
        number =
            weft_build_convert(b, WEFT_F64, weft_build_with(b, WEFT_OP_XOR, weft_to_int32(l, number), -1));
    return weft_js_number(l, number);
}

typedef enum operator_class { ARITHMETIC, BITWISE, ORDER, REVERSED_ORDER } operator_class;

static const struct {
    weft_op op;
    operator_class group;
} numeric_operators[] = {
    [WEFT_OPERATOR_ADD] = {WEFT_OP_ADD, ARITHMETIC},
    [WEFT_OPERATOR_SUBTRACT] = {WEFT_OP_SUB, ARITHMETIC},
    [WEFT_OPERATOR_MULTIPLY] = {WEFT_OP_MUL, ARITHMETIC},
    [WEFT_OPERATOR_DIVIDE] = {WEFT_OP_DIV, ARITHMETIC},
    [WEFT_OPERATOR_REMAINDER] = {WEFT_OP_REM, ARITHMETIC},
    [WEFT_OPERATOR_POWER] = {WEFT_OP_POW, ARITHMETIC},
    [WEFT_OPERATOR_BIT_AND] = {WEFT_OP_AND, BITWISE},
    [WEFT_OPERATOR_BIT_OR] = {WEFT_OP_OR, BITWISE},
    [WEFT_OPERATOR_BIT_XOR] = {WEFT_OP_XOR, BITWISE},
    [WEFT_OPERATOR_SHIFT_LEFT] = {WEFT_OP_SHL, BITWISE},
    [WEFT_OPERATOR_SHIFT_RIGHT] = {WEFT_OP_SHR, BITWISE},
    [WEFT_OPERATOR_SHIFT_RIGHT_UNSIGNED] = {WEFT_OP_USHR, BITWISE},
    [WEFT_OPERATOR_LESS] = {WEFT_OP_LT, ORDER},
    [WEFT_OPERATOR_LESS_EQUAL] = {WEFT_OP_LE, ORDER},
    [WEFT_OPERATOR_GREATER] = {WEFT_OP_LT, REVERSED_ORDER},
    [WEFT_OPERATOR_GREATER_EQUAL] = {WEFT_OP_LE, REVERSED_ORDER},
};

static weft_js apply_numeric(weft_lowerer *l, weft_operator source_op, weft_inst *left, weft_inst *right) {
    weft_builder *b = &l->build;
    weft_op op = numeric_operators[source_op].op;
    switch (numeric_operators[source_op].group) {
    case ARITHMETIC: return weft_js_number(l, weft_build_binary(b, op, left, right));
    case ORDER: return weft_js_boolean(l, weft_build_binary(b, op, left, right));
    case REVERSED_ORDER: return weft_js_boolean(l, weft_build_binary(b, op, right, left));
    case BITWISE: break;
    }
    weft_inst *left_bits = weft_to_int32(l, left);
    weft_inst *bits = weft_build_binary(b, op, left_bits, weft_to_int32(l, right));
    return weft_js_number(
        l, weft_build_cast(b, op == WEFT_OP_USHR ? WEFT_OP_UNSIGNED : WEFT_OP_CONVERT, WEFT_F64, bits));
}

weft_js weft_apply_binary(weft_lowerer *l, weft_operator op, weft_js left, weft_span left_span, weft_js right,
                          weft_span right_span) {
    if (op < WEFT_OPERATOR_EQUAL) {
        weft_inst *left_number = weft_to_number(l, left, left_span);
        return apply_numeric(l, op, left_number, weft_to_number(l, right, right_span));
    }
    bool is_strict = op == WEFT_OPERATOR_STRICT_EQUAL || op == WEFT_OPERATOR_STRICT_NOT_EQUAL;
    bool is_negated = op == WEFT_OPERATOR_NOT_EQUAL || op == WEFT_OPERATOR_STRICT_NOT_EQUAL;
    weft_inst *is_equal = weft_equals(l, left, right, is_strict, left.object ? left_span : right_span);
    return weft_js_boolean(l, is_negated ? weft_build_unary(&l->build, WEFT_OP_NOT, is_equal) : is_equal);
}
