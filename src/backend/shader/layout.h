/* How an array lies in a texture. It follows from the array's kind and sizes and the device's abilities
 * alone, so a shader and a texture that were made apart agree on it. */
#ifndef WEFT_BACKEND_SHADER_LAYOUT_H
#define WEFT_BACKEND_SHADER_LAYOUT_H

#include "backend/gl/api.h"
#include "backend/shader/abilities.h"
#include "ir/interface.h"

/* What a shader finds in a channel. */
typedef enum weft_gl_coding {
    WEFT_GL_FLOAT,
    WEFT_GL_INT,
    WEFT_GL_UINT,
    WEFT_GL_FLOAT_BITS,  /* a float32's, as a uint */
    WEFT_GL_FLOAT_BYTES, /* one of a float32's four bytes, over 255 */
    WEFT_GL_COLOR        /* a byte, over 255 */
} weft_gl_coding;

typedef struct weft_gl_format {
    weft_gl_coding coding;
    GLenum internal, channels, type; /* for GL's calls */
    uint8_t element_bytes;           /* float64 is held as float32 */
    uint8_t cell_elements;           /* three components take the room of four */
    uint8_t texel_cells;             /* 1 or 4 */
} weft_gl_format;

/* `flags` are a weft_array's. */
weft_gl_format weft_gl_format_of(const weft_gl_abilities *can, weft_element element, int components,
                                 unsigned flags);

static inline size_t weft_gl_texel_bytes(const weft_gl_format *format) {
    return (size_t)format->element_bytes * format->cell_elements * format->texel_cells;
}

/* Cells fill the texture in their order, row after row and layer after layer. A grid of a good shape keeps
 * it, with its planes one above another; any other is folded into rows whose length is a power of two. One
 * formula with no division serves both:
 *
 *   place = (x + (y + z * size[1]) * stride) / texel_cells       column = place & (2^shift - 1)
 *   row = place >> shift & (2^layer_shift - 1)                   layer = place >> shift >> layer_shift
 */
typedef struct weft_gl_shape {
    uint32_t width, height, layers;
    uint32_t texels; /* that hold cells */
    uint32_t stride, shift, layer_shift;
    bool keeps_rows;
} weft_gl_shape;

weft_gl_shape weft_gl_shape_of(const weft_gl_abilities *can, const size_t size[WEFT_AXIS_COUNT],
                               uint32_t texel_cells);

/* No grid of this many texels or fewer has a second layer. */
size_t weft_gl_layer_texels(const weft_gl_abilities *can);

#endif
