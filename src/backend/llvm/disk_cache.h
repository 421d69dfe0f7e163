/* A folder of compiled code that processes share. Nothing here fails: what is missing, damaged, out of reach
 * or not the user's alone is simply not found, and costs a compile. Any thread may call these. */
#ifndef WEFT_BACKEND_LLVM_DISK_CACHE_H
#define WEFT_BACKEND_LLVM_DISK_CACHE_H

#include <limits.h>

#include "base/error.h"

typedef struct weft_digest {
    uint64_t low, high;
} weft_digest;

/* Returns a digest of the bytes together with all that `earlier` stands for. */
weft_digest weft_digest_of(weft_digest earlier, const void *bytes, size_t count);

typedef struct weft_cache {
    char folder[PATH_MAX]; /* It is empty if the cache is off. */
    size_t most_bytes, most_files;
} weft_cache;

/* Reads WEFT_CACHE, and fails only if that makes no sense. The folder is not made until it is written to. */
weft_status weft_find_cache(weft_cache *cache, weft_error *error);

/* Returns the bytes that were written under `key`, which the caller passes to weft_free; or NULL. */
void *weft_cache_read(const weft_cache *cache, weft_digest key, size_t *count);

/* Adds an entry, and drops the entries that have been unused for longest, as far as the bounds demand. */
void weft_cache_write(const weft_cache *cache, weft_digest key, const void *bytes, size_t count);

#endif
