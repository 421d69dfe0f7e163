/* Tests a GPU before the automatic device trusts it. */
#ifndef WEFT_RUNTIME_API_DEVICE_PROBE_H
#define WEFT_RUNTIME_API_DEVICE_PROBE_H

#include "backend/backend.h"

/* Fails unless the GPU gives right answers for each of these classes; see compile/operation_classes.h. A
 * process has one GPU to trust, so each class is tested once. */
weft_status weft_probe_device(const weft_device *gpu, uint32_t classes, weft_error *error);

#endif
