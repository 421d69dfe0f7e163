/* Finding the faults that a draw has reported. A shader that can fail writes a status word for each texel to
 * an extra render target.
 *
 * A fragment cannot stop the others, so in a grid of endless cells each one would run up to the trip limit. A
 * band is therefore first drawn with a small allowance: a budget of idle trips (those that bring a loop no
 * nearer its end) for each loop. If a cell needs more, that cell alone is drawn with the whole limit. If it
 * fails again the launch fails; otherwise the band is drawn again, in smaller pieces and with a larger
 * allowance. */
#ifndef WEFT_BACKEND_GL_STATUS_H
#define WEFT_BACKEND_GL_STATUS_H

#include "backend/gl/draw.h"
#include "backend/gl/texture.h"

/* This describes a fragment that failed. It is all zeros if none did. */
typedef struct weft_gl_fault {
    weft_gl_band texel;
    uint32_t report;   /* the index of the report plus 1, or 0, as in weft_launch */
    bool is_cut_short; /* whether the fragment's loops were ended at the device's `most_repeats` */
} weft_gl_fault;

/* Finds the first fault in a band of one layer of the status target. The context must be current. */
weft_status weft_gl_find_fault(weft_gl *gl, weft_gl_texture *status, uint32_t layer, weft_gl_band band,
                               weft_gl_fault *fault, weft_error *error);

/* Returns the allowance for the next attempt. It grows in large steps, so that the discarded draws cost
 * little beside the final one. */
static inline uint32_t weft_gl_next_allowance(uint32_t allowance) {
    enum { GROWTH = 16 };
    return allowance < INT32_MAX / GROWTH ? allowance * GROWTH : INT32_MAX;
}

#endif
