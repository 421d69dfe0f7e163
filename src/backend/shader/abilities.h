#ifndef WEFT_BACKEND_SHADER_ABILITIES_H
#define WEFT_BACKEND_SHADER_ABILITIES_H

#include <stdbool.h>
#include <stdint.h>

/* Ours, which are past what drivers offer. */
enum { WEFT_GL_MAX_TARGETS = 8, WEFT_GL_MAX_SAMPLERS = 32, WEFT_GL_MAX_WORDS = 4096 };

/* The quickest way to read one texel. */
typedef enum weft_gl_reading {
    WEFT_GL_FETCH,
    WEFT_GL_SAMPLE_AT_LEVEL, /* a fetch takes llvmpipe more than twice as long */
    WEFT_GL_SAMPLE           /* given a level, SwiftShader reads for each lane apart */
} weft_gl_reading;

/* What a device can do, as far as that shapes textures and shaders. */
typedef struct weft_gl_abilities {
    uint32_t side; /* of a texture; a power of two */
    uint32_t layers, targets, samplers;
    uint32_t words;      /* of a shader's uniforms */
    uint32_t loop_trips; /* after which the driver silently ends all of a fragment's loops; 0 for never */
    weft_gl_reading reading;
    bool is_in_browser;
    bool renders_floats;
    bool reads_any_channels;   /* may use the form of glReadPixels that the driver prefers */
    bool loses_exit_values;    /* see control.c */
    bool keeps_grouping;       /* of float arithmetic, given `invariant`; see grouping.c */
    bool needs_no_pins;        /* see shader.c */
    bool min_favours_one_side; /* where its operands are equal or unordered; and so does max */
    bool rounds_correctly;     /* `/` and sqrt */
} weft_gl_abilities;

#endif
