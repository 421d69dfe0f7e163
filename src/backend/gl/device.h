/* The state of an open GL device, which every part of the GL backend shares. */
#ifndef WEFT_BACKEND_GL_DEVICE_H
#define WEFT_BACKEND_GL_DEVICE_H

#include <pthread.h>

#include "backend/backend.h"
#include "backend/gl/api.h"
#include "backend/shader/glsl/abilities.h"

typedef struct weft_gl_program {
    GLuint name;
    GLint words; /* the location of the uniform array `weft_words` */
} weft_gl_program;

typedef struct weft_gl {
    weft_device *device;
    weft_gl_api api;
    weft_gl_abilities can;
    GLuint vertex_shader;  /* shared by every program; 0 until the first is linked */
    uint32_t target_count; /* the number of textures attached to the one framebuffer */
    uint32_t drawn_count;  /* the number of those that a draw writes, or 0 if that is not known */
    double unsent_work;    /* the work of the draws since the last flush */

    /* Whether glReadPixels can return a result in its own format: 1, -1, or 0 until the driver is asked. The
     * indices are whether the result holds floats, and whether it has two channels. */
    int8_t reads_own_channels[2][2];

    pthread_mutex_t spares_lock; /* guards the next three, which are the pool of texture.c */
    struct weft_gl_texture *spares;
    size_t spare_bytes;
    uint32_t spare_count;

    struct weft_gl_host *host; /* private to the platform's implementation of thread.h */
} weft_gl;

static inline bool weft_gl_is_lost(const weft_gl *gl) {
    return atomic_load(&gl->device->is_lost);
}

#endif
