/* Rounds sizes up to the classes that memory pools keep. Each doubling has four classes, so a block is at
 * most a quarter larger than the request. */
#ifndef WEFT_BASE_SIZE_CLASS_H
#define WEFT_BASE_SIZE_CLASS_H

#include <stddef.h>

enum {
    WEFT_SIZE_STEP_BITS = 2,
    WEFT_SIZE_CLASS_COUNT = 64 << WEFT_SIZE_STEP_BITS,
    WEFT_LEAST_CLASS_BYTES = 64
};

typedef struct weft_size_class {
    size_t index, bytes;
} weft_size_class;

static inline weft_size_class weft_class_of_size(size_t bytes) {
    size_t last = (bytes > WEFT_LEAST_CLASS_BYTES ? bytes : WEFT_LEAST_CLASS_BYTES) - 1;
    size_t shift = (size_t)(63 - __builtin_clzll(last) - WEFT_SIZE_STEP_BITS);
    return (weft_size_class){(shift << WEFT_SIZE_STEP_BITS) + (last >> shift), ((last >> shift) + 1)
                                                                                   << shift};
}

#endif
