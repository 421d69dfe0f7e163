#ifndef WEFT_WEB_WEBGL_H
#define WEFT_WEB_WEBGL_H

#include "backend/gl/thread.h"

typedef struct weft_gl_host {
    weft_gl_program presenter; /* canvas.c; its name is 0 until it is first needed */
} weft_gl_host;

#endif
