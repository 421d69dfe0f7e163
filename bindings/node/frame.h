/* Reads the frames that js/frame.js writes, which that file describes.
 *
 * Nothing in a frame is trusted: each size is checked against the typed array that it describes. Script could
 * detach or shrink an array afterwards, so the caller must run none while it uses what was read. */
#ifndef WEFT_ADDON_FRAME_H
#define WEFT_ADDON_FRAME_H

#include "support.h"

typedef struct weft_addon_frame {
    napi_env env;
    weft_addon_pool *pool; /* holds what is read */
    bool copy_arrays;      /* into the pool, so that they outlast the call */
    const double *fields;  /* those not yet read */
    size_t field_count;
    const napi_value *objects;
    size_t object_count;
} weft_addon_frame;

/* Completes a frame whose first three members are set. This is the last step that may run script. */
bool weft_addon_frame_open(weft_addon_frame *frame, napi_value fields, napi_value objects);

/* Reads the next value, which must be of this kind. */
bool weft_addon_frame_value(weft_addon_frame *frame, weft_kind kind, weft_value *value);

/* Reads a rank and three sizes, and clears the rest of `array`. */
bool weft_addon_frame_shape(weft_addon_frame *frame, weft_array *array);

/* Points `array` at a typed array, having checked that all its cells lie inside. */
bool weft_addon_frame_attach(weft_addon_frame *frame, napi_value typed_array, weft_array *array);

#endif
