/* The limits and driver quirks of a device, as far as they affect the shaders and the layout of textures. */
#ifndef WEFT_BACKEND_SHADER_GLSL_ABILITIES_H
#define WEFT_BACKEND_SHADER_GLSL_ABILITIES_H

#include "backend/shader/quirks.h"

/* These are Weft's own upper bounds, which are beyond what drivers offer. */
enum { WEFT_SHADER_MAX_TARGETS = 8, WEFT_SHADER_MAX_SAMPLERS = 32 };

/* This names the GLSL function that reads one texel fastest on a device. */
typedef enum weft_texel_read {
    WEFT_TEXEL_FETCH,           /* texelFetch */
    WEFT_TEXEL_SAMPLE_AT_LEVEL, /* textureLod, because a fetch takes llvmpipe more than twice as long */
    WEFT_TEXEL_SAMPLE           /* texture, because SwiftShader reads lane by lane when it is given a level */
} weft_texel_read;

typedef struct weft_gl_abilities {
    uint32_t side;                      /* the largest width or height of a texture, a power of two */
    uint32_t layers, targets, samplers; /* the most texture layers, render targets and samplers */
    weft_shader_quirks quirks;
    weft_texel_read reading;
    bool is_in_browser;
    bool renders_floats;     /* float textures can be render targets */
    bool reads_any_channels; /* a readback may use the driver's preferred format */
} weft_gl_abilities;

#endif
