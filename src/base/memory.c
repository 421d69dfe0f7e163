/* Implements the library's heap allocation with the C library's allocator. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE_BYTES = 64 };

void *weft_allocate(size_t bytes) {
    return calloc(1, bytes ? bytes : 1);
}

void *weft_allocate_bulk(size_t bytes) {
    return aligned_alloc(CACHE_LINE_BYTES, (bytes / CACHE_LINE_BYTES + 1) * CACHE_LINE_BYTES);
}

char *weft_duplicate(const char *text) {
    return strdup(text);
}

void weft_free(void *memory) {
    free(memory);
}
