/* Lowers the tests on the records that stand for the exits of a loop that was transpiled to ES5; see
 * WEFT_EXIT_KEY. */
#include "lower/lowerer.h"

bool weft_is_exit_shape(const weft_shape *shape) {
    return shape->kind == WEFT_SHAPE_RECORD && weft_find_key(shape, WEFT_EXIT_KEY, &(uint32_t){0});
}

weft_inst *weft_exit_code(weft_lowerer *l, weft_js value, weft_span span) {
    uint32_t index = 0;
    if (!weft_has_shape(value, WEFT_SHAPE_RECORD) ||
        !weft_find_key(value.object->shape, WEFT_EXIT_KEY, &index))
        return NULL;
    return weft_read_element(l, value.object, weft_place_at(l, index), span).number;
}

weft_inst *weft_is_same_exit(weft_lowerer *l, weft_js left, weft_js right, weft_span span) {
    weft_builder *b = &l->build;
    weft_inst *left_code = weft_exit_code(l, left, span);
    weft_inst *right_code = weft_exit_code(l, right, span);
    if (left_code && right_code)
        return weft_build_binary(b, WEFT_OP_EQ, left_code, right_code);
    weft_inst *code = left_code ? left_code : right_code;
    weft_inst *number = left_code ? right.number : left.number;
    if (!code || !number)
        return NULL;
    return weft_build_binary(b, WEFT_OP_AND, weft_build_binary(b, WEFT_OP_LE, weft_f64(l, 0), number),
                             weft_build_binary(b, WEFT_OP_EQ, code, number));
}

weft_inst *weft_is_object(weft_lowerer *l, weft_js value, weft_span span) {
    weft_builder *b = &l->build;
    if (value.object && value.object->shape->kind > WEFT_SHAPE_VIEW)
        WEFT_REFUSE(l->job, span, "A kernel cannot use `typeof` on %s", weft_describe_value(l, value));
    weft_inst *code = weft_exit_code(l, value, span);
    weft_inst *if_present = code ? weft_build_binary(b, WEFT_OP_NE, code, code) : weft_bool(l, value.object);
    return weft_build_select(b, weft_is_nullish(l, value),
                             weft_build_with(b, WEFT_OP_EQ, value.tag, WEFT_TAG_NULL), if_present);
}
