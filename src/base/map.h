/* A hash map from byte strings to pointers, which lives in a job's arena. A zeroed map is empty. */
#ifndef WEFT_BASE_MAP_H
#define WEFT_BASE_MAP_H

#include "base/job.h"

typedef struct weft_map {
    struct weft_map_entry *entries;
    uint32_t count, capacity;
} weft_map;

/* Returns the value stored under `key`, or NULL. */
void *weft_map_get(const weft_map *map, const void *key, size_t key_bytes);

/* Returns the address of the value of `key`, which is valid until the next key is added. A new key is copied,
 * and its value starts as NULL. */
void **weft_map_slot(weft_job *job, weft_map *map, const void *key, size_t key_bytes);

uint64_t weft_hash(const void *bytes, size_t count);

#endif
