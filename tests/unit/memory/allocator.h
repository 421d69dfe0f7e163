/* Stands between the library and its allocator, through the linker's --wrap, to count and to refuse. */
#ifndef WEFT_TESTS_MEMORY_ALLOCATOR_H
#define WEFT_TESTS_MEMORY_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

/* A request is an allocation or the start of a thread. */
typedef struct shortage {
    size_t first;       /* the request that is refused, from 1; 0 for none */
    bool lasts;         /* so are all later ones */
    bool covers_arenas; /* what an arena could serve from a chunk that it has is a request too */
} shortage;

/* Counts requests from here. No other thread may be in the library. */
void begin_shortage(shortage next);

/* Returns whether anything was refused. */
bool end_shortage(void);

/* Allocated and not yet freed. */
size_t live_blocks(void);
size_t live_bytes(void);

/* How many blocks have ever been asked for as the storage of buffers or as scratch space. */
size_t bulk_requests(void);

#endif
