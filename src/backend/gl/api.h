/* The table of the OpenGL ES 3.0 functions that the GL backend calls. WebGL 2 has all of them. The platform
 * fills the table in at run time. */
#ifndef WEFT_BACKEND_GL_API_H
#define WEFT_BACKEND_GL_API_H

#include <GLES3/gl3.h>

/* clang-format off */
#define WEFT_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindFramebuffer) X(BindTexture) X(CheckFramebufferStatus) \
    X(CompileShader) X(CreateProgram) X(CreateShader) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) \
    X(Disable) X(DrawArrays) X(DrawBuffers) X(Enable) X(Finish) X(Flush) X(FramebufferTextureLayer) \
    X(GenFramebuffers) X(GenTextures) X(GetError) X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) \
    X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetUniformLocation) X(LinkProgram) X(PixelStorei) \
    X(ReadPixels) X(Scissor) X(ShaderSource) X(TexParameteri) X(TexStorage3D) X(TexSubImage3D) \
    X(Uniform1i) X(Uniform4uiv) X(UseProgram) X(Viewport)
/* clang-format on */

typedef struct weft_gl_api {
#define AS_MEMBER(name) __typeof__(gl##name) *name; /* NOLINT(bugprone-macro-parentheses): a declarator */
    WEFT_GL_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
    GLenum (*GetGraphicsResetStatus)(void); /* NULL unless the context reports resets */

    /* These are set only in a browser, where a launch can pause. Each new fence replaces the last. */
    void (*SetFence)(void);
    GLboolean (*IsPastFence)(void);
} weft_gl_api;

#endif
