/* Writes the pieces of WebAssembly's binary format into a growing array of bytes. */
#ifndef WEFT_BACKEND_WASM_BINARY_H
#define WEFT_BACKEND_WASM_BINARY_H

#include "base/job.h"

typedef struct weft_binary {
    weft_job *job;
    WEFT_VECTOR(uint8_t) bytes;
} weft_binary;

void weft_put_byte(weft_binary *out, unsigned byte);
void weft_put_bytes(weft_binary *out, const void *bytes, size_t count);

/* These write a number in LEB128. */
void weft_put_unsigned(weft_binary *out, uint32_t number);
void weft_put_signed(weft_binary *out, int64_t number);

/* Writes an instruction's code from opcodes.h. */
void weft_put_opcode(weft_binary *out, unsigned opcode);

/* Writes the length of the bytes, and then the bytes. */
void weft_put_sized(weft_binary *out, const void *bytes, size_t count);

#endif
