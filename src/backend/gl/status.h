/* Finding the faults that a draw has reported. A shader that can fail writes a status word for each texel to
 * an extra render target.
 *
 * Where only the data knows how long a cell is, the shader is metered (see passes/analysis/work.h). A band is
 * then sized by its allowance, the work that each fragment may do, which is small at first. If a cell needs
 * more, that cell alone is drawn with all that it may have, since a fragment cannot stop the others and a
 * grid may be full of endless ones. If it fails again the launch fails. Otherwise the band is drawn again, in
 * smaller pieces and with a larger allowance. */
#ifndef WEFT_BACKEND_GL_STATUS_H
#define WEFT_BACKEND_GL_STATUS_H

#include "backend/gl/draw.h"
#include "backend/gl/texture.h"

/* This describes a fragment that failed. It is all zeros if none did. */
typedef struct weft_gl_fault {
    weft_gl_band texel;
    uint32_t report;    /* the index of the report plus 1, or 0, as in weft_launch */
    bool has_overspent; /* whether it needed more than its allowance, which makes the rest meaningless */
    bool is_cut_short;  /* whether the fragment's loops were ended at the device's `most_repeats` */
} weft_gl_fault;

/* Finds the first fault in a band of one layer of the status target. The context must be current. */
weft_status weft_gl_find_fault(weft_gl *gl, weft_gl_texture *status, uint32_t layer, weft_gl_band band,
                               weft_gl_fault *fault, weft_error *error);

#endif
