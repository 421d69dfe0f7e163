/* Gives each instruction its class, by its op and its operands' type. */
#include "runtime/compile/operation_classes.h"

_Static_assert(WEFT_CLASS_COUNT <= 32, "a set of classes is 32 bits");

static weft_operation_class class_of(const weft_inst *inst, bool has_fast_math) {
    bool is_of_floats = inst->operand_count && weft_is_float(inst->operands[0]->type);
    switch (inst->op) {
#define AS_CASE(id, ...) \
    case WEFT_OP_##id: return has_fast_math ? WEFT_CLASS_BASIC : WEFT_CLASS_##id;
        WEFT_LIBRARY_OPS(AS_CASE)
#undef AS_CASE
    case WEFT_OP_DIV:
    case WEFT_OP_REM:
    case WEFT_OP_SQRT: return is_of_floats ? WEFT_CLASS_DIVISION : WEFT_CLASS_INTEGER;
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND: return WEFT_CLASS_ROUNDING;
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_TO_INDEX: return is_of_floats ? WEFT_CLASS_SPECIAL : WEFT_CLASS_BASIC;
    case WEFT_OP_MUL:
    case WEFT_OP_AND:
    case WEFT_OP_OR:
    case WEFT_OP_XOR: return inst->type == WEFT_I32 ? WEFT_CLASS_INTEGER : WEFT_CLASS_BASIC;
    case WEFT_OP_SHL:
    case WEFT_OP_SHR:
    case WEFT_OP_USHR:
    case WEFT_OP_CLZ:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_UNSIGNED: return WEFT_CLASS_INTEGER;
    default: return weft_is(inst, WEFT_COMPARES) && is_of_floats ? WEFT_CLASS_SPECIAL : WEFT_CLASS_BASIC;
    }
}

uint32_t weft_classify_operations(const weft_func *fn) {
    uint32_t classes = 1U << WEFT_CLASS_BASIC;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        classes |= 1U << class_of(inst, fn->interface->has_fast_math);
        if (inst->type == WEFT_I64 || inst->type == WEFT_F64)
            classes |= 1U << WEFT_CLASS_WIDE;
    }
    return classes;
}
