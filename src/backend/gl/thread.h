/* Running code with a device's GL context current.
 *
 * A context belongs to one thread at a time, and the caller's threads may have contexts of their own. So on
 * Linux each device has a thread that makes all of its GL calls (thread.c). In a browser, src/web/webgl.c
 * implements these functions on the calling thread. */
#ifndef WEFT_BACKEND_GL_THREAD_H
#define WEFT_BACKEND_GL_THREAD_H

#include "backend/gl/device.h"

typedef weft_status weft_gl_work(weft_gl *gl, void *context, weft_error *error);

/* Starts the device's thread and runs `first` on it. If `first` fails, the thread ends again. */
weft_status weft_gl_start(weft_gl *gl, weft_gl_work *first, void *context, weft_error *error);

/* Runs `work` with the device's context current, after any earlier requests, and returns its status. Fails at
 * once if the context has been lost. */
weft_status weft_gl_with_context(weft_gl *gl, weft_gl_work *work, void *context, weft_error *error);

/* Has `deferred` run soon with the context current, and does not wait. It replaces any posted function
 * that has not begun. */
void weft_gl_post(weft_gl *gl, void (*deferred)(weft_gl *gl));

/* Fails with the message for a lost context: WEFT_GL_LOST_MESSAGE, and then this platform's other causes. */
weft_status weft_gl_fail_lost(weft_error *error);
#define WEFT_GL_LOST_MESSAGE \
    "The GL context has been lost, with all that was on the device; the GPU may have been reset "

#endif
