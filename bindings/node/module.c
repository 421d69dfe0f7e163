/* The addon's entry point. Each worker that loads it gets a state of its own. */
#include "exports.h"
#include "state.h"

#define AS_CALLER(function, name)                                              \
    static napi_value call_##function(napi_env env, napi_callback_info call) { \
        return weft_addon_call(env, call, weft_addon_##function);              \
    }
WEFT_ADDON_EXPORTS(AS_CALLER)
#undef AS_CALLER

NAPI_MODULE_INIT() {
    weft_addon_state *state = weft_addon_state_create(env);
#define AS_PROPERTY(function, name) {.utf8name = (name), .method = call_##function, .data = state},
    const napi_property_descriptor properties[] = {WEFT_ADDON_EXPORTS(AS_PROPERTY)};
#undef AS_PROPERTY
    size_t count = sizeof properties / sizeof properties[0];
    if (state && napi_define_properties(env, exports, count, properties) == napi_ok)
        return exports;
    napi_throw_error(env, NULL, "out of memory");
    return NULL;
}
