/* A kernel that has been compiled for a GL device, and the functions that make, run and free it. */
#ifndef WEFT_BACKEND_GL_CODE_H
#define WEFT_BACKEND_GL_CODE_H

#include "backend/gl/context.h"
#include "backend/shader/glsl/fragment.h"

typedef struct weft_gl_code {
    weft_job storage; /* the arena that holds what the other members point to */
    weft_gl *gl;
    weft_interface interface;   /* a copy of the function's interface, without its params */
    weft_gl_shaders shaders;    /* the description of the shaders, without their text */
    weft_gl_program programs[]; /* one program for each pass */
} weft_gl_code;

enum { WEFT_GL_LOG_BYTES = 2048 };

/* Compiles a fragment shader and links it into a program. On failure it returns false and copies the driver's
 * message to `log`. The context must be current. */
bool weft_gl_link(weft_gl *gl, const char *text, uint32_t sampler_count, weft_gl_program *program, char *log);

/* These implement `compile`, `release` (both in compile.c) and `launch` (launch.c) of weft_backend. */
weft_status weft_gl_compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **code);
void weft_gl_release(weft_code *code);
weft_status weft_gl_launch(const weft_code *code, const weft_launch *launch, weft_error *error);

#endif
