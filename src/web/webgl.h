/* The state that the WebGL platform layer keeps for each GL device. */
#ifndef WEFT_WEB_WEBGL_H
#define WEFT_WEB_WEBGL_H

#include "backend/gl/thread.h"

typedef struct weft_gl_host {
    weft_gl_program presenter; /* the program that canvas.c draws with; its name is 0 until first use */
} weft_gl_host;

#endif
