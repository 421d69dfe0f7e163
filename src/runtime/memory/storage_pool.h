/* Allocates the memory of buffers. Freed blocks are kept for reuse, up to a bound, because fresh pages can
 * cost more than the kernel that fills them. Any thread may call these functions. */
#ifndef WEFT_RUNTIME_MEMORY_STORAGE_POOL_H
#define WEFT_RUNTIME_MEMORY_STORAGE_POOL_H

#include <stddef.h>

/* Returns a block that is aligned for any vector and is not zeroed, or NULL when memory is short. */
void *weft_storage_take(size_t bytes);
/* Returns a block to the pool. `bytes` must be the size with which it was taken. */
void weft_storage_give(void *data, size_t bytes);

/* Frees every block that the pool has kept. */
void weft_storage_flush(void);

#endif
