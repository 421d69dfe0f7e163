#include "support.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

struct weft_addon_block {
    struct weft_addon_block *next;
    alignas(max_align_t) char bytes[];
};

static const char *status_code(weft_status status) {
    switch (status) {
    case WEFT_ERROR_SOURCE: return "WEFT_ERROR_SOURCE";
    case WEFT_ERROR_ARGUMENT: return "WEFT_ERROR_ARGUMENT";
    case WEFT_ERROR_LIMIT: return "WEFT_ERROR_LIMIT";
    case WEFT_ERROR_DEVICE: return "WEFT_ERROR_DEVICE";
    case WEFT_ERROR_MEMORY: return "WEFT_ERROR_MEMORY";
    case WEFT_ERROR_INTERNAL:
    case WEFT_OK: break;
    }
    return "WEFT_ERROR_INTERNAL";
}

static bool set_number(napi_env env, napi_value object, const char *name, int number) {
    napi_value value;
    return weft_addon_napi_ok(env, napi_create_int32(env, number, &value)) &&
           weft_addon_napi_ok(env, napi_set_named_property(env, object, name, value));
}

void weft_addon_throw(napi_env env, const weft_error *error) {
    napi_value thrown;
    napi_throw_error(env, status_code(error->status), error->message);
    if (error->line > 0 && napi_get_and_clear_last_exception(env, &thrown) == napi_ok &&
        set_number(env, thrown, "line", error->line) && set_number(env, thrown, "column", error->column))
        napi_throw(env, thrown);
}

void weft_addon_throw_memory(napi_env env) {
    napi_throw_error(env, status_code(WEFT_ERROR_MEMORY), "out of memory");
}

bool weft_addon_napi_ok(napi_env env, napi_status status) {
    if (status == napi_ok)
        return true;
    /* If an exception is already pending, throwing does nothing and that one stands. */
    const napi_extended_error_info *failure = NULL;
    napi_get_last_error_info(env, &failure);
    napi_throw_type_error(env, NULL, failure->error_message);
    return false;
}

bool weft_addon_engine_ok(napi_env env, weft_status status, const weft_error *error) {
    if (status != WEFT_OK)
        weft_addon_throw(env, error);
    return status == WEFT_OK;
}

bool weft_addon_arguments(napi_env env, napi_callback_info call, size_t count, napi_value *arguments) {
    return weft_addon_napi_ok(env, napi_get_cb_info(env, call, &count, arguments, NULL, NULL));
}

napi_value weft_addon_wrap(napi_env env, const napi_type_tag *tag, void *data, napi_finalize finalize) {
    napi_value handle;
    if (!weft_addon_napi_ok(env, napi_create_external(env, data, finalize, NULL, &handle))) {
        finalize(env, data, NULL);
        return NULL;
    }
    return weft_addon_napi_ok(env, napi_type_tag_object(env, handle, tag)) ? handle : NULL;
}

void *weft_addon_unwrap(napi_env env, const napi_type_tag *tag, napi_value handle) {
    void *data = NULL;
    bool tagged = napi_get_value_external(env, handle, &data) == napi_ok;
    if (tagged && !weft_addon_napi_ok(env, napi_check_object_type_tag(env, handle, tag, &tagged)))
        return NULL;
    return weft_addon_require(env, tagged, "the value is not a handle of the right kind") ? data : NULL;
}

void *weft_addon_pool_allocate(napi_env env, weft_addon_pool *pool, size_t bytes) {
    struct weft_addon_block *block = malloc(sizeof *block + bytes);
    if (!block) {
        weft_addon_throw_memory(env);
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->bytes;
}

void weft_addon_pool_release(weft_addon_pool *pool) {
    while (pool->blocks) {
        struct weft_addon_block *block = pool->blocks;
        pool->blocks = block->next;
        free(block);
    }
}

const char *weft_addon_text(napi_env env, weft_addon_pool *pool, napi_value string) {
    size_t length;
    if (!weft_addon_napi_ok(env, napi_get_value_string_utf8(env, string, NULL, 0, &length)))
        return NULL;
    char *text = weft_addon_pool_allocate(env, pool, length + 1);
    if (!text || !weft_addon_napi_ok(env, napi_get_value_string_utf8(env, string, text, length + 1, NULL)))
        return NULL;
    if (strlen(text) != length) {
        napi_throw_error(env, status_code(WEFT_ERROR_ARGUMENT),
                         "source and names cannot hold a NUL character");
        return NULL;
    }
    return text;
}

bool weft_addon_optional_text(napi_env env, weft_addon_pool *pool, napi_value string, const char **text) {
    napi_valuetype type;
    if (!weft_addon_napi_ok(env, napi_typeof(env, string, &type)))
        return false;
    *text = type == napi_null ? NULL : weft_addon_text(env, pool, string);
    return type == napi_null || *text;
}
