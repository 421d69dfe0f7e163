/* The functions that the addon exports. js/engine.js says what each takes and gives. */
#ifndef WEFT_ADDON_EXPORTS_H
#define WEFT_ADDON_EXPORTS_H

#include <node_api.h>

#define WEFT_ADDON_EXPORTS(X) /* in C, in JavaScript */ \
    X(prefer_huge_pages, "preferHugePages")             \
    X(open_device, "openDevice")                        \
    X(device_name, "deviceName")                        \
    X(create_kernel, "createKernel")                    \
    X(destroy_kernel, "destroyKernel")                  \
    X(add_function, "addFunction")                      \
    X(set_constants, "setConstants")                    \
    X(set_options, "setOptions")                        \
    X(set_seed, "setSeed")                              \
    X(prepare, "prepare")                               \
    X(run, "run")                                       \
    X(compile_count, "compileCount")

#define AS_DECLARATION(function, name) \
    napi_value weft_addon_##function(napi_env env, napi_callback_info call);
WEFT_ADDON_EXPORTS(AS_DECLARATION)
#undef AS_DECLARATION

#endif
