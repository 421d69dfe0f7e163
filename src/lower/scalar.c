/* Builds numbers, booleans, null and undefined, and JavaScript's conversions between them. It also evaluates
 * a number at compile time, where the shape of the code depends on it. */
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
    if (value.deferred_error)
        WEFT_REFUSE(l->job, value.deferred_error->span, "%s", value.deferred_error->message);
}

weft_inst *weft_to_number(weft_lowerer *l, weft_js value, weft_span span) {
    weft_require_present(l, value);
    if (value.holder)
        value.holder->is_used_as_number = true;
    if (!value.object)
        return value.number;
    if (weft_has_shape(value, WEFT_SHAPE_VIEW) && weft_can_read_flat(value.object)) {
        value.object->likely_array->is_used_as_number = true;
        return weft_read_flat(l, value.object, span).number;
    }
    WEFT_REFUSE(l->job, span, "A number is needed here, but this is %s; %s", weft_describe_value(l, value),
                weft_is_array(value)                         ? "index it, and work on one element at a time"
                : weft_has_shape(value, WEFT_SHAPE_FUNCTION) ? "call it"
                                                             : "use one of its members");
}

weft_inst *weft_to_boolean(weft_lowerer *l, weft_js value) {
    return value.object ? weft_build_unary(&l->build, WEFT_OP_NOT, weft_is_nullish(l, value))
                        : weft_build_unary(&l->build, WEFT_OP_TRUTHY, value.number);
}

enum { MAX_KNOWN_STEPS = 200 };

typedef struct evaluation {
    weft_interface *interface;
    const double *cell; /* the cell to evaluate for, or NULL if the value must be the same in all */
    bool specializes;
    int steps;
} evaluation;

static bool evaluate_now(evaluation *e, const weft_inst *value, weft_scalar *known) {
    if (value->op == WEFT_OP_CONST) {
        *known = value->detail.constant;
        return true;
    }
    if (value->op == WEFT_OP_THREAD && e->cell) {
        *known = weft_scalar_from(e->cell[value->detail.index], value->type);
        return true;
    }
    if (value->op == WEFT_OP_PARAM) {
        weft_param *param = &e->interface->params[value->detail.index];
        if (e->specializes) {
            param->range = weft_range_of(param->value);
            param->is_argument = false;
        }
        *known = weft_scalar_from(param->value, value->type);
        return value->type == WEFT_F64;
    }
    if (!weft_can_evaluate(value->op) || ++e->steps > MAX_KNOWN_STEPS)
        return false;
    weft_scalar operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!evaluate_now(e, value->operands[i], &operands[i]))
            return false;
    *known = weft_evaluate(value->op, value->type, value->operands[0]->type, operands);
    return true;
}

bool weft_sample_number(weft_lowerer *l, const weft_inst *number, const double *cell, double *sample) {
    weft_scalar scalar = {0};
    if (!evaluate_now(&(evaluation){l->request->interface, .cell = cell}, number, &scalar))
        return false;
    *sample = scalar.f64;
    return true;
}

bool weft_specialize_number(weft_lowerer *l, weft_inst *number, double *known) {
    return weft_sample_number(l, number, NULL, known) &&
           evaluate_now(&(evaluation){l->request->interface, .specializes = true}, number, &(weft_scalar){0});
}
