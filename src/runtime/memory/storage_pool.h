/* The memory of buffers. What is given back is kept, up to a bound, because fresh pages can cost more than
 * the kernel that fills them. Any thread may call these. */
#ifndef WEFT_RUNTIME_MEMORY_STORAGE_POOL_H
#define WEFT_RUNTIME_MEMORY_STORAGE_POOL_H

#include <stddef.h>

/* Not zeroed, and aligned for any vector. NULL when memory is short. */
void *weft_storage_take(size_t bytes);
void weft_storage_give(void *data, size_t bytes);

/* Frees all that is kept. */
void weft_storage_flush(void);

#endif
