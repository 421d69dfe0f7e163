/* Copies between arrays and textures: directly if the array is laid out as the texels are, and otherwise
 * through a staging buffer. */
#include <string.h>

#include "backend/gl/texture.h"
#include "base/memory.h"

/* This describes how texels are laid out in host memory during a transfer. */
typedef struct host_layout {
    GLenum channels, type;
    size_t texel_bytes;
} host_layout;

/* A driver copies the data of each call into memory of its own, and many drivers count its bytes in 32 bits,
 * so one call moves no more than this. */
enum { MAX_MOVE_BYTES = 64 << 20 };

static uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Moves every texel that holds cells. Each call moves whole rows within one layer, and a final call moves the
 * partly filled last row. */
static weft_status move_texels(weft_gl *gl, weft_gl_texture *texture, host_layout layout, char *data,
                               bool is_upload, weft_error *error) {
    const weft_texture_shape *shape = &texture->shape;
    for (uint32_t done = 0; done < shape->texels;) {
        uint32_t left = shape->texels - done;
        uint32_t layer = done / shape->width / shape->height;
        uint32_t row = done / shape->width % shape->height;
        uint32_t width = smaller(left, shape->width);
        uint32_t height = smaller(smaller(left, MAX_MOVE_BYTES / (uint32_t)layout.texel_bytes) / width,
                                  shape->height - row);
        char *at = data + done * layout.texel_bytes;
        if (is_upload) {
            gl->api.TexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, (GLint)row, (GLint)layer, (GLsizei)width,
                                  (GLsizei)height, 1, layout.channels, layout.type, at);
        } else {
            if (layer > 0)
                WEFT_TRY(weft_gl_attach(gl, &texture, 1, layer, error));
            gl->api.ReadPixels(0, (GLint)row, (GLsizei)width, (GLsizei)height, layout.channels, layout.type,
                               at);
        }
        done += width * height;
    }
    return weft_gl_check(gl, is_upload ? "take an array" : "give a result", error);
}

static bool matches_texels(const weft_array *array, const weft_gl_texture *texture, host_layout layout) {
    size_t row = array->size[0] * (size_t)array->components;
    return (array->size[1] < 2 || array->row_stride == row) &&
           (array->size[2] < 2 || array->plane_stride == row * array->size[1]) &&
           row * array->size[1] * array->size[2] * weft_element_bytes(array->element) ==
               texture->shape.texels * layout.texel_bytes &&
           weft_element_bytes(array->element) == texture->format.element_bytes;
}

static void copy_elements(char *to, const char *from, size_t count, size_t to_size, size_t from_size) {
    if (to_size == from_size) {
        memcpy(to, from, count * to_size);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (to_size == sizeof(float))
            ((float *)to)[i] = (float)((const double *)from)[i];
        else
            ((double *)to)[i] = ((const float *)from)[i];
}

/* Copies between the array and a staging buffer whose cells are `cell_bytes` apart. If those cells have no
 * unused channels, it copies a row at a time. */
static void restage(const weft_array *array, char *staged, size_t cell_bytes, size_t staged_size,
                    bool is_upload) {
    size_t size = weft_element_bytes(array->element);
    size_t components = (size_t)array->components;
    size_t run = cell_bytes == components * staged_size ? array->size[0] : 1;
    for (size_t row = 0; row < array->size[1] * array->size[2]; row++) {
        char *own =
            (char *)array->data +
            (row / array->size[1] * array->plane_stride + row % array->size[1] * array->row_stride) * size;
        for (size_t x = 0; x < array->size[0];
             x += run, staged += run * cell_bytes, own += run * components * size)
            if (is_upload)
                copy_elements(staged, own, run * components, staged_size, size);
            else
                copy_elements(own, staged, run * components, size, staged_size);
    }
}

static weft_status transfer(weft_gl *gl, weft_gl_texture *texture, host_layout layout,
                            const weft_array *array, bool is_upload, weft_error *error) {
    if (matches_texels(array, texture, layout))
        return move_texels(gl, texture, layout, array->data, is_upload, error);
    bool fits = texture->shape.texels <= SIZE_MAX / layout.texel_bytes;
    char *staged = fits ? weft_allocate(texture->shape.texels * layout.texel_bytes) : NULL;
    if (!staged)
        return weft_fail_memory(error);
    size_t cell_bytes = layout.texel_bytes / texture->format.texel_cells;
    if (is_upload)
        restage(array, staged, cell_bytes, texture->format.element_bytes, true);
    weft_status status = move_texels(gl, texture, layout, staged, is_upload, error);
    if (!is_upload && status == WEFT_OK)
        restage(array, staged, cell_bytes, texture->format.element_bytes, false);
    weft_free(staged);
    return status;
}

static host_layout own_layout(const weft_gl_texture *texture) {
    return (host_layout){texture->enums.channels, texture->enums.type, weft_texel_bytes(&texture->format)};
}

weft_status weft_gl_upload(weft_gl *gl, const weft_array *from, weft_gl_texture **texture,
                           weft_error *error) {
    weft_gl_texture *made = NULL;
    WEFT_TRY(weft_gl_take_texture(gl,
                                  weft_gl_format_of(&gl->can, from->element, from->components, from->flags),
                                  from->size, &made, error));
    gl->api.BindTexture(GL_TEXTURE_2D_ARRAY, made->name);
    weft_status status = transfer(gl, made, own_layout(made), from, true, error);
    if (status == WEFT_OK)
        *texture = made;
    else
        weft_gl_release_texture(made);
    return status;
}

/* Returns whether glReadPixels can return the attached texture in its own format. The answer is cached, since
 * in a browser each query goes to another process. */
static bool reads_own_channels(weft_gl *gl, const weft_gl_texture *texture) {
    int8_t *answer =
        &gl->reads_own_channels[texture->enums.type == GL_FLOAT][texture->format.cell_elements > 1];
    if (!*answer) {
        GLint channels = 0;
        GLint type = 0;
        gl->api.GetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &channels);
        gl->api.GetIntegerv(GL_IMPLEMENTATION_COLOR_READ_TYPE, &type);
        *answer = (GLenum)channels == texture->enums.channels && (GLenum)type == texture->enums.type ? 1 : -1;
    }
    return *answer > 0;
}

/* Returns the layout in which to read the texture back. A driver must support four channels, and may offer
 * one other format. */
static host_layout readable_layout(weft_gl *gl, const weft_gl_texture *texture) {
    host_layout own = own_layout(texture);
    if (own.channels == GL_RGBA || own.channels == GL_RGBA_INTEGER ||
        (gl->can.reads_any_channels && reads_own_channels(gl, texture)))
        return own;
    return (host_layout){own.type == GL_FLOAT ? GL_RGBA : GL_RGBA_INTEGER, own.type,
                         WEFT_MAX_VECTOR * sizeof(float)};
}

weft_status weft_gl_download(weft_gl *gl, weft_gl_texture *texture, const weft_array *to, weft_error *error) {
    WEFT_TRY(weft_gl_attach(gl, &texture, 1, 0, error));
    return transfer(gl, texture, readable_layout(gl, texture), to, false, error);
}
