/* Numbers, booleans, null and undefined, and JavaScript's conversions between them. */
#include <math.h>

#include "ir/evaluate.h"
#include "lower/lowerer.h"

weft_inst *weft_f64(weft_lowerer *l, double number) {
    return weft_build_constant(&l->build, WEFT_F64, number);
}

weft_inst *weft_i32(weft_lowerer *l, int32_t number) {
    return weft_build_constant(&l->build, WEFT_I32, number);
}

weft_inst *weft_bool(weft_lowerer *l, bool truth) {
    return weft_build_constant(&l->build, WEFT_BOOL, truth);
}

weft_inst *weft_param_value(weft_lowerer *l, uint32_t index) {
    return weft_build_leaf(&l->build, WEFT_OP_PARAM, WEFT_F64, index);
}

weft_inst *weft_get_scalar(weft_lowerer *l, weft_local *local) {
    return weft_build_get(&l->build, local, weft_bool(l, true), weft_i32(l, 0));
}

void weft_set_scalar(weft_lowerer *l, weft_local *local, weft_inst *value) {
    weft_build_set(&l->build, local, weft_bool(l, true), weft_i32(l, 0), value);
}

weft_js weft_js_number(weft_lowerer *l, weft_inst *number) {
    return (weft_js){.tag = weft_i32(l, WEFT_TAG_NUMBER), .number = number};
}

weft_js weft_js_boolean(weft_lowerer *l, weft_inst *boolean) {
    return (weft_js){.tag = weft_i32(l, WEFT_TAG_BOOLEAN),
                     .number = weft_build_convert(&l->build, WEFT_F64, boolean)};
}

weft_js weft_js_undefined(weft_lowerer *l) {
    return (weft_js){.tag = weft_i32(l, WEFT_TAG_UNDEFINED), .number = weft_f64(l, NAN)};
}

weft_js weft_js_null(weft_lowerer *l) {
    return (weft_js){.tag = weft_i32(l, WEFT_TAG_NULL), .number = weft_f64(l, 0)};
}

void weft_require_present(weft_lowerer *l, weft_js value) {
    if (value.absence)
        WEFT_REFUSE(l->job, value.absence->span, "%s", value.absence->message);
}

weft_inst *weft_to_number(weft_lowerer *l, weft_js value, weft_span span) {
    weft_require_present(l, value);
    if (!value.object)
        return value.number;
    weft_inst *number =
        weft_has_shape(value, WEFT_SHAPE_VIEW) ? weft_view_as_number(l, value.object, span) : NULL;
    if (number)
        return number;
    bool is_array = weft_has_shape(value, WEFT_SHAPE_VIEW) || weft_has_shape(value, WEFT_SHAPE_LIST);
    WEFT_REFUSE(l->job, span, "A number is needed here, but this is %s; %s", weft_describe_value(l, value),
                is_array                                     ? "index it, and work on one element at a time"
                : weft_has_shape(value, WEFT_SHAPE_FUNCTION) ? "call it"
                                                             : "use one of its members");
}

weft_inst *weft_to_boolean(weft_lowerer *l, weft_js value) {
    return value.object ? weft_build_unary(&l->build, WEFT_OP_NOT, weft_is_nullish(l, value))
                        : weft_build_unary(&l->build, WEFT_OP_TRUTHY, value.number);
}

weft_inst *weft_is_nullish(weft_lowerer *l, weft_js value) {
    return weft_build_with(&l->build, WEFT_OP_LE, value.tag, WEFT_TAG_NULL);
}

enum { MAX_KNOWN_STEPS = 200 };

static bool evaluate_now(weft_lowerer *l, const weft_inst *value, bool pins, int *steps, weft_scalar *known) {
    if (value->op == WEFT_OP_CONST) {
        *known = value->detail.constant;
        return true;
    }
    if (value->op == WEFT_OP_PARAM) {
        weft_param *param = &l->request->interface->params[value->detail.index];
        if (pins) {
            param->range = weft_range_of(param->value);
            param->is_argument = false;
        }
        *known = weft_scalar_from(param->value, value->type);
        return value->type == WEFT_F64;
    }
    if (!weft_can_evaluate(value->op) || ++*steps > MAX_KNOWN_STEPS)
        return false;
    weft_scalar operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!evaluate_now(l, value->operands[i], pins, steps, &operands[i]))
            return false;
    *known = weft_evaluate(value->op, value->type, value->operands[0]->type, operands);
    return true;
}

bool weft_know_number(weft_lowerer *l, weft_inst *number, double *known) {
    weft_scalar scalar = {0};
    if (!evaluate_now(l, number, false, &(int){0}, &scalar))
        return false;
    evaluate_now(l, number, true, &(int){0}, &scalar);
    *known = scalar.f64;
    return true;
}
