/* Holds the table of ops, and the small queries on constants and merges that ir.h declares. */
#include "ir/ir.h"

#include <math.h>

#define AS_INFO(id, text, operands, flags) [WEFT_OP_##id] = {text, operands, flags},
#define AS_LIBRARY_INFO(id, name, operands) AS_INFO(id, #name, operands, WEFT_LIBRARY)
const weft_op_info weft_ops[WEFT_OP_COUNT] = {WEFT_OPS(AS_INFO) WEFT_LIBRARY_OPS(AS_LIBRARY_INFO)};

double weft_scalar_number(weft_scalar scalar, weft_type type) {
    return type == WEFT_F64 ? scalar.f64 : type == WEFT_F32 ? scalar.f32 : (double)scalar.integer;
}

weft_scalar weft_scalar_from(double number, weft_type type) {
    weft_scalar scalar = {0};
    if (type == WEFT_F64)
        scalar.f64 = number;
    else if (type == WEFT_F32)
        scalar.f32 = (float)number;
    else if (fabs(number) < 0x1p63)
        scalar.integer = type == WEFT_I64 ? (int64_t)number : (int32_t)(int64_t)number;
    return scalar;
}

double weft_constant_number(const weft_inst *constant) {
    return weft_scalar_number(constant->detail.constant, constant->type);
}

bool weft_is_constant(const weft_inst *inst, double number) {
    if (inst->op != WEFT_OP_CONST)
        return false;
    double held = weft_constant_number(inst);
    return held == number && !signbit(held) == !signbit(number);
}

uint32_t weft_incoming_count(const weft_inst *merge) {
    const weft_construct *construct = merge->detail.target->detail.construct;
    if (merge->op == WEFT_OP_RESULT)
        return construct->exits.count;
    return construct->repeat ? 2 : 1;
}

weft_inst *weft_incoming(const weft_inst *merge, uint32_t which) {
    const weft_inst *owner = merge->detail.target;
    const weft_construct *construct = owner->detail.construct;
    if (merge->op == WEFT_OP_RESULT)
        return construct->exits.items[which]->operands[merge->position];
    return (which == 0 ? owner : construct->repeat)->operands[merge->position];
}

const weft_insts *weft_merges_set_by(const weft_inst *inst) {
    const weft_construct *construct =
        (inst->op == WEFT_OP_LOOP ? inst : inst->detail.target)->detail.construct;
    return inst->op == WEFT_OP_EXIT ? &construct->results : &construct->carried;
}
