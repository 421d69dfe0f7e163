/* The addon's entry point. It keeps no state outside its handles, so every worker may load it. */
#include "exports.h"
#include "support.h"

#define AS_PROPERTY(function, name) {.utf8name = (name), .method = weft_addon_##function},
static const napi_property_descriptor properties[] = {WEFT_ADDON_EXPORTS(AS_PROPERTY)};
#undef AS_PROPERTY

NAPI_MODULE_INIT() {
    size_t count = sizeof properties / sizeof properties[0];
    return weft_addon_napi_ok(env, napi_define_properties(env, exports, count, properties)) ? exports : NULL;
}
