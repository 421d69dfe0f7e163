/* How an array is laid out in a texture. The layout depends only on the array's type and sizes and on the
 * device's abilities, so a shader and a texture that were made separately agree on it. Nothing here is
 * specific to one graphics API. */
#ifndef WEFT_BACKEND_SHADER_GLSL_LAYOUT_H
#define WEFT_BACKEND_SHADER_GLSL_LAYOUT_H

#include "backend/shader/glsl/abilities.h"
#include "ir/interface.h"

/* This says what a shader finds in one channel of a texel. */
typedef enum weft_gl_coding {
    WEFT_GL_FLOAT,
    WEFT_GL_INT,
    WEFT_GL_UINT,
    WEFT_GL_FLOAT_BITS,  /* the bits of a float32, as a uint */
    WEFT_GL_FLOAT_BYTES, /* one of the four bytes of a float32, divided by 255 */
    WEFT_GL_COLOR        /* a byte of an image, divided by 255 */
} weft_gl_coding;

typedef struct weft_gl_format {
    weft_gl_coding coding;
    uint8_t element_bytes; /* the size of a stored element; a float64 is stored as a float32 */
    uint8_t cell_elements; /* the elements stored for a cell: 1, 2 or 4, since 3 are padded to 4 */
    uint8_t texel_cells;   /* the cells in a texel: 1 or 4 */
} weft_gl_format;

/* Returns the format in which an array is stored. `flags` are those of its weft_array. */
weft_gl_format weft_gl_format_of(const weft_gl_abilities *can, weft_element element, int components,
                                 unsigned flags);

static inline size_t weft_texel_bytes(const weft_gl_format *format) {
    return (size_t)format->element_bytes * format->cell_elements * format->texel_cells;
}

/* Cells fill the texture in order, row after row and layer after layer. A grid whose shape suits a texture
 * keeps its rows, with its planes stacked one above another. Any other grid is reshaped into rows whose
 * length is a power of two. One formula with no division serves both:
 *
 *   place = (x + (y + z * size[1]) * stride) / texel_cells       column = place & (2^shift - 1)
 *   row = place >> shift & (2^layer_shift - 1)                   layer = place >> shift >> layer_shift
 */
typedef struct weft_texture_shape {
    uint32_t width, height, layers;
    uint32_t texels; /* the number of texels that hold cells */
    uint32_t stride, shift, layer_shift;
    bool keeps_rows;
} weft_texture_shape;

weft_texture_shape weft_texture_shape_of(const weft_gl_abilities *can, const size_t size[WEFT_AXIS_COUNT],
                                         uint32_t texel_cells);

/* Returns the number of texels up to which a grid is sure to need only one layer. */
size_t weft_layer_texels(const weft_gl_abilities *can);

#endif
