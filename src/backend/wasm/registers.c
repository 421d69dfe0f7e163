/* Gives values their WebAssembly locals, and pushes operands.
 *
 * A local is used again once its value is dead, because an engine's compile time grows with the number of
 * locals times the number of blocks, and it refuses a function with over 50,000. */
#include "backend/wasm/emitter.h"

void weft_wasm_op(weft_wasm_emitter *e, unsigned opcode) {
    weft_put_opcode(&e->code, opcode);
}

void weft_wasm_op_with(weft_wasm_emitter *e, unsigned opcode, uint32_t immediate) {
    weft_wasm_op(e, opcode);
    weft_put_unsigned(&e->code, immediate);
}

void weft_wasm_push_i32(weft_wasm_emitter *e, int32_t number) {
    weft_wasm_op(e, WASM_I32_CONST);
    weft_put_signed(&e->code, number);
}

void weft_wasm_unsupported(const weft_lir_value *value) {
    weft_job_fail(value->function->module->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                  "A fault in Weft, please report it: LIR op %d on type %#x has no WebAssembly", value->op,
                  value->type);
}

/* ---- Allocation ---- */

uint32_t *weft_wasm_take_registers(weft_wasm_emitter *e, weft_lir_type type) {
    uint32_t count = weft_wasm_register_count(type), *registers = WEFT_NEW_ARRAY(e->job, uint32_t, count);
    weft_wasm_type held = weft_wasm_type_of(type);
    for (uint32_t i = 0; i < count; i++) {
        if (e->free_locals[held - WASM_V128].count) {
            registers[i] = e->free_locals[held - WASM_V128].items[--e->free_locals[held - WASM_V128].count];
        } else {
            registers[i] = e->local_types.count;
            WEFT_PUSH(e->job, e->local_types, (uint8_t)held);
        }
    }
    return registers;
}

void weft_wasm_free_registers_after(weft_wasm_emitter *e, const weft_lir_value *user) {
    for (const weft_wasm_value *dead = e->values[user->id].dying; dead; dead = dead->next_dying)
        for (uint32_t i = 0; dead->registers && i < weft_wasm_register_count(dead->type); i++)
            WEFT_PUSH(e->job, e->free_locals[weft_wasm_type_of(dead->type) - WASM_V128], dead->registers[i]);
}

/* A value that is used in a loop, and defined before it, lives until that loop ends. */
static void note_use(weft_wasm_emitter *e, weft_wasm_value *used) {
    used->is_used_in_deeper_loop |= used->loop_depth < e->loops.count;
    used->last_user = used->loop_depth < e->loops.count ? e->loops.items[used->loop_depth] : e->current;
}

/* ---- Operands ---- */

/* Writes the bits of one lane of a CONST or a RAMP, as a register holds them. WebAssembly is little-endian,
 * as every processor that Weft runs on is. */
static void put_constant_bits(weft_wasm_emitter *e, const weft_lir_value *constant, uint32_t lane) {
    weft_lir_detail detail = constant->detail;
    float single = (float)detail.real;
    if (constant->op == WEFT_LIR_RAMP)
        detail.integer = detail.ramp.first + (int64_t)lane * detail.ramp.step;
    weft_put_bytes(&e->code, weft_lir_element(constant->type) == WEFT_LIR_F32 ? (void *)&single : &detail,
                   weft_wasm_is_wide(constant->type) ? sizeof(int64_t) : sizeof(int32_t));
}

static void push_scalar_constant(weft_wasm_emitter *e, const weft_lir_value *constant) {
    weft_wasm_op(e, WASM_I32_CONST + weft_wasm_column(constant->type));
    if (weft_lir_is_float(constant->type))
        put_constant_bits(e, constant, 0);
    else
        weft_put_signed(&e->code, weft_lir_element(constant->type) == WEFT_LIR_BOOL
                                      ? -constant->detail.integer
                                      : constant->detail.integer);
}

void weft_wasm_push(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index) {
    weft_wasm_value *known = &e->values[value->id];
    uint32_t lanes = weft_wasm_register_lanes(value->type);
    if (e->is_dry_run) {
        note_use(e, known);
    } else if (known->registers) {
        weft_wasm_op_with(e, WASM_LOCAL_GET, known->registers[index]);
    } else if (value->op == WEFT_LIR_DATA) {
        weft_wasm_push_i32(e, (int32_t)e->data_addresses[value->detail.data->index]);
    } else if (!weft_lir_is_vector(value->type)) {
        push_scalar_constant(e, value);
    } else {
        weft_wasm_op(e, WASM_V128_CONST);
        for (uint32_t lane = 0; lane < lanes; lane++)
            put_constant_bits(e, value, index * lanes + lane);
    }
}

void weft_wasm_push_lane(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    uint32_t lanes = weft_wasm_register_lanes(value->type);
    if (value->op == WEFT_LIR_CONST) {
        push_scalar_constant(e, value);
    } else if (value->op == WEFT_LIR_SPLAT || !weft_lir_is_vector(value->type)) {
        weft_wasm_push(e, value->op == WEFT_LIR_SPLAT ? value->operands[0] : value, 0);
    } else {
        weft_wasm_push(e, value, lane / lanes);
        weft_wasm_op_with(e, WASM_I32X4_EXTRACT_LANE + 2 * weft_wasm_column(value->type), lane % lanes);
        if (weft_lir_element(value->type) == WEFT_LIR_BOOL) {
            weft_wasm_push_i32(e, 1);
            weft_wasm_op(e, WASM_I32_AND);
        }
    }
}
