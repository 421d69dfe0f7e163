/* Appends bytes and LEB128 numbers to a WebAssembly binary. */
#include "backend/wasm/binary.h"

enum { LOW_BITS = 0x7f, HAS_MORE = 0x80, SIGN = 0x40 };

void weft_put_byte(weft_binary *out, unsigned byte) {
    WEFT_PUSH(out->job, out->bytes, (uint8_t)byte);
}

void weft_put_bytes(weft_binary *out, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        weft_put_byte(out, ((const uint8_t *)bytes)[i]);
}

void weft_put_unsigned(weft_binary *out, uint32_t number) {
    for (; number > LOW_BITS; number >>= 7)
        weft_put_byte(out, number | HAS_MORE);
    weft_put_byte(out, number);
}

void weft_put_signed(weft_binary *out, int64_t number) {
    for (; number < -SIGN || number >= SIGN; number >>= 7)
        weft_put_byte(out, (unsigned)number | HAS_MORE);
    weft_put_byte(out, (unsigned)number & LOW_BITS);
}

void weft_put_opcode(weft_binary *out, unsigned opcode) {
    weft_put_byte(out, opcode > UINT8_MAX ? opcode >> 8 : opcode);
    if (opcode > UINT8_MAX)
        weft_put_unsigned(out, opcode & UINT8_MAX);
}

void weft_put_sized(weft_binary *out, const void *bytes, size_t count) {
    weft_put_unsigned(out, (uint32_t)count);
    weft_put_bytes(out, bytes, count);
}
