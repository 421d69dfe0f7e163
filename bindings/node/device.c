/* Devices, and figures of the whole process. */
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

napi_value weft_addon_device_name(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &handle);
    const weft_addon_slot *slot = state ? weft_addon_slot_of(state, handle, WEFT_ADDON_DEVICE) : NULL;
    return slot ? weft_addon_string(env, weft_device_name(slot->device)) : NULL;
}

napi_value weft_addon_compile_count(napi_env env, napi_callback_info call) {
    (void)call;
    return weft_addon_number(env, (double)weft_compile_count());
}
