/* Implements the hash map by open addressing with linear probing, over xxHash. */
#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct weft_map_entry {
    const char *key; /* the key, or NULL in an unused entry */
    uint32_t key_bytes, hash;
    void *value;
} entry;

uint64_t weft_hash(const void *bytes, size_t count) {
    return XXH3_64bits(bytes, count);
}

/* Returns the entry that holds `key`, or the unused one where it belongs. */
static entry *probe(const weft_map *map, const void *key, size_t key_bytes, uint32_t hash) {
    for (uint32_t at = hash;; at++) {
        entry *found = &map->entries[at & (map->capacity - 1)];
        if (!found->key ||
            (found->hash == hash && found->key_bytes == key_bytes && memcmp(found->key, key, key_bytes) == 0))
            return found;
    }
}

static void grow(weft_job *job, weft_map *map) {
    weft_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 4 : 16};
    grown.entries = WEFT_NEW_ARRAY(job, entry, grown.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const entry *old = &map->entries[i];
        if (old->key)
            *probe(&grown, old->key, old->key_bytes, old->hash) = *old;
    }
    *map = grown;
}

void *weft_map_get(const weft_map *map, const void *key, size_t key_bytes) {
    return map->count ? probe(map, key, key_bytes, (uint32_t)weft_hash(key, key_bytes))->value : NULL;
}

void **weft_map_slot(weft_job *job, weft_map *map, const void *key, size_t key_bytes) {
    if (map->count >= map->capacity / 4 * 3)
        grow(job, map);
    uint32_t hash = (uint32_t)weft_hash(key, key_bytes);
    entry *found = probe(map, key, key_bytes, hash);
    if (!found->key) {
        *found = (entry){weft_job_copy_text(job, key, key_bytes), (uint32_t)key_bytes, hash, NULL};
        map->count++;
    }
    return &found->value;
}
