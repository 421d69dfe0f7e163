/* The platform layer of the GL backend, which finds devices and creates contexts. egl.c implements it on
 * Linux, and src/web/webgl.c in a browser. */
#ifndef WEFT_BACKEND_GL_PLATFORM_H
#define WEFT_BACKEND_GL_PLATFORM_H

#include "backend/gl/api.h"
#include "base/error.h"

/* Implements `count` of weft_backend. It must have succeeded before a context is created. */
weft_status weft_gl_count_devices(uint32_t *count, uint32_t *real_count, weft_error *error);

/* Creates a context with no surface, makes it current on this thread for good, and fills in `api`. */
weft_status weft_gl_create_context(uint32_t index, weft_gl_api *api, weft_error *error);

#endif
