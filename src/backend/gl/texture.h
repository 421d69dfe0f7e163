/* The textures that hold arrays on a GL device. Each is a 2-D array texture, so that one kind of sampler
 * serves a grid of any size. */
#ifndef WEFT_BACKEND_GL_TEXTURE_H
#define WEFT_BACKEND_GL_TEXTURE_H

#include "backend/gl/context.h"
#include "backend/shader/glsl/layout.h"

/* These are the three enums by which GL's calls name a texel format. */
typedef struct weft_gl_format_enums {
    GLenum internal, channels, type;
} weft_gl_format_enums;

typedef struct weft_gl_texture {
    weft_resident resident;
    GLuint name;
    weft_gl_format format;
    weft_gl_format_enums enums;
    weft_texture_shape shape;
    struct weft_gl_texture *next_spare;
} weft_gl_texture;

/* Returns a texture to the pool, which has a bounded size. Any thread may call this, and `texture` may be
 * NULL. */
void weft_gl_release_texture(weft_gl_texture *texture);

/* The first of these empties the pool. The second does so only if `status` is WEFT_ERROR_MEMORY, and returns
 * `status`: most drivers allocate a texture's memory only at its first use, so any call may run out and leave
 * a texture without memory in the pool. Both make the context current themselves. */
void weft_gl_delete_spares(weft_gl *gl);
weft_status weft_gl_recover(weft_gl *gl, weft_status status);

/* The remaining functions need the context to be current. */

/* Takes a texture for a grid of `size` from the pool, or creates one. Its contents are unspecified. */
weft_status weft_gl_take_texture(weft_gl *gl, weft_gl_format format, const size_t *size,
                                 weft_gl_texture **texture, weft_error *error);

/* Makes one layer of each of these textures a render target of the framebuffer. */
weft_status weft_gl_attach(weft_gl *gl, weft_gl_texture *const *targets, uint32_t count, uint32_t layer,
                           weft_error *error);

/* These copy an array to a new texture and back; see transfer.c. The array's sizes and strides must all be
 * filled in. */
weft_status weft_gl_upload(weft_gl *gl, const weft_array *from, weft_gl_texture **texture, weft_error *error);
weft_status weft_gl_download(weft_gl *gl, weft_gl_texture *texture, const weft_array *to, weft_error *error);

#endif
