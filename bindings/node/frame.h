/* Reads the frames that js/engine/frame.js writes and describes.
 *
 * Nothing in a frame is trusted: each size is checked against the typed array that it describes.
 * JavaScript could detach or shrink an array afterwards, so the caller must run none while it uses what
 * was read. */
#ifndef WEFT_ADDON_FRAME_H
#define WEFT_ADDON_FRAME_H

#include "tasks.h"

/* These are the kinds in a frame that are not weft_kinds. The one between them is only for a browser. */
enum { WEFT_ADDON_TYPED_ARRAY = WEFT_COLUMNS + 1, WEFT_ADDON_EMBEDDED = WEFT_COLUMNS + 3 };

typedef struct weft_addon_frame {
    napi_env env;
    weft_addon_state *state;
    const double *fields; /* the fields that are not yet read */
    size_t field_count;
    const napi_value *objects;
    size_t object_count;
    weft_device *copy_to; /* if set, the device on which arrays are copied into buffers */
    /* Whether each array is given the layout of a copy, for compiling a task. Its data then no longer fits
     * it. The engine reads none in compiling, and copies only arrays that are not dense. */
    bool assumes_copies;
    weft_addon_writer writer; /* the last task that writes any of the buffers read */
    size_t buffer_bytes;      /* the size of the buffers read, if `copy_to` is set */
    weft_addon_pool pool;     /* the memory for the values read */
} weft_addon_frame;

/* Opens the frame that a call's arguments make up, and returns what `work` returns. The first argument is
 * the buffer of the fields. The objects follow, either one by one or in an array. */
napi_value weft_addon_with_frame(napi_env env, napi_callback_info call,
                                 napi_value (*work)(weft_addon_frame *frame));

static inline bool weft_addon_well_formed(const weft_addon_frame *frame, bool condition) {
    return weft_addon_require(frame->env, condition, "the frame is malformed");
}

/* Returns whether a number is from 0 to `most`, which NaN is not. No caller allows more than 2^53, so the
 * limit is converted as a signed number, which is cheaper. */
static inline bool weft_addon_is_count(double number, size_t most) {
    return number >= 0 && number <= (double)(int64_t)most;
}

/* Each of the rest reads the next item of its kind. */
static inline bool weft_addon_frame_number(weft_addon_frame *frame, double *number) {
    if (!weft_addon_well_formed(frame, frame->field_count > 0))
        return false;
    frame->field_count--;
    *number = *frame->fields++;
    return true;
}

static inline bool weft_addon_frame_size(weft_addon_frame *frame, size_t most, size_t *size) {
    double number;
    if (!weft_addon_frame_number(frame, &number) ||
        !weft_addon_well_formed(frame, weft_addon_is_count(number, most)))
        return false;
    *size = (size_t)(int64_t)number;
    return true;
}

static inline weft_addon_slot *weft_addon_frame_slot(weft_addon_frame *frame, unsigned kinds) {
    size_t number;
    return weft_addon_frame_size(frame, UINT32_MAX, &number) ? weft_addon_slot_at(frame->state, number, kinds)
                                                             : NULL;
}

const char *weft_addon_frame_text(weft_addon_frame *frame);
bool weft_addon_frame_grid(weft_addon_frame *frame, weft_array *layout);
bool weft_addon_frame_array(weft_addon_frame *frame, weft_array *array);
bool weft_addon_frame_embedded(weft_addon_frame *frame, weft_array *array);
bool weft_addon_frame_result_array(weft_addon_frame *frame, weft_array *array);
bool weft_addon_frame_result_view(weft_addon_frame *frame, weft_array *array);
bool weft_addon_frame_value(weft_addon_frame *frame, weft_kind kind, weft_value *value);

#endif
