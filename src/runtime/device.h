#ifndef WEFT_RUNTIME_DEVICE_H
#define WEFT_RUNTIME_DEVICE_H

#include "backend/backend.h"

/* There is one of each in the process, since programs open a device for every call. */
struct weft_device {
    const weft_backend *backend;
    bool is_open;
    bool has_fma;
    char description[128];
};

#endif
