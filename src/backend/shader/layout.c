/* Chooses the texel format and the texture shape for an array; see layout.h. */
#include "backend/shader/layout.h"

/* Fragments are shaded in blocks of up to 4 by 4, and llvmpipe gives its threads tiles of 64 by 64. So a
 * small texture should be a few blocks high, and as wide as that leaves it. */
enum { MIN_WIDTH = 16, MIN_HEIGHT = 8, USUAL_WIDTH = 2048, LAYER_SHIFT = 11, SHIFT_PAST_ANY_SIDE = 15 };

static weft_gl_format integer_format(weft_element element, uint8_t elements) {
    static const struct {
        weft_gl_coding coding;
        GLenum type, internal[3];
    } formats[] = {
        [WEFT_INT8] = {WEFT_GL_INT, GL_BYTE, {GL_R8I, GL_RG8I, GL_RGBA8I}},
        [WEFT_UINT8] = {WEFT_GL_UINT, GL_UNSIGNED_BYTE, {GL_R8UI, GL_RG8UI, GL_RGBA8UI}},
        [WEFT_INT16] = {WEFT_GL_INT, GL_SHORT, {GL_R16I, GL_RG16I, GL_RGBA16I}},
        [WEFT_UINT16] = {WEFT_GL_UINT, GL_UNSIGNED_SHORT, {GL_R16UI, GL_RG16UI, GL_RGBA16UI}},
        [WEFT_INT32] = {WEFT_GL_INT, GL_INT, {GL_R32I, GL_RG32I, GL_RGBA32I}},
        [WEFT_UINT32] = {WEFT_GL_UINT, GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}},
    };
    static const GLenum channels[] = {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER};
    return (weft_gl_format){formats[element].coding,
                            formats[element].internal[elements / 2],
                            channels[elements / 2],
                            formats[element].type,
                            (uint8_t)weft_element_bytes(element),
                            elements,
                            1};
}

static weft_gl_format float_format(uint8_t elements, bool as_bits) {
    static const GLenum internal[] = {GL_R32F, GL_RG32F, GL_RGBA32F};
    static const GLenum channels[] = {GL_RED, GL_RG, GL_RGBA};
    if (!as_bits)
        return (weft_gl_format){WEFT_GL_FLOAT,
                                internal[elements / 2],
                                channels[elements / 2],
                                GL_FLOAT,
                                sizeof(float),
                                elements,
                                1};
    if (elements == 1)
        return (weft_gl_format){WEFT_GL_FLOAT_BYTES, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE,
                                sizeof(float),       1,        1};
    weft_gl_format format = integer_format(WEFT_UINT32, elements);
    format.coding = WEFT_GL_FLOAT_BITS;
    return format;
}

weft_gl_format weft_gl_format_of(const weft_gl_abilities *can, weft_element element, int components,
                                 unsigned flags) {
    uint8_t elements = components == 3 ? WEFT_MAX_VECTOR : (uint8_t)components;
    if (flags & WEFT_ARRAY_IMAGE)
        return (weft_gl_format){WEFT_GL_COLOR, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 1, elements, 1};
    if (weft_element_is_integer(element))
        return integer_format(element, elements);
    bool packs_four = components == 1 && (flags & WEFT_ARRAY_PACKINGS) == WEFT_ARRAY_FOUR_TO_A_TEXEL;
    weft_gl_format format = float_format(packs_four ? WEFT_MAX_VECTOR : elements,
                                         flags & WEFT_ARRAY_AS_BYTES || !can->renders_floats);
    format.cell_elements = elements;
    format.texel_cells = packs_four ? WEFT_MAX_VECTOR : 1;
    return format;
}

size_t weft_gl_layer_texels(const weft_gl_abilities *can) {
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

weft_gl_shape weft_gl_shape_of(const weft_gl_abilities *can, const size_t size[WEFT_AXIS_COUNT],
                               uint32_t texel_cells) {
    size_t rows = size[1] * size[2];
    size_t texels = (size[0] * rows + texel_cells - 1) / texel_cells;
    weft_gl_shape shape = {.layers = 1, .texels = (uint32_t)texels, .layer_shift = SHIFT_PAST_ANY_SIDE};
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
