/* The user's GLSL in a shader. Texts are in the job's arena. */
#ifndef WEFT_BACKEND_SHADER_NATIVES_H
#define WEFT_BACKEND_SHADER_NATIVES_H

#include "ir/ir.h"

/* A PASS, whose operand is given as text, a NATIVE or a RECEIVE. */
const char *weft_glsl_native_form(weft_job *job, const weft_inst *inst, const char *operand);

/* Goes before main(). Each cell must first call weft_start_natives with its place and the grid's size, as
 * ivec3s. */
const char *weft_glsl_native_prototypes(weft_job *job, const weft_func *fn);

/* Goes last, so that the user's macros cannot touch generated code. */
const char *weft_glsl_native_definitions(weft_job *job, const weft_func *fn);

/* Fails the job if the driver's log points into the user's text, and otherwise returns. */
void weft_glsl_blame_native(weft_job *job, const weft_func *fn, const char *log);

#endif
