/* A hash map from byte strings to pointers, in a job's arena. All zeros is an empty one. */
#ifndef WEFT_BASE_MAP_H
#define WEFT_BASE_MAP_H

#include "base/job.h"

typedef struct weft_map {
    struct weft_map_entry *entries;
    uint32_t count, capacity;
} weft_map;

/* The value stored under `key`, or NULL. */
void *weft_map_get(const weft_map *map, const void *key, size_t key_bytes);

/* Where the value of `key` is kept, until the next key is added. A new key is copied, and holds NULL. */
void **weft_map_slot(weft_job *job, weft_map *map, const void *key, size_t key_bytes);

uint64_t weft_hash(const void *bytes, size_t count);

#endif
