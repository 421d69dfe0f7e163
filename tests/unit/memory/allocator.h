/* A test allocator that stands between the library and its own, through the linker's --wrap. It counts
 * allocations, and refuses them on request. */
#ifndef WEFT_TESTS_MEMORY_ALLOCATOR_H
#define WEFT_TESTS_MEMORY_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* This says which requests to refuse. A request is an allocation or the start of a thread. */
typedef struct shortage {
    size_t first;       /* the number of the first request to refuse, from 1, or 0 for none */
    bool lasts;         /* whether all later requests are refused too */
    bool covers_arenas; /* whether an allocation from an arena's existing chunk counts as a request */
} shortage;

/* Counts requests from here. No other thread may be in the library. */
void begin_shortage(shortage next);

/* Returns whether anything was refused. */
bool end_shortage(void);

/* These return how many blocks and bytes have been allocated and not yet freed. */
size_t live_blocks(void);
size_t live_bytes(void);

/* Returns how many blocks have ever been requested as the storage of buffers or as scratch space. */
size_t bulk_requests(void);

#endif
