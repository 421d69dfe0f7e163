#ifndef WEFT_BACKEND_GL_DRAW_H
#define WEFT_BACKEND_GL_DRAW_H

#include "backend/gl/context.h"

/* How fast a pass has been found to go. All zeros is before its first draw. */
typedef struct weft_gl_pace {
    double band_texels;
    double least_seconds; /* of any band */
} weft_gl_pace;

/* In a visit. Shades the first `height` rows of the attached targets with the program in use. `texel_cost` is
 * the most that one can take, in the units of passes/cost.h. */
weft_status weft_gl_draw(weft_gl *gl, uint32_t width, uint32_t height, double texel_cost,
                         const weft_launch *launch, weft_gl_pace *pace, weft_error *error);

#endif
