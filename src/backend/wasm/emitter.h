/* The state of the WebAssembly emitter while it writes one function, and what its files offer each other.
 *
 * A value lives in WebAssembly locals, which are called its registers here. A scalar has one. A vector has as
 * many v128s as it needs, each with two lanes of 64 bits or four of 32. Narrower lanes take 32 bits too: a
 * boolean is all ones or all zeros, and an i8 or an i16 has anything in its upper bits. A scalar boolean is 0
 * or 1.
 *
 * To "push" is to write code that leaves something on WebAssembly's operand stack. */
#ifndef WEFT_BACKEND_WASM_EMITTER_H
#define WEFT_BACKEND_WASM_EMITTER_H

#include "backend/wasm/binary.h"
#include "backend/wasm/opcodes.h"
#include "lir/lir.h"

enum { WEFT_WASM_VECTOR_BYTES = 16, WEFT_WASM_TYPE_COUNT = 5 };

/* The one imported function, which computes a LIBRARY op, comes before the module's own. */
enum { WEFT_WASM_LIBRARY_FUNCTION, WEFT_WASM_FIRST_FUNCTION };

/* What the emitter knows of a value. */
typedef struct weft_wasm_value {
    uint32_t *registers;
    uint32_t loop_depth;
    uint32_t label_depth; /* For a construct: how many constructs are open inside it. */
    const weft_lir_value
        *last_user; /* The instruction or loop after which it is dead, or NULL if it is unused. */
    struct weft_wasm_value *dying; /* The first value whose last user this is. */
    struct weft_wasm_value *next_dying;
    weft_lir_type type;
    bool is_used_in_deeper_loop;
} weft_wasm_value;

typedef struct weft_wasm_emitter {
    weft_job *job;
    const weft_lir_function *fn;
    const uint32_t *data_addresses; /* By the data's index. */
    weft_binary code;

    /* Each function is emitted twice. The first time only finds out which values are used, and until when. */
    bool is_dry_run;
    weft_wasm_value *values; /* By id. */
    uint32_t **variables;    /* Their registers, by index. */
    const weft_lir_value *current;
    WEFT_VECTOR(const weft_lir_value *) loops; /* Those that are open, from the outermost. */
    uint32_t label_depth;

    WEFT_VECTOR(uint8_t) local_types; /* The arguments come first. */
    WEFT_VECTOR(uint32_t) free_locals[WEFT_WASM_TYPE_COUNT];
    uint32_t temporary; /* A v128 for use within one instruction. */
} weft_wasm_emitter;

/* ---- Shapes ---- */

static inline bool weft_wasm_is_wide(weft_lir_type type) {
    return weft_lir_element(type) == WEFT_LIR_I64 || weft_lir_element(type) == WEFT_LIR_F64;
}

static inline bool weft_wasm_is_narrow(weft_lir_type type) {
    return weft_lir_element(type) == WEFT_LIR_I8 || weft_lir_element(type) == WEFT_LIR_I16;
}

static inline uint32_t weft_wasm_register_lanes(weft_lir_type type) {
    return weft_wasm_is_wide(type) ? 2 : 4;
}

/* Returns 0 for i32 and all that is held as one, 1 for i64, 2 for f32 and 3 for f64. WebAssembly numbers many
 * of its instructions in that order. */
static inline uint32_t weft_wasm_column(weft_lir_type type) {
    return 2 * weft_lir_is_float(type) + weft_wasm_is_wide(type);
}

static inline weft_wasm_type weft_wasm_type_of(weft_lir_type type) {
    return weft_lir_is_vector(type) ? WASM_V128 : (weft_wasm_type)(WASM_I32 - weft_wasm_column(type));
}

static inline uint32_t weft_wasm_register_count(weft_lir_type type) {
    return type == WEFT_LIR_VOID ? 0 : (weft_lir_lanes(type) - 1) / weft_wasm_register_lanes(type) + 1;
}

/* ---- registers.c ---- */

/* These write an instruction, and one that has an unsigned immediate. */
void weft_wasm_op(weft_wasm_emitter *e, unsigned opcode);
void weft_wasm_op_with(weft_wasm_emitter *e, unsigned opcode, uint32_t immediate);

void weft_wasm_push_i32(weft_wasm_emitter *e, int32_t number);

/* Pushes one of a value's registers. */
void weft_wasm_push(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index);

/* Pushes one lane of a value as a scalar. A scalar counts as being in every lane. */
void weft_wasm_push_lane(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane);

uint32_t *weft_wasm_take_registers(weft_wasm_emitter *e, weft_lir_type type);

/* Frees the registers of the values whose last user this is. */
void weft_wasm_free_registers_after(weft_wasm_emitter *e, const weft_lir_value *user);

/* Fails the job because of an instruction that no code generator should have given to this target. */
_Noreturn void weft_wasm_unsupported(const weft_lir_value *value);

/* ---- scalar.c ---- */

/* Pushes the result of an arithmetic instruction in one lane. */
void weft_wasm_compute_lane(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane);

/* ---- shuffles.c ---- */

/* Shuffles the two v128s on the stack, by a list of four 32-bit lanes. */
void weft_wasm_shuffle_words(weft_wasm_emitter *e, const uint8_t *words);

/* Pushes a v128 with as many lanes of a vector as fit, from lane `first` on, at `lane_bytes` each. */
void weft_wasm_pack_lanes(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t first,
                          uint32_t lane_bytes);

/* ---- vector.c ---- */

/* Pushes one register of the result of an arithmetic instruction on vectors. */
void weft_wasm_compute_register(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t index);

/* ---- memory.c ---- */

/* Pushes one register of a LOAD or a GATHER. */
void weft_wasm_load(weft_wasm_emitter *e, const weft_lir_value *load, uint32_t index);

/* Pushes a scalar LOAD again, in every lane of a v128. */
void weft_wasm_load_splat(weft_wasm_emitter *e, const weft_lir_value *load);

/* Pushes the register of a vector that has this lane, with a scalar LOAD done again into the lane. */
void weft_wasm_load_lane(weft_wasm_emitter *e, const weft_lir_value *load, const weft_lir_value *vector,
                         uint32_t lane);

/* Writes a STORE or a SCATTER. */
void weft_wasm_store(weft_wasm_emitter *e, const weft_lir_value *store);

/* ---- function.c ---- */

/* Appends a function's entry in the code section. */
void weft_wasm_write_function(weft_binary *out, const weft_lir_function *fn, const uint32_t *data_addresses);

#endif
