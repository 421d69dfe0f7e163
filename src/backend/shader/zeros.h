/* Makes values opaque to the driver's compiler, so that its unsafe float rewrites cannot match them. zeros.c
 * lists those rewrites. */
#ifndef WEFT_BACKEND_SHADER_ZEROS_H
#define WEFT_BACKEND_SHADER_ZEROS_H

#include "backend/shader/writer.h"

/* Returns an expression with the value of the float in `text`, which the compiler cannot see through. */
const char *weft_glsl_opaque(weft_glsl *w, const char *text);

/* Returns a constant for use as an operand, made opaque if an unsafe rewrite could match it. */
const char *weft_glsl_safe_constant(weft_glsl *w, weft_scalar value, weft_type type);

/* Makes the variable of an instruction that has just been written opaque, if the compiler might fold it to
 * zero. */
void weft_glsl_hide_zero(weft_glsl *w, const weft_inst *inst);

#endif
