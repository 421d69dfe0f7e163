#ifndef WEFT_BACKEND_GL_DRAW_H
#define WEFT_BACKEND_GL_DRAW_H

#include "backend/gl/context.h"

typedef struct weft_gl_band {
    uint32_t column, row, width, height;
} weft_gl_band;

/* How far the drawing of a layer has come, and how fast it goes. All zeros is before its start. */
typedef struct weft_gl_progress {
    uint32_t column, row; /* where the next band starts */
    double band_texels;
    double least_seconds; /* of any band */
    weft_gl_band band;    /* in hand; its width is 0 if there is none */
    bool is_timed;        /* so its end is waited for */
    double start_seconds;
} weft_gl_progress;

/* In a visit. These two shade the next band of the first `height` rows of the attached targets, with the
 * program in use; those are done once `row` has reached `height`. `texel_cost` is the most that one can take,
 * in the units of passes/analysis/cost.h. */
void weft_gl_start_band(weft_gl *gl, uint32_t width, uint32_t height, double texel_cost,
                        weft_gl_progress *progress);
weft_status weft_gl_end_band(weft_gl *gl, uint32_t width, weft_gl_progress *progress, weft_error *error);

/* In a visit. One draw, with no wait. */
void weft_gl_shade(const weft_gl *gl, weft_gl_band band);

#endif
