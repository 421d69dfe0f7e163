/* Converts values and errors between Node-API and weft.h. */
#include "support.h"

static const char *status_code(weft_status status) {
    switch (status) {
    case WEFT_ERROR_SOURCE: return "WEFT_ERROR_SOURCE";
    case WEFT_ERROR_ARGUMENT: return "WEFT_ERROR_ARGUMENT";
    case WEFT_ERROR_LIMIT: return "WEFT_ERROR_LIMIT";
    case WEFT_ERROR_DEVICE: return "WEFT_ERROR_DEVICE";
    case WEFT_ERROR_MEMORY: return "WEFT_ERROR_MEMORY";
    case WEFT_ERROR_STOPPED: return "WEFT_ERROR_STOPPED";
    case WEFT_ERROR_INTERNAL:
    case WEFT_OK: break;
    }
    return "WEFT_ERROR_INTERNAL";
}

/* This is the first error of the call that is under way on this thread, or NULL. */
static _Thread_local napi_value failure;

napi_value weft_addon_call(napi_env env, napi_callback_info call, napi_callback function) {
    napi_value *own = &failure;
    *own = NULL;
    napi_value result = function(env, call);
    return *own ? *own : result;
}

static napi_value text_of(napi_env env, const char *text) {
    napi_value value = NULL;
    napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value);
    return value;
}

static void set_position(napi_env env, const char *name, int number) {
    napi_value value;
    if (napi_create_int32(env, number, &value) == napi_ok)
        napi_set_named_property(env, failure, name, value);
}

void weft_addon_throw(napi_env env, const weft_error *error) {
    if (failure ||
        napi_create_error(env, text_of(env, status_code(error->status)), text_of(env, error->message),
                          &failure) != napi_ok ||
        error->line <= 0)
        return;
    set_position(env, "line", error->line);
    set_position(env, "column", error->column);
}

void weft_addon_throw_memory(napi_env env) {
    weft_addon_throw(env, &(weft_error){.status = WEFT_ERROR_MEMORY, .message = "out of memory"});
}

void weft_addon_throw_type_error(napi_env env, const char *message) {
    if (!failure)
        napi_create_type_error(env, NULL, text_of(env, message), &failure);
}

void weft_addon_throw_last_error(napi_env env) {
    const napi_extended_error_info *info = NULL;
    napi_get_last_error_info(env, &info);
    weft_addon_throw_type_error(env, info->error_message);
}

napi_value weft_addon_number(napi_env env, double number) {
    napi_value value;
    return weft_addon_napi_ok(env, napi_create_double(env, number, &value)) ? value : NULL;
}

napi_value weft_addon_string(napi_env env, const char *text) {
    napi_value value;
    return weft_addon_napi_ok(env, napi_create_string_utf8(env, text, NAPI_AUTO_LENGTH, &value)) ? value
                                                                                                 : NULL;
}

bool weft_addon_set_item(napi_env env, napi_value list, uint32_t index, double number) {
    return weft_addon_napi_ok(env, napi_set_element(env, list, index, weft_addon_number(env, number)));
}

bool weft_addon_bits(napi_env env, napi_value bigint, uint64_t *bits) {
    bool is_lossless;
    return weft_addon_napi_ok(env, napi_get_value_bigint_uint64(env, bigint, bits, &is_lossless));
}

bool weft_addon_inspect(napi_env env, napi_value typed_array, weft_addon_view *view) {
    static const weft_element elements[] = {
        [napi_int8_array] = WEFT_INT8,           [napi_uint8_array] = WEFT_UINT8,
        [napi_uint8_clamped_array] = WEFT_UINT8, [napi_int16_array] = WEFT_INT16,
        [napi_uint16_array] = WEFT_UINT16,       [napi_int32_array] = WEFT_INT32,
        [napi_uint32_array] = WEFT_UINT32,       [napi_float32_array] = WEFT_FLOAT32,
        [napi_float64_array] = WEFT_FLOAT64,
    };
    /* Node leaves the type unset for kinds of array that are newer than it. */
    napi_typedarray_type type = napi_bigint64_array;
    napi_status status =
        napi_get_typedarray_info(env, typed_array, &type, &view->length, &view->data, NULL, NULL);
    if (!weft_addon_require(env, status == napi_ok && type <= napi_float64_array,
                            "the value is not a typed array of numbers"))
        return false;
    view->element = elements[type];
    view->bytes = view->length << weft_addon_element_shift(view->element);
    return true;
}
