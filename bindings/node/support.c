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

static bool set_number(napi_env env, napi_value object, const char *name, int number) {
    return weft_addon_napi_ok(env,
                              napi_set_named_property(env, object, name, weft_addon_number(env, number)));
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
