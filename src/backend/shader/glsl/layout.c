/* Chooses the texel format and the texture shape for an array; see layout.h. */
#include "backend/shader/glsl/layout.h"

/* Fragments are shaded in blocks of up to 4 by 4, and llvmpipe gives its threads tiles of 64 by 64. So a
 * small texture should be a few blocks high, and as wide as that leaves it. */
enum { MIN_WIDTH = 16, MIN_HEIGHT = 8, USUAL_WIDTH = 2048, LAYER_SHIFT = 11, SHIFT_PAST_ANY_SIDE = 15 };

weft_gl_format weft_gl_format_of(const weft_gl_abilities *can, weft_element element, int components,
                                 unsigned flags) {
    uint8_t elements = components == 3 ? WEFT_MAX_VECTOR : (uint8_t)components;
    if (flags & WEFT_ARRAY_IMAGE)
        return (weft_gl_format){WEFT_GL_COLOR, 1, elements, 1};
    if (weft_element_is_integer(element)) {
        bool is_signed = element == WEFT_INT8 || element == WEFT_INT16 || element == WEFT_INT32;
        return (weft_gl_format){is_signed ? WEFT_GL_INT : WEFT_GL_UINT, (uint8_t)weft_element_bytes(element),
                                elements, 1};
    }
    bool packs_four = components == 1 && (flags & WEFT_ARRAY_PACKINGS) == WEFT_ARRAY_FOUR_TO_A_TEXEL;
    weft_gl_format format = {WEFT_GL_FLOAT, sizeof(float), elements, packs_four ? WEFT_MAX_VECTOR : 1};
    if (flags & WEFT_ARRAY_AS_BYTES || !can->renders_floats)
        format.coding = elements == 1 && !packs_four ? WEFT_GL_FLOAT_BYTES : WEFT_GL_FLOAT_BITS;
    return format;
}

size_t weft_layer_texels(const weft_gl_abilities *can) {
    return (size_t)can->side << LAYER_SHIFT;
}

static uint32_t choose_shift(const weft_gl_abilities *can, size_t texels) {
    uint32_t shift = 0;
    while ((2U << shift) <= USUAL_WIDTH && ((size_t)MIN_HEIGHT << (shift + 1)) <= texels)
        shift++;
    while ((2U << shift) <= can->side && ((size_t)1 << (shift + LAYER_SHIFT)) < texels)
        shift++;
    return shift < 2 ? 2 : shift;
}

weft_texture_shape weft_texture_shape_of(const weft_gl_abilities *can, const size_t size[WEFT_AXIS_COUNT],
                                         uint32_t texel_cells) {
    size_t rows = size[1] * size[2];
    size_t texels = (size[0] * rows + texel_cells - 1) / texel_cells;
    weft_texture_shape shape = {.layers = 1, .texels = (uint32_t)texels, .layer_shift = SHIFT_PAST_ANY_SIDE};
    shape.keeps_rows = texel_cells == 1 && size[0] >= MIN_WIDTH && size[0] <= can->side &&
                       rows >= MIN_HEIGHT && rows <= can->side;
    if (shape.keeps_rows) {
        shape.width = (uint32_t)size[0];
        shape.height = (uint32_t)rows;
        shape.shift = SHIFT_PAST_ANY_SIDE;
        shape.stride = 1U << shape.shift;
        return shape;
    }
    shape.stride = (uint32_t)size[0];
    shape.shift = choose_shift(can, texels);
    shape.width = 1U << shape.shift;
    shape.height = texels ? (uint32_t)((texels - 1) >> shape.shift) + 1 : 1;
    if (shape.height > 1U << LAYER_SHIFT) {
        shape.layers = ((shape.height - 1) >> LAYER_SHIFT) + 1;
        shape.layer_shift = LAYER_SHIFT;
        shape.height = 1U << LAYER_SHIFT;
    }
    return shape;
}
