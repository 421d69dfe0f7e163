/* Helpers over Node-API that every part of the addon uses.
 *
 * A function here that returns false or NULL has thrown. To throw is to note an error, which the export
 * returns and js/engine/addon.js then really throws. Node aborts if a handle is finalized while an addon's
 * exception is pending, and any allocation may finalize one. */
#ifndef WEFT_ADDON_SUPPORT_H
#define WEFT_ADDON_SUPPORT_H

#include <node_api.h>

#include "weft.h"

/* Calls an export, and returns the first error that it has thrown, or else its result. */
napi_value weft_addon_call(napi_env env, napi_callback_info call, napi_callback function);

/* Throws the engine's error as an Error with `code` and, where it has a position, `line` and `column`. */
void weft_addon_throw(napi_env env, const weft_error *error);
void weft_addon_throw_memory(napi_env env);
void weft_addon_throw_last_error(napi_env env); /* that of Node-API */
__attribute__((cold)) void weft_addon_throw_type_error(napi_env env, const char *message);

/* Throws unless the condition holds. It fails only for a bug in js/, or for a caller that bypasses js/. */
static inline bool weft_addon_require(napi_env env, bool condition, const char *complaint) {
    if (!condition)
        weft_addon_throw_type_error(env, complaint);
    return condition;
}

/* These two turn a status into an error. */
static inline bool weft_addon_napi_ok(napi_env env, napi_status status) {
    if (status != napi_ok)
        weft_addon_throw_last_error(env);
    return status == napi_ok;
}

static inline bool weft_addon_engine_ok(napi_env env, weft_status status, const weft_error *error) {
    if (status != WEFT_OK)
        weft_addon_throw(env, error);
    return status == WEFT_OK;
}

napi_value weft_addon_number(napi_env env, double number);
napi_value weft_addon_string(napi_env env, const char *text);

/* Stores a number in an element of a JavaScript array. */
bool weft_addon_set_item(napi_env env, napi_value list, uint32_t index, double number);

/* Reads the low 64 bits of a BigInt. */
bool weft_addon_bits(napi_env env, napi_value bigint, uint64_t *bits);

/* Returns the base 2 logarithm of an element's size in bytes. */
static inline int weft_addon_element_shift(weft_element element) {
    static const unsigned char shifts[] = {
        [WEFT_FLOAT32] = 2, [WEFT_FLOAT64] = 3, [WEFT_INT8] = 0,  [WEFT_UINT8] = 0,
        [WEFT_INT16] = 1,   [WEFT_UINT16] = 1,  [WEFT_INT32] = 2, [WEFT_UINT32] = 2,
    };
    return shifts[element];
}

typedef struct weft_addon_view {
    weft_element element;
    size_t length, bytes; /* both are 0 once the buffer is detached, or has shrunk past the view */
    void *data;
} weft_addon_view;

bool weft_addon_inspect(napi_env env, napi_value typed_array, weft_addon_view *view);

#endif
