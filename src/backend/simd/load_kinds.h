/* The kinds of code that a read from an array can become, which the vectoriser records for `explain()`. */
#ifndef WEFT_BACKEND_SIMD_LOAD_KINDS_H
#define WEFT_BACKEND_SIMD_LOAD_KINDS_H

#include <stdint.h>

/* A read has several kinds where a test picks one as the kernel runs. */
typedef uint8_t weft_load_kinds;
enum {
    WEFT_LOAD_BROADCAST = 1,
    WEFT_LOAD_CONTIGUOUS = 2,
    WEFT_LOAD_SHUFFLED = 4,
    WEFT_LOAD_GROUPED = 8,
    WEFT_LOAD_TRANSPOSED = 16,
    WEFT_LOAD_GATHERED = 32,
    WEFT_LOAD_PRECOMPUTED = 64,
    WEFT_LOAD_IN_PLACE = 128 /* any access to an array that the kernel writes */
};

#endif
