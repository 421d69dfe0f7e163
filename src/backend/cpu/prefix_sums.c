/* Sums a chunk of a scan in float64, with a segment in each SIMD lane. It goes a line at a time, so that
 * reads and writes of memory overlap. */
#include <string.h>

#include "backend/cpu/scan_chunk.h"
#include "ir/numbers.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

/* These count elements. A line is the float32s in a cache line, and memory is prefetched AHEAD of it. */
enum { SEGMENT = WEFT_SEGMENT_LENGTH, LINE = 16, PIECE = 128, AHEAD = 128 };

typedef float four_floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef double two_doubles __attribute__((vector_size(16), aligned(8), may_alias));
typedef double four_doubles __attribute__((vector_size(32)));

/* Clang would convert some of WebAssembly's lanes one at a time, and choose shuffles that are slow in V8. */
#ifdef __wasm_simd128__
static inline two_doubles load_two(const float *from) {
    return (two_doubles)wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(from));
}

static inline four_floats round_and_interleave(two_doubles a, two_doubles b) {
    return (four_floats)wasm_i32x4_shuffle(wasm_f32x4_demote_f64x2_zero((v128_t)a),
                                           wasm_f32x4_demote_f64x2_zero((v128_t)b), 0, 4, 1, 5);
}
#else
static inline two_doubles load_two(const float *from) {
    return (two_doubles){from[0], from[1]};
}

static inline four_floats round_and_interleave(two_doubles a, two_doubles b) {
    four_floats rounded = __builtin_convertvector((four_doubles){a[0], a[1], b[0], b[1]}, four_floats);
    return (four_floats){rounded[0], rounded[2], rounded[1], rounded[3]};
}
#endif

/* A piece of each segment, as float32s or float64s. */
typedef struct pieces {
    char *data; /* It is NULL if there is nothing to read or write. */
    size_t stride_bytes, ahead_bytes;
    bool is_wide;
} pieces;

static inline char *line_of(pieces p, size_t segment, size_t line) {
    char *start = p.data + segment * p.stride_bytes + line * (p.is_wide ? sizeof(double) : sizeof(float));
    __builtin_prefetch(start + p.ahead_bytes);
    if (p.is_wide)
        __builtin_prefetch(start + p.ahead_bytes + WEFT_CACHE_LINE_BYTES);
    return start;
}

static inline two_doubles add_two(two_doubles sums, two_doubles a, two_doubles b, two_doubles *held) {
    held[0] = sums += (two_doubles){a[0], b[0]};
    return held[1] = sums + (two_doubles){a[1], b[1]};
}

/* These two take a line from a segment and from the next. */
static inline two_doubles read_lines(pieces from, size_t segment, size_t line, two_doubles *held,
                                     two_doubles sums) {
    void *a = line_of(from, segment, line), *b = line_of(from, segment + 1, line);
    if (from.is_wide) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LINE / 2; i++)
            sums = add_two(sums, ((two_doubles *)a)[i], ((two_doubles *)b)[i], held + 2 * i);
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < LINE; i += 2)
            sums = add_two(sums, load_two((float *)a + i), load_two((float *)b + i), held + i);
    }
    return sums;
}

static inline void write_lines(pieces to, size_t segment, size_t line, const two_doubles *held,
                               two_doubles bases) {
    void *a = line_of(to, segment, line), *b = line_of(to, segment + 1, line);
    if (to.is_wide) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LINE / 2; i++, held += 2) {
            two_doubles x = bases + held[0], y = bases + held[1];
            ((two_doubles *)a)[i] = (two_doubles){x[0], y[0]};
            ((two_doubles *)b)[i] = (two_doubles){x[1], y[1]};
        }
    } else {
#pragma GCC unroll 4
        for (size_t i = 0; i < LINE / 4; i++, held += 4) {
            four_floats x = round_and_interleave(bases + held[0], bases + held[1]);
            four_floats y = round_and_interleave(bases + held[2], bases + held[3]);
            ((four_floats *)a)[i] = (four_floats){x[0], x[1], y[0], y[1]};
            ((four_floats *)b)[i] = (four_floats){x[2], x[3], y[2], y[3]};
        }
    }
}

static void sum_pieces(weft_scan_chunk *chunk, size_t at, pieces to, pieces from) {
    two_doubles *held = (two_doubles *)(chunk->held + at * WEFT_SEGMENTS);
    two_doubles *sums = (two_doubles *)chunk->totals, *bases = (two_doubles *)chunk->bases;
    for (size_t line = 0; line < PIECE; line += LINE) {
#pragma GCC unroll 4
        for (size_t pair = 0; pair < WEFT_SEGMENTS / 2; pair++, held += LINE) {
            if (to.data)
                write_lines(to, 2 * pair, line, held, bases[pair]);
            if (from.data)
                sums[pair] = read_lines(from, 2 * pair, line, held, sums[pair]);
        }
    }
}

/* Returns the pieces at `at` of the chunk that has `length` elements from `first` on. Those of a whole chunk
 * of floats lie in the array. Any others pass through `staged`. */
static pieces find_pieces(const weft_array *array, size_t first, size_t length, size_t at, double *staged) {
    bool is_wide = array->element == WEFT_FLOAT64;
    if (length < WEFT_CHUNK_LENGTH || (!is_wide && array->element != WEFT_FLOAT32)) {
        for (size_t start = at + AHEAD; start < length; start += SEGMENT)
            weft_prefetch(array, first + start, PIECE);
        return (pieces){at < length ? (char *)staged : NULL, PIECE * sizeof *staged, 0, true};
    }
    size_t bytes = is_wide ? sizeof(double) : sizeof(float);
    return (pieces){(char *)array->data + (first + at) * bytes, SEGMENT * bytes,
                    at + AHEAD < SEGMENT ? AHEAD * bytes : 0, is_wide};
}

/* The pieces are padded with zeros. */
static void stage_values(const weft_array *values, size_t first, size_t length, size_t at, double *staged) {
    if (length < WEFT_CHUNK_LENGTH)
        memset(staged, 0, sizeof(double[WEFT_SEGMENTS][PIECE]));
    for (; at < length; at += SEGMENT, staged += PIECE)
        weft_load_numbers(values, first + at, weft_part_of(length, at, PIECE), staged);
}

static void store_staged(const weft_array *result, const weft_scan_chunk *chunk, size_t at,
                         const double *staged) {
    for (; at < chunk->count; at += SEGMENT, staged += PIECE)
        weft_store_numbers(result, chunk->place + at, weft_part_of(chunk->count, at, PIECE), staged);
}

void weft_sum_chunk(const weft_scan_arrays *arrays, weft_scan_chunk *chunk, size_t first, size_t length) {
    double staged_in[WEFT_SEGMENTS * PIECE], staged_out[WEFT_SEGMENTS * PIECE];
    memset(chunk->totals, 0, sizeof chunk->totals);
    for (size_t at = 0; at < SEGMENT && (at < length || at < chunk->count); at += PIECE) {
        pieces to = find_pieces(arrays->result, chunk->place, chunk->count, at, staged_out);
        pieces from = find_pieces(arrays->values, first, length, at, staged_in);
        if (from.data == (char *)staged_in)
            stage_values(arrays->values, first, length, at, staged_in);
        sum_pieces(chunk, at, to, from);
        if (to.data == (char *)staged_out)
            store_staged(arrays->result, chunk, at, staged_out);
    }
    chunk->held_count = length;
}
