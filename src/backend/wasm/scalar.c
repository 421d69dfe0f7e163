/* LIR's arithmetic on scalars. This also computes, a lane at a time, the vector ops that WebAssembly lacks.
 */
#include "backend/wasm/emitter.h"

/* The instruction for an op, by the column of its operands' type; or 0 where it takes more than one. */
static const uint8_t OPCODES[WEFT_LIR_ULT + 1][4] = {[WEFT_LIR_ADD] = {0x6a, 0x7c, 0x92, 0xa0},
                                                     [WEFT_LIR_SUB] = {0x6b, 0x7d, 0x93, 0xa1},
                                                     [WEFT_LIR_MUL] = {0x6c, 0x7e, 0x94, 0xa2},
                                                     [WEFT_LIR_DIV] = {0x6d, 0x7f, 0x95, 0xa3},
                                                     [WEFT_LIR_NEG] = {0, 0, 0x8c, 0x9a},
                                                     [WEFT_LIR_ABS] = {0, 0, 0x8b, 0x99},
                                                     [WEFT_LIR_MIN] = {0, 0, 0x96, 0xa4},
                                                     [WEFT_LIR_MAX] = {0, 0, 0x97, 0xa5},
                                                     [WEFT_LIR_SQRT] = {0, 0, 0x91, 0x9f},
                                                     [WEFT_LIR_FLOOR] = {0, 0, 0x8e, 0x9c},
                                                     [WEFT_LIR_CEIL] = {0, 0, 0x8d, 0x9b},
                                                     [WEFT_LIR_TRUNC] = {0, 0, 0x8f, 0x9d},
                                                     [WEFT_LIR_NEAREST] = {0, 0, 0x90, 0x9e},
                                                     [WEFT_LIR_COPYSIGN] = {0, 0, 0x98, 0xa6},
                                                     [WEFT_LIR_AND] = {0x71, 0x83},
                                                     [WEFT_LIR_OR] = {0x72, 0x84},
                                                     [WEFT_LIR_XOR] = {0x73, 0x85},
                                                     [WEFT_LIR_SHL] = {0x74, 0x86},
                                                     [WEFT_LIR_SHR] = {0x75, 0x87},
                                                     [WEFT_LIR_USHR] = {0x76, 0x88},
                                                     [WEFT_LIR_CLZ] = {0x67, 0x79},
                                                     [WEFT_LIR_LT] = {0x48, 0x53, 0x5d, 0x63},
                                                     [WEFT_LIR_LE] = {0x4c, 0x57, 0x5f, 0x65},
                                                     [WEFT_LIR_EQ] = {0x46, 0x51, 0x5b, 0x61},
                                                     [WEFT_LIR_NE] = {0x47, 0x52, 0x5c, 0x62},
                                                     [WEFT_LIR_ULT] = {0x49, 0x54}};

/* The signed conversion, by the columns of its result and of its operand. From an integer, the unsigned one
 * follows it. A float saturates, so that nothing traps. */
static const uint16_t CONVERSIONS[4][4] = {{0, WASM_I32_WRAP_I64, 0xfc00, 0xfc02},
                                           {0xac, 0, 0xfc04, 0xfc06},
                                           {0xb2, 0xb4, 0, WASM_F32_DEMOTE_F64},
                                           {0xb7, 0xb9, WASM_F64_PROMOTE_F32, 0}};

/* The bit casts to i32, i64, f32 and f64 have consecutive numbers. */
enum { I32_REINTERPRET_F32 = 0xbc };

static void apply(weft_wasm_emitter *e, weft_lir_op op, weft_lir_type type) {
    weft_wasm_op(e, OPCODES[op][weft_wasm_column(type)]);
}

static void push_integer(weft_wasm_emitter *e, weft_lir_type type, int number) {
    weft_wasm_op(e, WASM_I32_CONST + weft_wasm_column(type));
    weft_put_signed(&e->code, number);
}

static void push_negated(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    push_integer(e, value->type, 0);
    weft_wasm_push_lane(e, value, lane);
    apply(e, WEFT_LIR_SUB, value->type);
}

/* Pushes a lane, with the upper bits set if it is narrower than an i32. */
static void push_extended(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane, bool is_signed) {
    weft_lir_type element = weft_lir_element(value->type);
    if (element == WEFT_LIR_BOOL && is_signed) {
        push_negated(e, value, lane);
        return;
    }
    weft_wasm_push_lane(e, value, lane);
    if (weft_wasm_is_narrow(element) && is_signed) {
        weft_wasm_op(e, element == WEFT_LIR_I8 ? WASM_I32_EXTEND8_S : WASM_I32_EXTEND16_S);
    } else if (weft_wasm_is_narrow(element)) {
        weft_wasm_push_i32(e, element == WEFT_LIR_I8 ? UINT8_MAX : UINT16_MAX);
        weft_wasm_op(e, WASM_I32_AND);
    }
}

static void convert(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    const weft_lir_value *operand = value->operands[0];
    unsigned opcode = CONVERSIONS[weft_wasm_column(value->type)][weft_wasm_column(operand->type)];
    push_extended(e, operand, lane, value->op == WEFT_LIR_CONVERT);
    if (opcode)
        weft_wasm_op(e, opcode + (value->op == WEFT_LIR_UCONVERT && opcode != WASM_I32_WRAP_I64));
    if (weft_lir_element(value->type) == WEFT_LIR_BOOL) {
        weft_wasm_push_i32(e, 1);
        weft_wasm_op(e, WASM_I32_AND);
    }
}

/* The imported function takes the op and two float64s. */
static void call_library(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    if (!weft_wasm_is_wide(value->type))
        weft_wasm_unsupported(value);
    weft_wasm_push_i32(e, (int32_t)value->detail.function);
    weft_wasm_push_lane(e, value->operands[0], lane);
    weft_wasm_push_lane(e, value->operands[value->operand_count - 1], lane);
    weft_wasm_op_with(e, WASM_CALL, WEFT_WASM_LIBRARY_FUNCTION);
}

/* Pushes the MIN, MAX or UMIN of two integers. */
static void choose_integer(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    for (uint32_t i = 0; i < 4; i++)
        weft_wasm_push_lane(e, value->operands[i % 2 ^ (i >= 2 && value->op == WEFT_LIR_MAX)], lane);
    apply(e, value->op == WEFT_LIR_UMIN ? WEFT_LIR_ULT : WEFT_LIR_LT, value->type);
    weft_wasm_op(e, WASM_SELECT);
}

static void take_magnitude(weft_wasm_emitter *e, const weft_lir_value *integer, uint32_t lane) {
    push_negated(e, integer, lane);
    weft_wasm_push_lane(e, integer, lane);
    weft_wasm_push_lane(e, integer, lane);
    push_integer(e, integer->type, 0);
    apply(e, WEFT_LIR_LT, integer->type);
    weft_wasm_op(e, WASM_SELECT);
}

static void complement(weft_wasm_emitter *e, const weft_lir_value *operand, uint32_t lane) {
    weft_wasm_push_lane(e, operand, lane);
    if (weft_lir_element(operand->type) == WEFT_LIR_BOOL) {
        weft_wasm_op(e, WASM_I32_EQZ);
    } else {
        push_integer(e, operand->type, -1);
        apply(e, WEFT_LIR_XOR, operand->type);
    }
}

/* An engine can join a comparison with the branch that follows it, which it does not do for `any_true`. */
static void test_mask(weft_wasm_emitter *e, const weft_lir_value *value) {
    enum { EVERY_LANE = 15 };
    if (weft_lir_lanes(value->operands[0]->type) != 4)
        weft_wasm_unsupported(value);
    weft_wasm_push(e, value->operands[0], 0);
    weft_wasm_op(e, WASM_I32X4_BITMASK);
    weft_wasm_push_i32(e, value->op == WEFT_LIR_ALL ? EVERY_LANE : 0);
    weft_wasm_op(e, value->op == WEFT_LIR_ALL ? WASM_I32_EQ : WASM_I32_NE);
}

static void offset(weft_wasm_emitter *e, const weft_lir_value *value) {
    weft_wasm_push(e, value->operands[0], 0);
    weft_wasm_push(e, value->operands[1], 0);
    if (value->detail.scale != 1) {
        weft_wasm_push_i32(e, (int32_t)value->detail.scale);
        weft_wasm_op(e, WASM_I32_MUL);
    }
    weft_wasm_op(e, WASM_I32_ADD);
}

void weft_wasm_compute_lane(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    const weft_lir_value *first = value->operands[0];
    if (value->op <= WEFT_LIR_ULT && OPCODES[value->op][weft_wasm_column(first->type)]) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (weft_wasm_is_narrow(first->type))
                push_extended(e, value->operands[i], lane, value->op != WEFT_LIR_USHR);
            else
                weft_wasm_push_lane(e, value->operands[i], lane);
        apply(e, value->op, first->type);
        return;
    }
    switch (value->op) {
    case WEFT_LIR_NEG: push_negated(e, first, lane); break;
    case WEFT_LIR_ABS: take_magnitude(e, first, lane); break;
    case WEFT_LIR_MIN:
    case WEFT_LIR_MAX:
    case WEFT_LIR_UMIN: choose_integer(e, value, lane); break;
    case WEFT_LIR_NOT: complement(e, first, lane); break;
    case WEFT_LIR_LIBRARY: call_library(e, value, lane); break;
    case WEFT_LIR_CONVERT:
    case WEFT_LIR_UCONVERT: convert(e, value, lane); break;
    case WEFT_LIR_EXTRACT: weft_wasm_push_lane(e, first, value->detail.index); break;
    case WEFT_LIR_ANY:
    case WEFT_LIR_ALL: test_mask(e, value); break;
    case WEFT_LIR_OFFSET: offset(e, value); break;
    case WEFT_LIR_SELECT:
        for (uint32_t i = 1; i <= 3; i++)
            weft_wasm_push_lane(e, value->operands[i % 3], lane);
        weft_wasm_op(e, WASM_SELECT);
        break;
    case WEFT_LIR_BITCAST:
        weft_wasm_push_lane(e, first, lane);
        if (first->type != WEFT_LIR_PTR)
            weft_wasm_op(e, I32_REINTERPRET_F32 + weft_wasm_column(value->type));
        break;
    default: weft_wasm_unsupported(value);
    }
}
