/* Tests a GPU before the automatic device trusts it. */
#ifndef WEFT_RUNTIME_API_DEVICE_PROBE_H
#define WEFT_RUNTIME_API_DEVICE_PROBE_H

#include "backend/backend.h"

/* Fails unless the GPU gives right answers for each of these classes; see compile/operation_classes.h. Each
 * class is tested once for each kind of GPU and each precision. */
weft_status weft_probe_device(const weft_device *gpu, uint32_t classes, bool is_float64, weft_error *error);

#endif
