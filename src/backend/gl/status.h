/* Reads the status words that a draw has left.
 *
 * A fragment cannot stop the others, so a grid of endless cells would take the limit's time for each. A band
 * is therefore first drawn with a small allowance of idle trips for each loop. If a cell needs more, that
 * cell alone is drawn with the whole limit. If it fails again the launch fails; otherwise the band is drawn
 * again, in smaller pieces and with a larger allowance. */
#ifndef WEFT_BACKEND_GL_STATUS_H
#define WEFT_BACKEND_GL_STATUS_H

#include "backend/gl/draw.h"
#include "backend/gl/texture.h"

/* It is all zeros if all went well. */
typedef struct weft_gl_fault {
    weft_gl_band texel;
    uint32_t report;   /* as in weft_launch */
    bool is_cut_short; /* the fragment's loops were ended at the device's `most_repeats` */
} weft_gl_fault;

/* In a visit. Finds the first fault in a band of a layer of the status target. */
weft_status weft_gl_find_fault(weft_gl *gl, weft_gl_texture *status, uint32_t layer, weft_gl_band band,
                               weft_gl_fault *fault, weft_error *error);

/* The steps are large, so that the draws that are thrown away are a small part of the last. */
static inline uint32_t weft_gl_next_allowance(uint32_t allowance) {
    enum { GROWTH = 16 };
    return allowance < INT32_MAX / GROWTH ? allowance * GROWTH : INT32_MAX;
}

#endif
