/* Translates the IR into fragment shaders in GLSL ES 3.00. It calls no GL function. */
#ifndef WEFT_BACKEND_SHADER_GLSL_FRAGMENT_H
#define WEFT_BACKEND_SHADER_GLSL_FRAGMENT_H

#include "backend/shader/glsl/bindings.h"

/* Generates the shaders for `fn`, which must be optimised and have no FMA. Fails the job with
 * WEFT_ERROR_DEVICE if the kernel needs more than the device has. */
weft_gl_shaders weft_gl_write_shaders(weft_job *job, const weft_func *fn, const weft_gl_abilities *can);

/* Returns the format of the texture that holds the result at `index`. */
weft_gl_format weft_gl_result_format(const weft_gl_abilities *can, const weft_interface *interface,
                                     uint32_t index);

#endif
