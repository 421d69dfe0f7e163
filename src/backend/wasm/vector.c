/* LIR's arithmetic on vectors, one 128-bit register at a time. No relaxed instruction is used, so every
 * engine gives the same bits. What WebAssembly has no instruction for is computed lane by lane. */
#include "backend/wasm/emitter.h"

enum { SIMD_PREFIX = 0xfd00 };

/* The instruction for an op, without its prefix, by the column of its operands' type; or 0 if there is none.
 */
static const uint8_t OPCODES[WEFT_LIR_ULT + 1][4] = {[WEFT_LIR_ADD] = {0xae, 0xce, 0xe4, 0xf0},
                                                     [WEFT_LIR_SUB] = {0xb1, 0xd1, 0xe5, 0xf1},
                                                     [WEFT_LIR_MUL] = {0xb5, 0xd5, 0xe6, 0xf2},
                                                     [WEFT_LIR_DIV] = {0, 0, 0xe7, 0xf3},
                                                     [WEFT_LIR_NEG] = {0xa1, 0xc1, 0xe1, 0xed},
                                                     [WEFT_LIR_ABS] = {0xa0, 0xc0, 0xe0, 0xec},
                                                     [WEFT_LIR_MIN] = {0xb6},
                                                     [WEFT_LIR_MAX] = {0xb8},
                                                     [WEFT_LIR_UMIN] = {0xb7},
                                                     [WEFT_LIR_SQRT] = {0, 0, 0xe3, 0xef},
                                                     [WEFT_LIR_FLOOR] = {0, 0, 0x68, 0x75},
                                                     [WEFT_LIR_CEIL] = {0, 0, 0x67, 0x74},
                                                     [WEFT_LIR_TRUNC] = {0, 0, 0x69, 0x7a},
                                                     [WEFT_LIR_NEAREST] = {0, 0, 0x6a, 0x94},
                                                     [WEFT_LIR_AND] = {0x4e, 0x4e},
                                                     [WEFT_LIR_OR] = {0x50, 0x50},
                                                     [WEFT_LIR_XOR] = {0x51, 0x51},
                                                     [WEFT_LIR_NOT] = {0x4d, 0x4d},
                                                     [WEFT_LIR_SHL] = {0xab, 0xcb},
                                                     [WEFT_LIR_SHR] = {0xac, 0xcc},
                                                     [WEFT_LIR_USHR] = {0xad, 0xcd},
                                                     [WEFT_LIR_LT] = {0x39, 0xd8, 0x43, 0x49},
                                                     [WEFT_LIR_LE] = {0x3d, 0xda, 0x45, 0x4b},
                                                     [WEFT_LIR_EQ] = {0x37, 0xd6, 0x41, 0x47},
                                                     [WEFT_LIR_NE] = {0x38, 0xd7, 0x42, 0x48},
                                                     [WEFT_LIR_ULT] = {0x3a}};

static bool has_instruction(weft_lir_op op, weft_lir_type type) {
    return op <= WEFT_LIR_ULT && OPCODES[op][weft_wasm_column(type)];
}

static void apply(weft_wasm_emitter *e, weft_lir_op op, weft_lir_type type) {
    weft_wasm_op(e, SIMD_PREFIX | OPCODES[op][weft_wasm_column(type)]);
}

static void apply_to_operands(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        weft_wasm_push(e, value->operands[i], index);
    apply(e, value->op, value->operands[0]->type);
}

static void shift_by(weft_wasm_emitter *e, unsigned opcode, uint32_t count) {
    weft_wasm_push_i32(e, (int32_t)count);
    weft_wasm_op(e, opcode);
}

/* Turns the scalar boolean on the stack into a lane of a mask, if the type is that of a mask. */
static void widen_boolean(weft_wasm_emitter *e, weft_lir_type type) {
    if (weft_lir_element(type) == WEFT_LIR_BOOL) {
        weft_wasm_push_i32(e, -1);
        weft_wasm_op(e, WASM_I32_MUL);
    }
}

static void compute_by_lanes(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    uint32_t lanes = weft_wasm_register_lanes(value->type), column = weft_wasm_column(value->type);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        weft_wasm_compute_lane(e, value, index * lanes + lane);
        widen_boolean(e, value->type);
        if (lane == 0)
            weft_wasm_op(e, WASM_I32X4_SPLAT + column);
        else
            weft_wasm_op_with(e, WASM_I32X4_REPLACE_LANE + 2 * column, lane);
    }
}

static bool may_load_again(const weft_lir_value *value) {
    return value->op == WEFT_LIR_LOAD && value->flags & WEFT_LIR_READ_ONLY;
}

static void insert(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    uint32_t lanes = weft_wasm_register_lanes(value->type), lane = value->detail.index;
    const weft_lir_value *scalar = value->operands[1];
    if (lane / lanes == index && may_load_again(scalar)) {
        weft_wasm_load_lane(e, scalar, value->operands[0], lane);
        return;
    }
    weft_wasm_push(e, value->operands[0], index);
    if (lane / lanes != index)
        return;
    weft_wasm_push(e, scalar, 0);
    widen_boolean(e, scalar->type);
    weft_wasm_op_with(e, WASM_I32X4_REPLACE_LANE + 2 * weft_wasm_column(scalar->type), lane % lanes);
}

static void splat(weft_wasm_emitter *e, const weft_lir_value *scalar) {
    if (may_load_again(scalar)) {
        weft_wasm_load_splat(e, scalar);
        return;
    }
    weft_wasm_push(e, scalar, 0);
    widen_boolean(e, scalar->type);
    weft_wasm_op(e, WASM_I32X4_SPLAT + weft_wasm_column(scalar->type));
}

/* ---- Masks and choices ---- */

static bool is_wide_comparison(const weft_lir_value *mask) {
    return weft_lir_has(mask, WEFT_LIR_COMPARES) && weft_wasm_is_wide(mask->operands[0]->type) &&
           has_instruction(mask->op, mask->operands[0]->type);
}

/* Pushes the mask for one register of a vector of this type. An engine shares a comparison that is made
 * again, so for 64-bit lanes that is cheaper than narrowing its result and widening it back. */
static void push_mask(weft_wasm_emitter *e, const weft_lir_value *mask, weft_lir_type type, uint32_t index) {
    if (!weft_wasm_is_wide(type)) {
        weft_wasm_push(e, mask, index);
    } else if (is_wide_comparison(mask)) {
        apply_to_operands(e, mask, index);
    } else {
        weft_wasm_push(e, mask, index / 2);
        weft_wasm_op(e, WASM_I64X2_EXTEND_LOW_I32X4_S + index % 2);
    }
}

static bool is_zero(const weft_lir_value *value) {
    return value->op == WEFT_LIR_CONST && value->detail.integer == 0;
}

/* Does an ADD of integers only in the lanes of a mask, each of which is -1. */
static void add_where(weft_wasm_emitter *e, const weft_lir_value *mask, const weft_lir_value *sum,
                      uint32_t index) {
    const weft_lir_value *added = sum->operands[1];
    bool is_one = added->op == WEFT_LIR_CONST && added->detail.integer == 1;
    weft_wasm_push(e, sum->operands[0], index);
    push_mask(e, mask, sum->type, index);
    if (!is_one) {
        weft_wasm_push(e, added, index);
        weft_wasm_op(e, WASM_V128_AND);
    }
    apply(e, is_one ? WEFT_LIR_SUB : WEFT_LIR_ADD, sum->type);
}

static void select_lanes(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    const weft_lir_value *test = value->operands[0], *yes = value->operands[1], *no = value->operands[2];
    bool is_less = test->op == WEFT_LIR_LT && weft_lir_is_float(value->type);
    bool is_least = is_less && test->operands[0] == yes && test->operands[1] == no;
    if (!weft_lir_is_vector(test->type)) {
        weft_wasm_push(e, yes, index);
        weft_wasm_push(e, no, index);
        weft_wasm_push(e, test, 0);
        weft_wasm_op(e, WASM_SELECT);
    } else if (is_least || (is_less && test->operands[0] == no && test->operands[1] == yes)) {
        weft_wasm_push(e, no, index);
        weft_wasm_push(e, yes, index);
        weft_wasm_op(e, (weft_wasm_is_wide(value->type) ? WASM_F64X2_PMIN : WASM_F32X4_PMIN) + !is_least);
    } else if (yes->op == WEFT_LIR_ADD && yes->operands[0] == no && weft_lir_is_integer(value->type)) {
        add_where(e, test, yes, index);
    } else {
        weft_wasm_push(e, is_zero(yes) ? no : yes, index);
        if (!is_zero(yes) && !is_zero(no))
            weft_wasm_push(e, no, index);
        push_mask(e, test, value->type, index);
        weft_wasm_op(e, is_zero(yes) ? WASM_V128_ANDNOT : is_zero(no) ? WASM_V128_AND : WASM_V128_BITSELECT);
    }
}

static void and_bits(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    const weft_lir_value *a = value->operands[0], *b = value->operands[1];
    if (a->op == WEFT_LIR_NOT)
        a = b, b = value->operands[0];
    weft_wasm_push(e, a, index);
    weft_wasm_push(e, b->op == WEFT_LIR_NOT ? b->operands[0] : b, index);
    weft_wasm_op(e, b->op == WEFT_LIR_NOT ? WASM_V128_ANDNOT : WASM_V128_AND);
}

/* The bits in which a number and its magnitude differ are its sign. */
static void copy_sign(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    for (int i = 0; i < 3; i++) {
        weft_wasm_push(e, value->operands[i > 0], index);
        if (i != 1)
            apply(e, WEFT_LIR_ABS, value->type);
    }
    weft_wasm_op(e, WASM_V128_XOR);
    weft_wasm_op(e, WASM_V128_OR);
}

/* Pushes the pseudo-minimum or maximum in both orders, which differ only for two zeros or a NaN, and joins
 * the two. */
static void join_both_orders(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index,
                             unsigned join) {
    for (int order = 0; order < 2; order++) {
        weft_wasm_push(e, value->operands[order], index);
        weft_wasm_push(e, value->operands[!order], index);
        weft_wasm_op(e, (weft_wasm_is_wide(value->type) ? WASM_F64X2_PMIN : WASM_F32X4_PMIN) +
                            (value->op == WEFT_LIR_MAX));
    }
    weft_wasm_op(e, join);
}

/* On x86-64 WebAssembly's own `min` and `max` take twice as long, since they also make each NaN canonical.
 * The OR keeps a NaN and prefers -0. Taking away the bits that differ then turns that -0 into 0, if a 0 was
 * there. */
static void take_extreme(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    join_both_orders(e, value, index, WASM_V128_OR);
    if (value->op == WEFT_LIR_MAX) {
        join_both_orders(e, value, index, WASM_V128_XOR);
        apply(e, WEFT_LIR_SUB, value->type);
    }
}

/* ---- Integers ---- */

/* Pushes a register, with the upper bits of its lanes set if they are narrower than an i32. */
static void push_extended(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index, bool is_signed) {
    weft_wasm_push(e, value, index);
    if (weft_lir_element(value->type) == WEFT_LIR_BOOL && !is_signed) {
        shift_by(e, WASM_I32X4_SHR_U, 31);
    } else if (weft_wasm_is_narrow(value->type) && (is_signed || value->op != WEFT_LIR_LOAD)) {
        uint32_t unused = 32 - 8 * weft_lir_bytes(weft_lir_element(value->type));
        shift_by(e, WASM_I32X4_SHL, unused);
        shift_by(e, is_signed ? WASM_I32X4_SHR_S : WASM_I32X4_SHR_U, unused);
    }
}

/* WebAssembly shifts every lane by the same count. */
static bool shift(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    const weft_lir_value *count = value->operands[1];
    if (count->op != WEFT_LIR_CONST && count->op != WEFT_LIR_SPLAT)
        return false;
    if (value->op == WEFT_LIR_SHL)
        weft_wasm_push(e, value->operands[0], index);
    else
        push_extended(e, value->operands[0], index, value->op == WEFT_LIR_SHR);
    weft_wasm_push_lane(e, count, 0);
    if (weft_wasm_is_wide(value->type))
        weft_wasm_op(e, WASM_I32_WRAP_I64);
    apply(e, value->op, value->type);
    return true;
}

/* Divides i32s by a constant above 1, by Granlund and Montgomery's multiplication or by shifts. */
static void divide_by_constant(weft_wasm_emitter *e, const weft_lir_value *dividend, uint32_t divisor,
                               uint32_t index) {
    uint32_t bits = 32 - (uint32_t)__builtin_clz(divisor - 1);
    weft_wasm_push(e, dividend, index);
    if (divisor == 1U << bits) {
        weft_wasm_push(e, dividend, index);
        shift_by(e, WASM_I32X4_SHR_S, 31);
        shift_by(e, WASM_I32X4_SHR_U, 32 - bits);
        weft_wasm_op(e, WASM_I32X4_ADD);
        shift_by(e, WASM_I32X4_SHR_S, bits);
        return;
    }
    for (unsigned half = 0; half < 2; half++) {
        weft_wasm_push(e, dividend, index);
        weft_wasm_push_i32(e, (int32_t)(uint32_t)(((uint64_t)1 << (31 + bits)) / divisor + 1));
        weft_wasm_op(e, WASM_I32X4_SPLAT);
        weft_wasm_op(e, WASM_I64X2_EXTMUL_LOW_I32X4_S + half);
    }
    weft_wasm_shuffle_words(e, (uint8_t[]){1, 3, 5, 7});
    weft_wasm_op(e, WASM_I32X4_ADD);
    shift_by(e, WASM_I32X4_SHR_S, bits - 1);
    weft_wasm_push(e, dividend, index);
    shift_by(e, WASM_I32X4_SHR_S, 31);
    weft_wasm_op(e, WASM_I32X4_SUB);
}

/* ---- Conversions. Each returns false if WebAssembly has none for the types. ---- */

static bool widen(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    const weft_lir_value *operand = value->operands[0];
    bool is_signed = value->op == WEFT_LIR_CONVERT;
    if (!weft_lir_is_float(value->type) && weft_lir_is_float(operand->type))
        return false;
    push_extended(e, operand, index / 2, is_signed);
    if (!weft_lir_is_float(value->type)) {
        weft_wasm_op(e,
                     (is_signed ? WASM_I64X2_EXTEND_LOW_I32X4_S : WASM_I64X2_EXTEND_LOW_I32X4_U) + index % 2);
        return true;
    }
    if (index % 2) {
        push_extended(e, operand, index / 2, is_signed);
        weft_wasm_shuffle_words(e, (uint8_t[]){2, 3, 2, 3});
    }
    bool needs_unsigned = !is_signed && weft_lir_element(operand->type) == WEFT_LIR_I32;
    weft_wasm_op(e, weft_lir_is_float(operand->type) ? WASM_F64X2_PROMOTE_LOW_F32X4
                                                     : WASM_F64X2_CONVERT_LOW_I32X4_S + needs_unsigned);
    return true;
}

/* Adding 1.5 * 2^52 to a whole float64 leaves it in the low bits, which is quicker than the saturating
 * conversion. */
static void move_to_low_bits(weft_wasm_emitter *e) {
    static const double shifter[] = {0x1.8p52, 0x1.8p52};
    apply(e, WEFT_LIR_TRUNC, WEFT_LIR_F64);
    weft_wasm_op(e, WASM_V128_CONST);
    weft_put_bytes(&e->code, shifter, sizeof shifter);
    apply(e, WEFT_LIR_ADD, WEFT_LIR_F64);
}

static bool narrow(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    bool is_from_float = weft_lir_is_float(value->operands[0]->type),
         is_to_float = weft_lir_is_float(value->type);
    if (is_to_float && !is_from_float)
        return false;
    for (uint32_t half = 0; half < 2; half++) {
        weft_wasm_push(e, value->operands[0], 2 * index + half);
        if (is_to_float)
            weft_wasm_op(e, WASM_F32X4_DEMOTE_F64X2_ZERO);
        else if (is_from_float)
            move_to_low_bits(e);
    }
    weft_wasm_shuffle_words(e, is_to_float ? (uint8_t[]){0, 1, 4, 5} : (uint8_t[]){0, 2, 4, 6});
    return true;
}

static bool convert(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    const weft_lir_value *operand = value->operands[0];
    bool is_signed = value->op == WEFT_LIR_CONVERT, is_wide = weft_wasm_is_wide(value->type);
    if (weft_lir_element(value->type) == WEFT_LIR_BOOL || (is_wide && weft_wasm_is_wide(operand->type)))
        return false;
    if (is_wide || weft_wasm_is_wide(operand->type))
        return (is_wide ? widen : narrow)(e, value, index);
    push_extended(e, operand, index, is_signed);
    if (weft_lir_is_float(operand->type))
        weft_wasm_op(e, WASM_I32X4_TRUNC_SAT_F32X4_S);
    else if (weft_lir_is_float(value->type))
        weft_wasm_op(e, WASM_F32X4_CONVERT_I32X4_S +
                            (!is_signed && weft_lir_element(operand->type) == WEFT_LIR_I32));
    return true;
}

/* Returns false, having written nothing, if the op has to be computed lane by lane. */
static bool compute_at_once(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    const weft_lir_value *first = value->operands[0], *last = value->operands[value->operand_count - 1];
    uint32_t lanes = weft_wasm_register_lanes(value->type);
    switch (value->op) {
    case WEFT_LIR_SPLAT: splat(e, first); return true;
    case WEFT_LIR_INSERT: insert(e, value, index); return true;
    case WEFT_LIR_SHUFFLE:
        weft_wasm_pack_lanes(e, value, index * lanes, WEFT_WASM_VECTOR_BYTES / lanes);
        return true;
    case WEFT_LIR_BITCAST: weft_wasm_push(e, first, index); return true;
    case WEFT_LIR_SELECT: select_lanes(e, value, index); return true;
    case WEFT_LIR_AND: and_bits(e, value, index); return true;
    case WEFT_LIR_COPYSIGN: copy_sign(e, value, index); return true;
    case WEFT_LIR_SHL:
    case WEFT_LIR_SHR:
    case WEFT_LIR_USHR: return shift(e, value, index);
    case WEFT_LIR_CONVERT:
    case WEFT_LIR_UCONVERT: return convert(e, value, index);
    default: break;
    }
    if (value->op == WEFT_LIR_DIV && weft_lir_element(value->type) == WEFT_LIR_I32 &&
        last->op == WEFT_LIR_CONST) {
        divide_by_constant(e, first, (uint32_t)last->detail.integer, index);
    } else if ((value->op == WEFT_LIR_MIN || value->op == WEFT_LIR_MAX) && weft_lir_is_float(value->type)) {
        take_extreme(e, value, index);
    } else if (is_wide_comparison(value)) {
        apply_to_operands(e, value, 2 * index);
        apply_to_operands(e, value, 2 * index + 1);
        weft_wasm_shuffle_words(e, (uint8_t[]){0, 2, 4, 6});
    } else if (has_instruction(value->op, first->type)) {
        apply_to_operands(e, value, index);
    } else {
        return false;
    }
    return true;
}

void weft_wasm_compute_register(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    if (!compute_at_once(e, value, index))
        compute_by_lanes(e, value, index);
}
