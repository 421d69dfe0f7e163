/* Native functions, which users write in GLSL, as parts of a shader. Every text that is returned is in the
 * job's arena. */
#ifndef WEFT_BACKEND_SHADER_GLSL_NATIVES_H
#define WEFT_BACKEND_SHADER_GLSL_NATIVES_H

#include "ir/ir.h"

/* Returns the GLSL for a PASS (which sets an argument to `operand`), a NATIVE (the call) or a RECEIVE (which
 * reads a component of the result). */
const char *weft_glsl_native_form(weft_job *job, const weft_inst *inst, const char *operand);

/* Returns the declarations that go before main(). Each cell must first call weft_start_natives with its
 * coordinates and the grid's size, both as ivec3. */
const char *weft_glsl_native_prototypes(weft_job *job, const weft_func *fn);

/* Returns the user's texts and their wrappers. They go last in the shader, so that the user's macros cannot
 * affect generated code. */
const char *weft_glsl_native_definitions(weft_job *job, const weft_func *fn);

/* Fails the job with a source error if the driver's log points into the user's text. Otherwise it returns. */
void weft_glsl_blame_native(weft_job *job, const weft_func *fn, const char *log);

#endif
