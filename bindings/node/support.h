/* What every part of the addon needs from Node-API.
 *
 * A function here that returns false or NULL has left a JavaScript exception pending. */
#ifndef WEFT_ADDON_SUPPORT_H
#define WEFT_ADDON_SUPPORT_H

#include <node_api.h>

#include "weft.h"

/* Throws the engine's error as an Error with `code` and, where it has a position, `line` and `column`. */
void weft_addon_throw(napi_env env, const weft_error *error);
void weft_addon_throw_memory(napi_env env);

/* Throws unless the condition holds. Only a fault in js/, or a caller that goes around it, breaks one. */
static inline bool weft_addon_require(napi_env env, bool condition, const char *complaint) {
    if (!condition)
        napi_throw_type_error(env, NULL, complaint);
    return condition;
}

/* These two turn a status into an exception. */
bool weft_addon_napi_ok(napi_env env, napi_status status);
bool weft_addon_engine_ok(napi_env env, weft_status status, const weft_error *error);

/* Reads `count` arguments; those that were not passed are undefined. */
bool weft_addon_arguments(napi_env env, napi_callback_info call, size_t count, napi_value *arguments);

/* A handle is an opaque JavaScript value that owns `data`. Its tag keeps one kind from passing for another.
 * On failure weft_addon_wrap finalizes `data` itself. */
napi_value weft_addon_wrap(napi_env env, const napi_type_tag *tag, void *data, napi_finalize finalize);
void *weft_addon_unwrap(napi_env env, const napi_type_tag *tag, napi_value handle);

/* Allocations that are freed together. All zeros is an empty pool. */
typedef struct weft_addon_pool {
    struct weft_addon_block *blocks;
} weft_addon_pool;

/* The memory is not zeroed. */
void *weft_addon_pool_allocate(napi_env env, weft_addon_pool *pool, size_t bytes);
void weft_addon_pool_release(weft_addon_pool *pool);

/* A string's text as UTF-8. */
const char *weft_addon_text(napi_env env, weft_addon_pool *pool, napi_value string);

/* The same, but null gives NULL. */
bool weft_addon_optional_text(napi_env env, weft_addon_pool *pool, napi_value string, const char **text);

#endif
