/* Opening a GL device, and checking its context for errors. */
#ifndef WEFT_BACKEND_GL_CONTEXT_H
#define WEFT_BACKEND_GL_CONTEXT_H

#include "backend/gl/thread.h"

/* Implements `open` of weft_backend. */
weft_status weft_gl_open(weft_device *device, const weft_host *host, weft_error *error);

/* Implements `open_offline` of weft_backend, for a device with WebGL 2's minimum limits and float targets. */
weft_status weft_gl_open_offline(weft_device *device, weft_error *error);

/* Turns any error that GL has recorded since the last check into a status. `doing` completes the message "The
 * GL device failed to ...". The context must be current. */
weft_status weft_gl_check(weft_gl *gl, const char *doing, weft_error *error);

#endif
