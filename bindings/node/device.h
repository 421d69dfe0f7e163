/* Handles on devices. */
#ifndef WEFT_ADDON_DEVICE_H
#define WEFT_ADDON_DEVICE_H

#include "support.h"

weft_device *weft_addon_unwrap_device(napi_env env, napi_value handle);

#endif
