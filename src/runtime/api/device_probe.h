/* Tests a GPU before the automatic device trusts it. */
#ifndef WEFT_RUNTIME_API_DEVICE_PROBE_H
#define WEFT_RUNTIME_API_DEVICE_PROBE_H

#include "base/error.h"

/* Runs a short kernel whose answer is known, and fails unless the device gives it. */
weft_status weft_probe_device(weft_device *device, weft_error *error);

#endif
