/* All of the library's heap memory comes from here, so a test can make each allocation fail in turn. */
#ifndef WEFT_BASE_MEMORY_H
#define WEFT_BASE_MEMORY_H

#include <stddef.h>

#define WEFT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Each returns NULL when memory is short. */
void *weft_allocate(size_t bytes);      /* zeroed */
void *weft_allocate_bulk(size_t bytes); /* not zeroed; aligned for any vector */
char *weft_duplicate(const char *text);
void weft_free(void *memory);

#endif
