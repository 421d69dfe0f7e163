/* Reads two arrays on all cores with vector loads, and combines their words so that no load is dropped. */
#include "read.h"

enum { LINE_WORDS = 16 };

uint32_t bench_read(const void *a, const void *b, size_t bytes, int streams) {
    const uint32_t *left = a, *right = b;
    size_t stream_words = bytes / sizeof *left / streams;
    uint32_t all = 0;
#pragma omp parallel reduction(^ : all)
    {
        uint32_t line[LINE_WORDS] = {0};
#pragma omp for nowait
        for (size_t first = 0; first < stream_words; first += LINE_WORDS)
            for (int stream = 0; stream < streams; stream++) {
                size_t at = stream * stream_words + first;
#pragma omp simd
                for (int i = 0; i < LINE_WORDS; i++)
                    line[i] ^= left[at + i] ^ right[at + i];
            }
        for (int i = 0; i < LINE_WORDS; i++)
            all ^= line[i];
    }
    return all;
}
