/* Implements the arena that holds temporary memory and buffer references for one call into the addon. */
#include "pool.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

struct weft_addon_block {
    struct weft_addon_block *next;
    alignas(max_align_t) char bytes[];
};

struct weft_addon_held {
    struct weft_addon_held *next;
    weft_buffer *buffer;
};

void weft_addon_pool_open(weft_addon_pool *pool, napi_env env) {
    pool->env = env;
    pool->blocks = NULL;
    pool->buffers = NULL;
    pool->used_bytes = 0;
}

void weft_addon_pool_release(weft_addon_pool *pool) {
    for (; pool->buffers; pool->buffers = pool->buffers->next)
        weft_buffer_release(pool->buffers->buffer);
    while (pool->blocks) {
        struct weft_addon_block *block = pool->blocks;
        pool->blocks = block->next;
        free(block);
    }
}

void *weft_addon_pool_add_block(weft_addon_pool *pool, size_t bytes) {
    struct weft_addon_block *block = malloc(sizeof *block + bytes);
    if (!block) {
        weft_addon_throw_memory(pool->env);
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->bytes;
}

bool weft_addon_pool_hold(weft_addon_pool *pool, weft_buffer *buffer) {
    struct weft_addon_held *held = weft_addon_pool_allocate(pool, sizeof *held);
    if (!held) {
        weft_buffer_release(buffer);
        return false;
    }
    *held = (struct weft_addon_held){pool->buffers, buffer};
    pool->buffers = held;
    return true;
}

const char *weft_addon_text(weft_addon_pool *pool, napi_value string) {
    napi_env env = pool->env;
    size_t length;
    if (!weft_addon_napi_ok(env, napi_get_value_string_utf8(env, string, NULL, 0, &length)))
        return NULL;
    char *text = weft_addon_pool_allocate(pool, length + 1);
    if (!text || !weft_addon_napi_ok(env, napi_get_value_string_utf8(env, string, text, length + 1, NULL)))
        return NULL;
    if (strlen(text) != length) {
        weft_addon_throw(env, &(weft_error){WEFT_ERROR_ARGUMENT,
                                            .message = "source and names cannot hold a NUL character"});
        return NULL;
    }
    return text;
}

bool weft_addon_optional_text(weft_addon_pool *pool, napi_value string, const char **text) {
    napi_valuetype type;
    if (!weft_addon_napi_ok(pool->env, napi_typeof(pool->env, string, &type)))
        return false;
    *text = type == napi_null ? NULL : weft_addon_text(pool, string);
    return type == napi_null || *text;
}
