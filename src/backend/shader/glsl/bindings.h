/* The contract between fragment shaders and the host that draws them: the passes, and the samplers to bind.
 */
#ifndef WEFT_BACKEND_SHADER_GLSL_BINDINGS_H
#define WEFT_BACKEND_SHADER_GLSL_BINDINGS_H

#include "backend/shader/glsl/layout.h"
#include "backend/shader/words.h"

/* As a word's index, this selects the shape of the render targets in place of a sampler's. */
enum { WEFT_SHADER_OF_TARGETS = UINT16_MAX + 1 };

/* A pass is one draw over the whole grid. Its render targets are its results, followed by the status target
 * if there is one. */
typedef struct weft_gl_pass {
    const char *text;
    uint8_t results[WEFT_SHADER_MAX_TARGETS];
    uint32_t result_count;
} weft_gl_pass;

typedef struct weft_gl_shaders {
    WEFT_VECTOR(weft_gl_pass) passes;
    WEFT_VECTOR(uint32_t) arrays; /* for each sampler `weft_array<n>`, the index of the array that it reads */
    weft_cell_code cell;
} weft_gl_shaders;

/* Returns the value of a word that holds a field of a texture's shape. */
static inline uint32_t weft_texture_shape_field(const weft_texture_shape *shape, weft_word_kind kind) {
    switch (kind) {
    case WEFT_WORD_STRIDE: return shape->stride;
    case WEFT_WORD_WIDTH: return shape->width;
    case WEFT_WORD_HEIGHT: return shape->height;
    case WEFT_WORD_SHIFT: return shape->shift;
    default: return shape->layer_shift;
    }
}

#endif
