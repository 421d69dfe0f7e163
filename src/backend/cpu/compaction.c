/* Compacts a chunk, and holds the kept elements as they are. It goes a piece at a time, so that reads and
 * writes of memory overlap. */
#include <math.h>
#include <string.h>

#include "backend/cpu/scan_chunk.h"
#include "ir/numbers.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

/* These count elements. Memory is prefetched AHEAD of a piece. */
enum { PIECE = 256, AHEAD = 512 };

#define READ_FLAGS(type, is_set)                           \
    for (size_t i = 0; i < count; i++) {                   \
        type flag = ((const type *)keep->data + first)[i]; \
        flags[i] = (is_set);                               \
    }                                                      \
    return

/* Gives 1 for each flag that is neither 0 nor NaN, and otherwise 0. The C compiler vectorises these loops. */
static void read_flags(const weft_array *keep, size_t first, size_t count, uint8_t *restrict flags) {
    switch (keep->element) {
    case WEFT_FLOAT32: READ_FLAGS(float, fabsf(flag) > 0);
    case WEFT_FLOAT64: READ_FLAGS(double, fabs(flag) > 0);
    case WEFT_INT8:
    case WEFT_UINT8: READ_FLAGS(uint8_t, flag != 0);
    case WEFT_INT16:
    case WEFT_UINT16: READ_FLAGS(uint16_t, flag != 0);
    case WEFT_INT32:
    case WEFT_UINT32: READ_FLAGS(uint32_t, flag != 0);
    }
}

#ifdef __wasm_simd128__
/* Moves the kept ones among each four words together with one swizzle. `count` is a multiple of 4. */
static size_t keep_words(const char *from, const uint8_t *flags, size_t count, char *to) {
    enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };
    static const uint32_t orders[16][4] = {{0},    {A},       {B},       {A, B},      {C},    {A, C},
                                           {B, C}, {A, B, C}, {D},       {A, D},      {B, D}, {A, B, D},
                                           {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    size_t kept = 0;
    for (size_t i = 0; i < count; i += 4) {
        uint32_t four = 0;
        memcpy(&four, flags + i, sizeof four);
        /* The product gathers the four flags as bits. */
        v128_t order = wasm_v128_load(orders[four * 0x01020408 >> 24]);
        wasm_v128_store(to + 4 * kept, wasm_i8x16_swizzle(wasm_v128_load(from + 4 * i), order));
        kept += (size_t)__builtin_popcount(four);
    }
    return kept;
}
#endif

#define KEEP(bytes)                                              \
    _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) { \
        memcpy(to + kept * (bytes), from + i * (bytes), bytes);  \
        kept += flags[i];                                        \
    }                                                            \
    return kept

/* Every element is copied, and the next overwrites it unless it is kept. So no branch is mispredicted. */
static size_t keep_flagged(const char *from, size_t bytes, const uint8_t *flags, size_t count, char *to) {
#ifdef __wasm_simd128__
    if (bytes == 4 && count % 4 == 0)
        return keep_words(from, flags, count, to);
#endif
    size_t kept = 0;
    switch (bytes) {
    case 1: KEEP(1);
    case 2: KEEP(2);
    case 4: KEEP(4);
    default: KEEP(8);
    }
}

static void write_kept(const weft_scan_arrays *arrays, weft_scan_chunk *chunk, size_t at, size_t count) {
    const weft_array *result = arrays->result,
                     held = {.data = chunk->held, .element = arrays->values->element};
    size_t bytes = weft_element_bytes(held.element);
    weft_prefetch(result, chunk->place + at + AHEAD, count);
    if (result->element == held.element) {
        memcpy((char *)result->data + (chunk->place + at) * bytes, (char *)held.data + at * bytes,
               count * bytes);
        return;
    }
    double numbers[PIECE];
    weft_load_numbers(&held, at, count, numbers);
    weft_store_numbers(result, chunk->place + at, count, numbers);
}

void weft_compact_chunk(const weft_scan_arrays *arrays, weft_scan_chunk *chunk, size_t first, size_t length) {
    size_t bytes = weft_element_bytes(arrays->values->element), kept = 0;
    for (size_t at = 0; at < length || at < chunk->count; at += PIECE) {
        if (at < chunk->count)
            write_kept(arrays, chunk, at, weft_part_of(chunk->count, at, PIECE));
        if (at >= length)
            continue;
        uint8_t flags[PIECE];
        size_t count = weft_part_of(length, at, PIECE);
        weft_prefetch(arrays->keep, first + at + AHEAD, PIECE);
        weft_prefetch(arrays->values, first + at + AHEAD, PIECE);
        read_flags(arrays->keep, first + at, count, flags);
        kept += keep_flagged((const char *)arrays->values->data + (first + at) * bytes, bytes, flags, count,
                             (char *)chunk->held + kept * bytes);
    }
    chunk->held_count = kept;
}
