#include "device.h"

#include "exports.h"

static const napi_type_tag device_tag = {0x7c1d5be2a93f4e08, 0x9b60f3d41ac27e55};

static void finalize_device(napi_env env, void *device, void *hint) {
    (void)env, (void)hint;
    weft_device_close(device);
}

weft_device *weft_addon_unwrap_device(napi_env env, napi_value handle) {
    return weft_addon_unwrap(env, &device_tag, handle);
}

napi_value weft_addon_open_device(napi_env env, napi_callback_info call) {
    napi_value argument;
    weft_addon_pool pool = {0};
    const char *name;
    weft_device *device;
    weft_error error;
    bool opened = weft_addon_arguments(env, call, 1, &argument) &&
                  weft_addon_optional_text(env, &pool, argument, &name) &&
                  weft_addon_engine_ok(env, weft_device_open(name, &device, &error), &error);
    weft_addon_pool_release(&pool);
    return opened ? weft_addon_wrap(env, &device_tag, device, finalize_device) : NULL;
}

napi_value weft_addon_device_name(napi_env env, napi_callback_info call) {
    napi_value handle, name;
    if (!weft_addon_arguments(env, call, 1, &handle))
        return NULL;
    weft_device *device = weft_addon_unwrap_device(env, handle);
    if (!device)
        return NULL;
    napi_status status = napi_create_string_utf8(env, weft_device_name(device), NAPI_AUTO_LENGTH, &name);
    return weft_addon_napi_ok(env, status) ? name : NULL;
}
