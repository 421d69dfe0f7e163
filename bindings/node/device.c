/* Exports the functions that open and describe devices, and the count of compiles. */
#include "exports.h"
#include "state.h"

napi_value weft_addon_open_device(napi_env env, napi_callback_info call) {
    enum { HANDLE, NAME, COUNT };
    napi_value arguments[COUNT];
    weft_addon_state *state = weft_addon_enter(env, call, COUNT, arguments);
    weft_addon_slot *slot = state ? weft_addon_slot_of(state, arguments[HANDLE], WEFT_ADDON_EMPTY) : NULL;
    weft_addon_pool pool;
    weft_addon_pool_open(&pool, env);
    const char *name;
    weft_device *device;
    weft_error error;
    if (slot && weft_addon_optional_text(&pool, arguments[NAME], &name) &&
        weft_addon_engine_ok(env, weft_device_open(name, &device, &error), &error))
        weft_addon_fill(state, slot, (weft_addon_slot){.kind = WEFT_ADDON_DEVICE, .device = device});
    weft_addon_pool_release(&pool);
    return NULL;
}

static const weft_device *enter_device(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &handle);
    const weft_addon_slot *slot = state ? weft_addon_slot_of(state, handle, WEFT_ADDON_DEVICE) : NULL;
    return slot ? slot->device : NULL;
}

napi_value weft_addon_describe_device(napi_env env, napi_callback_info call) {
    const weft_device *device = enter_device(env, call);
    return device ? weft_addon_string(env, weft_device_description(device)) : NULL;
}

napi_value weft_addon_wait_for_device(napi_env env, napi_callback_info call) {
    const weft_device *device = enter_device(env, call);
    weft_error error;
    if (device)
        weft_addon_engine_ok(env, weft_device_wait(device, &error), &error);
    return NULL;
}

napi_value weft_addon_listed_device(napi_env env, napi_callback_info call) {
    napi_value argument;
    uint32_t index;
    if (!weft_addon_enter(env, call, 1, &argument) ||
        !weft_addon_napi_ok(env, napi_get_value_uint32(env, argument, &index)))
        return NULL;
    const char *name = weft_device_listed(index);
    return name ? weft_addon_string(env, name) : NULL;
}

napi_value weft_addon_compile_count(napi_env env, napi_callback_info call) {
    (void)call;
    return weft_addon_number(env, (double)weft_compile_count());
}
