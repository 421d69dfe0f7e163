/* Values that the driver's compiler cannot see through; zeros.c says why. */
#ifndef WEFT_BACKEND_SHADER_ZEROS_H
#define WEFT_BACKEND_SHADER_ZEROS_H

#include "backend/shader/writer.h"

/* The float in `text`, with no sign of how it was computed. */
const char *weft_glsl_apart(weft_glsl *w, const char *text);

/* A constant as an operand, which is hidden if a faulty rule could match it. */
const char *weft_glsl_safe_constant(weft_glsl *w, weft_scalar value, weft_type type);

/* Hides the value of an instruction that has been written, if the compiler might find it to be zero. */
void weft_glsl_hide_zero(weft_glsl *w, const weft_inst *inst);

#endif
