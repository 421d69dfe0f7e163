/* A kernel, compiled for a GL device. */
#ifndef WEFT_BACKEND_GL_CODE_H
#define WEFT_BACKEND_GL_CODE_H

#include "backend/gl/context.h"
#include "backend/shader/shader.h"

typedef struct weft_gl_program {
    GLuint name;
    GLint words; /* the uniform's location */
} weft_gl_program;

typedef struct weft_gl_code {
    weft_job storage; /* holds what the members point to */
    weft_gl *gl;
    weft_interface interface;   /* with no params */
    weft_gl_shaders shaders;    /* with no text */
    weft_gl_program programs[]; /* by pass */
} weft_gl_code;

enum { WEFT_GL_LOG_BYTES = 2048 };

/* In a visit. Makes a program of a fragment shader, or else puts the driver's reason in `log`. */
bool weft_gl_link(weft_gl *gl, const char *text, uint32_t sampler_count, weft_gl_program *program, char *log);

/* These are a backend's functions. The first two are in compile.c, and the last in launch.c. */
weft_status weft_gl_compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **code);
void weft_gl_release(weft_code *code);
weft_status weft_gl_launch(const weft_code *code, const weft_launch *launch, weft_error *error);

#endif
