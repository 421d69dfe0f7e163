/* One thread's work on a chunk of a scan or a compaction. It reads the chunk into its own cache as if that
 * stood alone, and writes it out a round later, once it is known what comes before. */
#ifndef WEFT_BACKEND_CPU_SCAN_CHUNK_H
#define WEFT_BACKEND_CPU_SCAN_CHUNK_H

#include "ir/interface.h"
#include "os/host.h"

/* A scan's chunk has several segments, which are summed side by side, each from left to right. These sizes
 * decide the bits of the sums. */
enum {
    WEFT_SEGMENTS = 4,
    WEFT_SEGMENT_LENGTH = 2048,
    WEFT_CHUNK_LENGTH = WEFT_SEGMENTS * WEFT_SEGMENT_LENGTH
};

typedef struct weft_scan_arrays {
    const weft_array *values, *keep, *result;
} weft_scan_arrays;

typedef struct weft_scan_chunk {
    _Alignas(WEFT_CACHE_LINE_BYTES) double held[WEFT_CHUNK_LENGTH];

    /* Reading sets these: each segment's own sum, and how many results are held. */
    double totals[WEFT_SEGMENTS];
    size_t held_count;

    /* These are for writing: the sum of all before each segment, where the results go, and how many do. */
    double bases[WEFT_SEGMENTS];
    size_t place, count;
} weft_scan_chunk;

/* Returns how many of `length` items lie in the `most` from `first` on. */
static inline size_t weft_part_of(size_t length, size_t first, size_t most) {
    return first >= length ? 0 : length - first < most ? length - first : most;
}

/* The processor's own prefetcher stalls while a piece is being worked on. WebAssembly cannot help it. */
static inline void weft_prefetch(const weft_array *array, size_t first, size_t count) {
#ifdef __wasm__
    (void)array, (void)first, (void)count;
#else
    size_t bytes = weft_element_bytes(array->element),
           end = first + weft_part_of(array->size[0], first, count);
    for (size_t at = first * bytes; at < end * bytes; at += WEFT_CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)array->data + at);
#endif
}

/* Each of these writes out what the chunk holds, and reads `length` values from `first` on in its place. */
void weft_sum_chunk(const weft_scan_arrays *arrays, weft_scan_chunk *chunk, size_t first, size_t length);
void weft_compact_chunk(const weft_scan_arrays *arrays, weft_scan_chunk *chunk, size_t first, size_t length);

#endif
