#ifndef WEFT_BACKEND_GL_DRAW_H
#define WEFT_BACKEND_GL_DRAW_H

#include "backend/gl/context.h"

/* How far the drawing of a layer has come, and how fast it goes. All zeros is before its start. */
typedef struct weft_gl_progress {
    uint32_t column, row; /* where the next band starts */
    double band_texels;
    double least_seconds; /* of any band */
} weft_gl_progress;

/* In a visit. Shades the next band of the first `height` rows of the attached targets, with the program in
 * use; they are done once `row` has reached `height`. `texel_cost` is the most that one can take, in the
 * units of passes/cost.h. */
weft_status weft_gl_draw_band(weft_gl *gl, uint32_t width, uint32_t height, double texel_cost,
                              weft_gl_progress *progress, weft_error *error);

#endif
