/* Tests a GPU before the automatic device trusts it. */
#ifndef WEFT_RUNTIME_API_DEVICE_PROBE_H
#define WEFT_RUNTIME_API_DEVICE_PROBE_H

#include "backend/backend.h"

/* Fails unless the GPU gives right answers for each of these classes; see compile/operation_classes.h. Each
 * class is tested once for each kind of GPU and each precision. */
weft_status weft_probe_device(const weft_device *gpu, uint32_t classes, bool is_float64, weft_error *error);

/* A deferred device cannot answer at once, so weft_probe_device fails for it only on what is already known. A
 * trial records the tests that are still needed, and `*trial` stays NULL if there are none. It must be ended,
 * also after a failure, once the recording has been played or given up. That fails if a test did. */
typedef struct weft_trial weft_trial;
weft_status weft_begin_trial(const weft_device *gpu, uint32_t classes, weft_trial **trial, weft_error *error);
weft_status weft_end_trial(weft_trial *trial, bool was_played, weft_error *error);

#endif
