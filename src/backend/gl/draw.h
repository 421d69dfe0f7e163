/* Drawing a layer of a texture in bands that are short enough not to trip the driver's timeout. */
#ifndef WEFT_BACKEND_GL_DRAW_H
#define WEFT_BACKEND_GL_DRAW_H

#include "backend/gl/context.h"

/* A band is the rectangle of texels that one draw call covers. */
typedef struct weft_gl_band {
    uint32_t column, row, width, height;
} weft_gl_band;

/* This records how far the drawing of a layer has come. It starts as all zeros. */
typedef struct weft_gl_progress {
    uint32_t column, row; /* the corner at which the next band starts */
    weft_gl_band band;    /* the band being drawn, whose width is 0 if there is none */
    bool is_split; /* whether the layer takes several bands, so that weft_gl_end_band waits for this one */
} weft_gl_progress;

/* These start and finish the next band of the attached targets, with the program that is in use. The first
 * `height` rows are done once `progress->row` has reached `height`. `texel_work` is an upper bound on the
 * work of one texel, in the units of passes/analysis/cost.h. The context must be current. */
void weft_gl_start_band(weft_gl *gl, uint32_t width, uint32_t height, double texel_work,
                        weft_gl_progress *progress);
weft_status weft_gl_end_band(weft_gl *gl, uint32_t width, weft_gl_progress *progress, weft_error *error);

/* Issues one draw call for the band, and does not wait for it. The context must be current. */
void weft_gl_shade(const weft_gl *gl, weft_gl_band band);

#endif
