/* Handles on kernels. */
#ifndef WEFT_ADDON_KERNEL_H
#define WEFT_ADDON_KERNEL_H

#include "support.h"

typedef struct weft_addon_kernel {
    weft_kernel *kernel;       /* NULL once destroyed */
    weft_addon_pool constants; /* copies, since script may detach the originals between runs */
    struct weft_addon_warning *warnings;
} weft_addon_kernel;

/* Fails if the kernel has been destroyed. Script can destroy it, so open any frame first. */
weft_addon_kernel *weft_addon_unwrap_kernel(napi_env env, napi_value handle);

/* Hands over the warnings heard so far as an array of strings, or NULL if there are none. */
napi_value weft_addon_take_warnings(napi_env env, weft_addon_kernel *kernel);

#endif
