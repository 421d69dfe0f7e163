/* The addon's entry point. Each worker that loads it gets a state of its own. */
#include "exports.h"
#include "state.h"

NAPI_MODULE_INIT() {
    weft_addon_state *state = weft_addon_state_create(env);
#define AS_PROPERTY(function, name) {.utf8name = (name), .method = weft_addon_##function, .data = state},
    const napi_property_descriptor properties[] = {WEFT_ADDON_EXPORTS(AS_PROPERTY)};
#undef AS_PROPERTY
    size_t count = sizeof properties / sizeof properties[0];
    return state && weft_addon_napi_ok(env, napi_define_properties(env, exports, count, properties)) ? exports
                                                                                                     : NULL;
}
