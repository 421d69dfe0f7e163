/* Allocates heap memory. All of the library's comes from here, so a test can make each allocation fail in
 * turn. */
#ifndef WEFT_BASE_MEMORY_H
#define WEFT_BASE_MEMORY_H

#include <stddef.h>

#define WEFT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Each of these returns NULL when memory is short. */
void *weft_allocate(size_t bytes);      /* The memory is zeroed. */
void *weft_allocate_bulk(size_t bytes); /* The memory is not zeroed, and is aligned for any vector. */
char *weft_duplicate(const char *text);
void weft_free(void *memory);

#endif
