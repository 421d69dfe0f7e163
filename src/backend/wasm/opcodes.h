/* The WebAssembly instructions that the emitter names, with their numbers from the specification. The rest
 * stand in the tables of scalar.c and vector.c. A code above 0xff has its prefix byte in its high half. */
#ifndef WEFT_BACKEND_WASM_OPCODES_H
#define WEFT_BACKEND_WASM_OPCODES_H

typedef enum weft_wasm_type { WASM_V128 = 0x7b, WASM_F64, WASM_F32, WASM_I64, WASM_I32 } weft_wasm_type;

enum {
    WASM_BLOCK = 0x02,
    WASM_LOOP = 0x03,
    WASM_IF = 0x04,
    WASM_ELSE = 0x05,
    WASM_END = 0x0b,
    WASM_BR = 0x0c,
    WASM_BR_IF = 0x0d,
    WASM_RETURN = 0x0f,
    WASM_CALL = 0x10,
    WASM_SELECT = 0x1b,
    WASM_LOCAL_GET = 0x20,
    WASM_LOCAL_SET = 0x21,
    WASM_GLOBAL_SET = 0x24,
    WASM_NO_RESULT = 0x40,
    WASM_I32_CONST = 0x41,
    WASM_I64_CONST = 0x42,
    WASM_F32_CONST = 0x43,
    WASM_F64_CONST = 0x44,
    WASM_I32_EQZ = 0x45,
    WASM_I32_EQ = 0x46,
    WASM_I32_NE = 0x47,
    WASM_I32_ADD = 0x6a,
    WASM_I32_MUL = 0x6c,
    WASM_I32_AND = 0x71,
    WASM_I32_WRAP_I64 = 0xa7,
    WASM_F32_DEMOTE_F64 = 0xb6,
    WASM_F64_PROMOTE_F32 = 0xbb,
    WASM_I32_EXTEND8_S = 0xc0,
    WASM_I32_EXTEND16_S = 0xc1,
    WASM_MEMORY_FILL = 0xfc0b,

    WASM_V128_LOAD = 0xfd00,
    WASM_V128_LOAD16X4_U = 0xfd04,
    WASM_V128_LOAD8_SPLAT = 0xfd07, /* Those of 16, 32 and 64 bits follow. */
    WASM_V128_STORE = 0xfd0b,
    WASM_V128_CONST = 0xfd0c,
    WASM_I8X16_SHUFFLE = 0xfd0d,
    WASM_I32X4_SPLAT = 0xfd11,        /* Those of i64x2, f32x4 and f64x2 follow. */
    WASM_I32X4_EXTRACT_LANE = 0xfd1b, /* Those of the same three follow, each two further on. */
    WASM_I32X4_REPLACE_LANE = 0xfd1c, /* Likewise. */
    WASM_V128_NOT = 0xfd4d,
    WASM_V128_AND = 0xfd4e,
    WASM_V128_ANDNOT = 0xfd4f,
    WASM_V128_OR = 0xfd50,
    WASM_V128_XOR = 0xfd51,
    WASM_V128_BITSELECT = 0xfd52,
    WASM_V128_LOAD8_LANE = 0xfd54,  /* Those of 16, 32 and 64 bits follow. */
    WASM_V128_STORE8_LANE = 0xfd58, /* Likewise. */
    WASM_V128_LOAD32_ZERO = 0xfd5c,
    WASM_V128_LOAD64_ZERO = 0xfd5d,
    WASM_F32X4_DEMOTE_F64X2_ZERO = 0xfd5e,
    WASM_F64X2_PROMOTE_LOW_F32X4 = 0xfd5f,
    WASM_I16X8_EXTEND_LOW_I8X16_U = 0xfd89,
    WASM_I32X4_BITMASK = 0xfda4,
    WASM_I32X4_EXTEND_LOW_I16X8_U = 0xfda9,
    WASM_I32X4_SHL = 0xfdab,
    WASM_I32X4_SHR_S = 0xfdac,
    WASM_I32X4_SHR_U = 0xfdad,
    WASM_I32X4_ADD = 0xfdae,
    WASM_I32X4_SUB = 0xfdb1,
    WASM_I64X2_EXTEND_LOW_I32X4_S = 0xfdc7, /* That of the high half follows. */
    WASM_I64X2_EXTEND_LOW_I32X4_U = 0xfdc9, /* Likewise. */
    WASM_I64X2_EXTMUL_LOW_I32X4_S = 0xfddc, /* Likewise. */
    WASM_F32X4_PMIN = 0xfdea,               /* PMAX follows. */
    WASM_F64X2_PMIN = 0xfdf6,               /* Likewise. */
    WASM_I32X4_TRUNC_SAT_F32X4_S = 0xfdf8,
    WASM_F32X4_CONVERT_I32X4_S = 0xfdfa,    /* The unsigned one follows. */
    WASM_F64X2_CONVERT_LOW_I32X4_S = 0xfdfe /* The unsigned one follows. */
};

#endif
