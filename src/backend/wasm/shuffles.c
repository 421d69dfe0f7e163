/* Moves lanes between registers. A chain of LIR shuffles that only joins or splits vectors costs nothing,
 * because each lane is traced back to the register that it first came from. */
#include <string.h>

#include "backend/wasm/emitter.h"

enum { WORD_BYTES = 4 };

/* Where a lane is to be found. */
typedef struct source {
    const weft_lir_value *value;
    uint32_t index, first_byte; /* The register, and the place in it. */
} source;

static void shuffle_bytes(weft_wasm_emitter *e, const uint8_t *bytes) {
    weft_wasm_op(e, WASM_I8X16_SHUFFLE);
    weft_put_bytes(&e->code, bytes, WEFT_WASM_VECTOR_BYTES);
}

void weft_wasm_shuffle_words(weft_wasm_emitter *e, const uint8_t *words) {
    uint8_t bytes[WEFT_WASM_VECTOR_BYTES];
    for (uint32_t i = 0; i < WEFT_WASM_VECTOR_BYTES; i++)
        bytes[i] = (uint8_t)(words[i / WORD_BYTES] * WORD_BYTES + i % WORD_BYTES);
    shuffle_bytes(e, bytes);
}

/* A shuffle of two different vectors into four lanes is a step that several others may share, as in a
 * transpose. */
static bool is_worth_keeping(const weft_wasm_emitter *e, const weft_lir_value *shuffle) {
    return shuffle != e->current && weft_lir_lanes(shuffle->type) == 4 &&
           shuffle->operands[0] != shuffle->operands[1];
}

static source trace(const weft_wasm_emitter *e, const weft_lir_value *value, uint32_t lane) {
    while (value->op == WEFT_LIR_SHUFFLE && !is_worth_keeping(e, value)) {
        uint32_t width = weft_lir_lanes(value->operands[0]->type), from = value->detail.lanes[lane];
        value = value->operands[from / width];
        lane = from % width;
    }
    uint32_t lanes = weft_wasm_register_lanes(value->type);
    return (source){value, lane / lanes, lane % lanes * (WEFT_WASM_VECTOR_BYTES / lanes)};
}

static bool is_same_register(source a, source b) {
    return a.value == b.value && a.index == b.index;
}

/* Returns whether each word of the result has narrow lanes from that same word of its sources, as when pixels
 * are put together from their channels. */
static bool stays_within_words(const source *sources, uint32_t count, uint32_t lane_bytes) {
    uint32_t per_word = WORD_BYTES / lane_bytes;
    bool stays = per_word > 1 && count * lane_bytes == WEFT_WASM_VECTOR_BYTES;
    for (uint32_t i = 0; stays && i < count; i++)
        stays = sources[i].first_byte == i / per_word * WORD_BYTES &&
                is_same_register(sources[i], sources[i % per_word]);
    return stays;
}

/* Shifts are several times quicker than the shuffles of bytes that they stand for. */
static void pack_by_shifts(weft_wasm_emitter *e, const source *sources, uint32_t lane_bytes) {
    int32_t bits = 8 * (int32_t)lane_bytes;
    for (int32_t i = 0, below = 0; below < 32; i++, below += bits) {
        weft_wasm_push(e, sources[i].value, sources[i].index);
        weft_wasm_push_i32(e, 32 - bits);
        weft_wasm_op(e, WASM_I32X4_SHL);
        if (below + bits < 32) {
            weft_wasm_push_i32(e, 32 - bits - below);
            weft_wasm_op(e, WASM_I32X4_SHR_U);
        }
        if (i > 0)
            weft_wasm_op(e, WASM_V128_OR);
    }
}

/* The first shuffle takes the lanes of two registers, and each later one adds those of another. */
static void pack_by_shuffles(weft_wasm_emitter *e, const source *sources, uint32_t count,
                             uint32_t lane_bytes) {
    uint8_t in_place[WEFT_WASM_VECTOR_BYTES], bytes[WEFT_WASM_VECTOR_BYTES];
    bool is_taken[WEFT_WASM_VECTOR_BYTES] = {0};
    for (uint32_t i = 0; i < WEFT_WASM_VECTOR_BYTES; i++)
        in_place[i] = bytes[i] = (uint8_t)i;
    for (uint32_t next = 0; next < count; next++) {
        if (is_taken[next])
            continue;
        weft_wasm_push(e, sources[next].value, sources[next].index);
        for (uint32_t i = next * lane_bytes; i < count * lane_bytes; i++) {
            source from = sources[i / lane_bytes];
            if (is_same_register(from, sources[next])) {
                is_taken[i / lane_bytes] = true;
                bytes[i] = (uint8_t)((next ? WEFT_WASM_VECTOR_BYTES : 0) + from.first_byte + i % lane_bytes);
            }
        }
        if (next > 0) {
            shuffle_bytes(e, bytes);
            memcpy(bytes, in_place, sizeof bytes);
        }
    }
    if (memcmp(bytes, in_place, sizeof bytes) != 0) {
        weft_wasm_push(e, sources[0].value, sources[0].index);
        shuffle_bytes(e, bytes);
    }
}

void weft_wasm_pack_lanes(weft_wasm_emitter *e, const weft_lir_value *value, uint32_t first,
                          uint32_t lane_bytes) {
    source sources[WEFT_WASM_VECTOR_BYTES] = {0};
    uint32_t count = 0;
    for (; count < WEFT_WASM_VECTOR_BYTES / lane_bytes && first + count < weft_lir_lanes(value->type);
         count++)
        sources[count] = trace(e, value, first + count);
    if (stays_within_words(sources, count, lane_bytes))
        pack_by_shifts(e, sources, lane_bytes);
    else
        pack_by_shuffles(e, sources, count, lane_bytes);
}
