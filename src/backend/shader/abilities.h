/* The limits and driver quirks of a device, as far as they affect the shaders and the layout of textures. */
#ifndef WEFT_BACKEND_SHADER_ABILITIES_H
#define WEFT_BACKEND_SHADER_ABILITIES_H

#include <stdbool.h>
#include <stdint.h>

/* These are Weft's own upper bounds, which are beyond what drivers offer. */
enum { WEFT_SHADER_MAX_TARGETS = 8, WEFT_SHADER_MAX_SAMPLERS = 32, WEFT_SHADER_MAX_WORDS = 4096 };

/* This names the GLSL function that reads one texel fastest on a device. */
typedef enum weft_texel_read {
    WEFT_TEXEL_FETCH,           /* texelFetch */
    WEFT_TEXEL_SAMPLE_AT_LEVEL, /* textureLod, because a fetch takes llvmpipe more than twice as long */
    WEFT_TEXEL_SAMPLE           /* texture, because SwiftShader reads lane by lane when it is given a level */
} weft_texel_read;

typedef struct weft_gl_abilities {
    uint32_t side;                      /* the largest width or height of a texture, a power of two */
    uint32_t layers, targets, samplers; /* the most texture layers, render targets and samplers */
    uint32_t words;                     /* the most 32-bit words in a shader's uniforms */
    uint32_t loop_trips; /* the trips after which the driver silently ends a fragment's loops, or 0 */
    weft_texel_read reading;
    bool is_in_browser;
    bool renders_floats;       /* float textures can be render targets */
    bool reads_any_channels;   /* a readback may use the driver's preferred format */
    bool loses_exit_values;    /* a value can change after its lane has left a loop; see control.c */
    bool keeps_grouping;       /* `invariant` stops the reassociation of floats; see grouping.c */
    bool needs_no_anchors;     /* floats need not be tied to an invariant output; see shader.c */
    bool min_favours_one_side; /* min and max return a fixed operand if the two are equal or unordered */
    bool rounds_correctly;     /* division and sqrt are correctly rounded */
} weft_gl_abilities;

#endif
