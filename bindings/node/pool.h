/* An arena for the memory and the buffer references that last for one call into the addon. */
#ifndef WEFT_ADDON_POOL_H
#define WEFT_ADDON_POOL_H

#include <node_api.h>
#include <stdalign.h>

#include "weft.h"

typedef struct weft_addon_pool {
    napi_env env;
    struct weft_addon_block *blocks;
    struct weft_addon_held *buffers;
    size_t used_bytes;
    alignas(max_align_t) char bytes[2048]; /* enough for most calls */
} weft_addon_pool;

void weft_addon_pool_open(weft_addon_pool *pool, napi_env env);
void weft_addon_pool_release(weft_addon_pool *pool);

/* These return memory that lasts until the pool is released. It is not zeroed. */
void *weft_addon_pool_add_block(weft_addon_pool *pool, size_t bytes);

static inline void *weft_addon_pool_allocate(weft_addon_pool *pool, size_t bytes) {
    if (bytes > sizeof pool->bytes - pool->used_bytes)
        return weft_addon_pool_add_block(pool, bytes);
    void *memory = pool->bytes + pool->used_bytes;
    pool->used_bytes += bytes + -bytes % alignof(max_align_t);
    return memory;
}

/* Takes over a reference to the buffer, even if it fails. */
bool weft_addon_pool_hold(weft_addon_pool *pool, weft_buffer *buffer);

/* Returns a string's text as UTF-8. */
const char *weft_addon_text(weft_addon_pool *pool, napi_value string);

/* Works like weft_addon_text, but sets `text` to NULL for a JavaScript null. */
bool weft_addon_optional_text(weft_addon_pool *pool, napi_value string, const char **text);

#endif
