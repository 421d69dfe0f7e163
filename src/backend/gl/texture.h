/* Textures. Each is a 2-D array texture, so that one kind of sampler serves a grid of any size. */
#ifndef WEFT_BACKEND_GL_TEXTURE_H
#define WEFT_BACKEND_GL_TEXTURE_H

#include "backend/gl/context.h"
#include "backend/shader/layout.h"

typedef struct weft_gl_texture {
    weft_resident resident;
    GLuint name;
    weft_gl_format format;
    weft_gl_shape shape;
    struct weft_gl_texture *next_spare;
} weft_gl_texture;

/* Any thread may call this, with NULL too. The texture is kept for reuse, up to a bound. */
void weft_gl_release_texture(weft_gl_texture *texture);

/* These two make a visit. Most drivers find a texture's memory only at its first use, so any call may run
 * out, and leave a texture that has none. The second deletes the spares after such a `status`, and passes it
 * on. */
void weft_gl_delete_spares(weft_gl *gl);
weft_status weft_gl_recover(weft_gl *gl, weft_status status);

/* The rest are for a visit. */

/* Its contents are unspecified. `size` is that of the grid. */
weft_status weft_gl_take_texture(weft_gl *gl, weft_gl_format format, const size_t *size,
                                 weft_gl_texture **texture, weft_error *error);

/* Makes a layer of each of these the framebuffer's targets. */
weft_status weft_gl_attach(weft_gl *gl, weft_gl_texture *const *targets, uint32_t count, uint32_t layer,
                           weft_error *error);

/* In transfer.c. These take completed arrays. */
weft_status weft_gl_upload(weft_gl *gl, const weft_array *from, weft_gl_texture **texture, weft_error *error);
weft_status weft_gl_download(weft_gl *gl, weft_gl_texture *texture, const weft_array *to, weft_error *error);

#endif
