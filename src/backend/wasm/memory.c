/* LIR's loads and stores. WebAssembly has no gathers, scatters or masks, so those go a lane at a time. */
#include "backend/wasm/emitter.h"

/* An access's own offset is added without wrapping, so the address that it is added to must not have wrapped
 * below 0. The engine's stack lies under all that a kernel touches, and is larger than this. */
enum { MAX_FOLDED_OFFSET = 4 << 20 };

/* The scalar loads and stores of i32, i64, f32 and f64 have consecutive numbers. */
enum {
    I32_LOAD = 0x28,
    I32_LOAD8_U = 0x2d,
    I32_LOAD16_U = 0x2f,
    I32_STORE = 0x36,
    I32_STORE8 = 0x3a,
    I32_STORE16 = 0x3b
};

static uint32_t log2_bytes(weft_lir_type type) {
    return (uint32_t)__builtin_ctz(weft_lir_bytes(weft_lir_element(type)));
}

/* Pushes an address, but for a constant that the access can add itself, which it returns. */
static uint32_t push_address(weft_wasm_emitter *e, const weft_lir_value *address) {
    bool is_offset = address->op == WEFT_LIR_OFFSET && address->operands[1]->op == WEFT_LIR_CONST;
    int64_t bytes = is_offset ? address->operands[1]->detail.integer * address->detail.scale : 0;
    bool is_folded = bytes > 0 && bytes <= MAX_FOLDED_OFFSET;
    weft_wasm_push(e, is_folded ? address->operands[0] : address, 0);
    return is_folded ? (uint32_t)bytes : 0;
}

/* The alignment is only a hint, which no engine gains by. */
static void write_access(weft_wasm_emitter *e, unsigned opcode, uint32_t offset) {
    weft_wasm_op_with(e, opcode, 0);
    weft_put_unsigned(&e->code, offset);
}

static void access_lane(weft_wasm_emitter *e, unsigned opcode, uint32_t offset, uint32_t lane) {
    write_access(e, opcode, offset);
    weft_put_byte(&e->code, lane);
}

/* Puts four of the addresses of a GATHER or a SCATTER in the temporary, from lane `first` on. */
static void find_addresses(weft_wasm_emitter *e, const weft_lir_value *access, uint32_t first) {
    weft_wasm_push(e, access->operands[1], first / 4);
    weft_wasm_push_i32(e, __builtin_ctz(access->detail.scale));
    weft_wasm_op(e, WASM_I32X4_SHL);
    weft_wasm_push(e, access->operands[0], 0);
    weft_wasm_op(e, WASM_I32X4_SPLAT);
    weft_wasm_op(e, WASM_I32X4_ADD);
    weft_wasm_op_with(e, WASM_LOCAL_SET, e->temporary);
}

static void push_found_address(weft_wasm_emitter *e, uint32_t lane) {
    weft_wasm_op_with(e, WASM_LOCAL_GET, e->temporary);
    weft_wasm_op_with(e, WASM_I32X4_EXTRACT_LANE, lane % 4);
}

static void load_into_lane(weft_wasm_emitter *e, weft_lir_type type, uint32_t offset, uint32_t lane) {
    uint32_t size = log2_bytes(type);
    access_lane(e, WASM_V128_LOAD8_LANE + size, offset, size < 2 ? lane << (2 - size) : lane);
}

/* A load into a lane takes its address from under the vector, so all the addresses are pushed first. */
static void gather(weft_wasm_emitter *e, const weft_lir_value *load, uint32_t index) {
    uint32_t lanes = weft_wasm_register_lanes(load->type), size = log2_bytes(load->type);
    find_addresses(e, load, index * lanes);
    for (uint32_t lane = lanes; lane-- > 0;)
        push_found_address(e, index * lanes + lane);
    write_access(e, size < 2 ? WASM_V128_LOAD8_SPLAT + size : WASM_V128_LOAD32_ZERO + size - 2, 0);
    for (uint32_t lane = 1; lane < lanes; lane++)
        load_into_lane(e, load->type, 0, lane);
}

/* Narrow lanes are extended with zeros, which vector.c relies on. */
static void load_vector(weft_wasm_emitter *e, const weft_lir_value *load, uint32_t index) {
    uint32_t size = log2_bytes(load->type);
    uint32_t offset =
        push_address(e, load->operands[0]) + (index * weft_wasm_register_lanes(load->type) << size);
    write_access(e,
                 size == 0   ? WASM_V128_LOAD32_ZERO
                 : size == 1 ? WASM_V128_LOAD16X4_U
                             : WASM_V128_LOAD,
                 offset);
    if (size == 0) {
        weft_wasm_op(e, WASM_I16X8_EXTEND_LOW_I8X16_U);
        weft_wasm_op(e, WASM_I32X4_EXTEND_LOW_I16X8_U);
    }
}

void weft_wasm_load(weft_wasm_emitter *e, const weft_lir_value *load, uint32_t index) {
    if (weft_lir_mask_of(load))
        weft_wasm_unsupported(load);
    if (load->op == WEFT_LIR_GATHER)
        gather(e, load, index);
    else if (weft_lir_is_vector(load->type))
        load_vector(e, load, index);
    else
        write_access(e,
                     load->type == WEFT_LIR_I8    ? I32_LOAD8_U
                     : load->type == WEFT_LIR_I16 ? I32_LOAD16_U
                                                  : I32_LOAD + weft_wasm_column(load->type),
                     push_address(e, load->operands[0]));
}

void weft_wasm_load_splat(weft_wasm_emitter *e, const weft_lir_value *load) {
    write_access(e, WASM_V128_LOAD8_SPLAT + log2_bytes(load->type), push_address(e, load->operands[0]));
}

void weft_wasm_load_lane(weft_wasm_emitter *e, const weft_lir_value *load, const weft_lir_value *vector,
                         uint32_t lane) {
    uint32_t lanes = weft_wasm_register_lanes(vector->type), offset = push_address(e, load->operands[0]);
    weft_wasm_push(e, vector, lane / lanes);
    load_into_lane(e, load->type, offset, lane % lanes);
}

static void store_lane(weft_wasm_emitter *e, const weft_lir_value *store, const weft_lir_value *value,
                       uint32_t lane) {
    weft_lir_type element = weft_lir_element(value->type);
    const weft_lir_value *mask = weft_lir_mask_of(store);
    uint32_t offset = 0;
    if (store->op == WEFT_LIR_SCATTER && lane % 4 == 0)
        find_addresses(e, store, lane);
    if (mask) {
        weft_wasm_push_lane(e, mask, lane);
        weft_wasm_op_with(e, WASM_IF, WASM_NO_RESULT);
    }
    if (store->op == WEFT_LIR_SCATTER)
        push_found_address(e, lane);
    else
        offset = push_address(e, store->operands[0]) + lane * weft_lir_bytes(element);
    weft_wasm_push_lane(e, value, lane);
    write_access(e,
                 element == WEFT_LIR_I8    ? I32_STORE8
                 : element == WEFT_LIR_I16 ? I32_STORE16
                                           : I32_STORE + weft_wasm_column(element),
                 offset);
    if (mask)
        weft_wasm_op(e, WASM_END);
}

/* Stores up to 16 bytes of a vector, from byte `first` on. Fewer go in pieces, the largest first. */
static void store_bytes(weft_wasm_emitter *e, const weft_lir_value *store, uint32_t first) {
    const weft_lir_value *value = store->operands[1];
    uint32_t lane_bytes = weft_lir_bytes(weft_lir_element(value->type)),
             left = weft_lir_bytes(value->type) - first;
    weft_wasm_pack_lanes(e, value, first / lane_bytes, lane_bytes);
    weft_wasm_op_with(e, WASM_LOCAL_SET, e->temporary);
    for (uint32_t size = 5, done = 0; size-- > 0 && done < WEFT_WASM_VECTOR_BYTES;) {
        if (done + (1U << size) > left)
            continue;
        uint32_t offset = push_address(e, store->operands[0]) + first + done;
        weft_wasm_op_with(e, WASM_LOCAL_GET, e->temporary);
        if (1U << size == WEFT_WASM_VECTOR_BYTES)
            write_access(e, WASM_V128_STORE, offset);
        else
            access_lane(e, WASM_V128_STORE8_LANE + size, offset, done >> size);
        done += 1U << size;
    }
}

void weft_wasm_store(weft_wasm_emitter *e, const weft_lir_value *store) {
    const weft_lir_value *value = store->operands[store->op == WEFT_LIR_SCATTER ? 2 : 1];
    if (store->op == WEFT_LIR_SCATTER || weft_lir_mask_of(store) || !weft_lir_is_vector(value->type))
        for (uint32_t lane = 0; lane < weft_lir_lanes(value->type); lane++)
            store_lane(e, store, value, lane);
    else
        for (uint32_t first = 0; first < weft_lir_bytes(value->type); first += WEFT_WASM_VECTOR_BYTES)
            store_bytes(e, store, first);
}
