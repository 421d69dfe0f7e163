/* An open GL device.
 *
 * A context belongs to one thread at a time, and the caller's threads may have contexts of their own. So each
 * device has a thread, and every GL call is made there, in a visit. */
#ifndef WEFT_BACKEND_GL_CONTEXT_H
#define WEFT_BACKEND_GL_CONTEXT_H

#include <pthread.h>

#include "backend/backend.h"
#include "backend/gl/api.h"
#include "backend/shader/abilities.h"

typedef struct weft_gl {
    weft_device *device;
    weft_gl_api api;
    weft_gl_abilities can;
    GLuint vertex_shader;  /* that every program has; 0 until the first is linked */
    uint32_t target_count; /* of the textures that are attached to the one framebuffer */
    double unsent_cost;    /* of the draws since the last flush */

    /* Of results of bits or floats, with one channel or two: 0 until the driver is asked. */
    int8_t reads_own_channels[2][2];

    pthread_mutex_t spares_lock; /* of the next three; see texture.c */
    struct weft_gl_texture *spares;
    size_t spare_bytes;
    uint32_t spare_count;

    struct weft_gl_host *host; /* thread.c */
} weft_gl;

static inline bool weft_gl_is_lost(const weft_gl *gl) {
    return atomic_load(&gl->device->is_lost);
}

typedef weft_status weft_gl_work(weft_gl *gl, void *context, weft_error *error);

/* thread.c. Starts the device's thread, and has it do `first`; if that fails, it ends again. */
weft_status weft_gl_start(weft_gl *gl, weft_gl_work *first, void *context, weft_error *error);

/* Waits for its turn, and then for `work`. Fails at once if the context has been lost. */
weft_status weft_gl_visit(weft_gl *gl, weft_gl_work *work, void *context, weft_error *error);

/* Has `chore` done soon, without waiting. A later one takes its place. */
void weft_gl_post(weft_gl *gl, void (*chore)(weft_gl *gl));

/* context.c. A backend's `open`. */
weft_status weft_gl_open(weft_device *device, const weft_host *host, weft_error *error);

/* In a visit. Turns any error that GL has noted since the last check into a status. */
weft_status weft_gl_check(weft_gl *gl, const char *doing, weft_error *error);
weft_status weft_gl_fail_lost(weft_error *error);

/* A backend's `imagine`: one with the least that WebGL 2 promises, and float targets. */
weft_status weft_gl_open_offline(weft_device *device, weft_error *error);

#endif
