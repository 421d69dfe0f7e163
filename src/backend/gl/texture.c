/* Creates textures, keeps released ones in a pool of spares for reuse, and attaches textures to the
 * framebuffer. */
#include "backend/gl/texture.h"

#include "base/memory.h"

enum { MAX_SPARE_BYTES = 256 << 20, MAX_SPARE_COUNT = 256 };

static size_t bytes_of(const weft_gl_texture *texture) {
    const weft_texture_shape *shape = &texture->shape;
    return (size_t)shape->width * shape->height * shape->layers * weft_texel_bytes(&texture->format);
}

/* Removes a spare from the pool. The caller holds `spares_lock`. */
static weft_gl_texture *unlink_spare(weft_gl *gl, weft_gl_texture **link) {
    weft_gl_texture *spare = *link;
    *link = spare->next_spare;
    gl->spare_bytes -= bytes_of(spare);
    gl->spare_count--;
    return spare;
}

static void delete_texture(const weft_gl *gl, weft_gl_texture *texture) {
    gl->api.DeleteTextures(1, &texture->name);
    weft_free(texture);
}

/* Keeps the most recently released spares that fit within these bounds, and deletes the rest. */
static void keep_spares(weft_gl *gl, size_t bytes, uint32_t count) {
    weft_gl_texture *unwanted = NULL;
    pthread_mutex_lock(&gl->spares_lock);
    for (weft_gl_texture **link = &gl->spares; *link;) {
        if (count > 0 && bytes_of(*link) <= bytes) {
            count--;
            bytes -= bytes_of(*link);
            link = &(*link)->next_spare;
            continue;
        }
        weft_gl_texture *spare = unlink_spare(gl, link);
        spare->next_spare = unwanted;
        unwanted = spare;
    }
    pthread_mutex_unlock(&gl->spares_lock);
    for (weft_gl_texture *next = NULL; unwanted; unwanted = next) {
        next = unwanted->next_spare;
        delete_texture(gl, unwanted);
    }
}

static void trim_spares(weft_gl *gl) {
    keep_spares(gl, MAX_SPARE_BYTES, MAX_SPARE_COUNT / 2);
}

static weft_status delete_spares(weft_gl *gl, void *context, weft_error *error) {
    (void)context, (void)error;
    keep_spares(gl, 0, 0);
    return WEFT_OK;
}

void weft_gl_delete_spares(weft_gl *gl) {
    weft_gl_with_context(gl, delete_spares, NULL, NULL);
}

weft_status weft_gl_recover(weft_gl *gl, weft_status status) {
    if (status == WEFT_ERROR_MEMORY)
        weft_gl_delete_spares(gl);
    return status;
}

void weft_gl_release_texture(weft_gl_texture *texture) {
    if (!texture)
        return;
    weft_gl *gl = texture->resident.device->state;
    if (weft_gl_is_lost(gl)) {
        weft_free(texture);
        return;
    }
    pthread_mutex_lock(&gl->spares_lock);
    texture->next_spare = gl->spares;
    gl->spares = texture;
    gl->spare_bytes += bytes_of(texture);
    bool has_too_many = ++gl->spare_count > MAX_SPARE_COUNT || gl->spare_bytes > MAX_SPARE_BYTES;
    pthread_mutex_unlock(&gl->spares_lock);
    if (has_too_many)
        weft_gl_post(gl, trim_spares);
}

static bool has_same_storage(const weft_gl_texture *a, const weft_gl_texture *b) {
    return a->enums.internal == b->enums.internal && a->shape.width == b->shape.width &&
           a->shape.height == b->shape.height && a->shape.layers == b->shape.layers;
}

static weft_gl_texture *take_spare(weft_gl *gl, const weft_gl_texture *wanted) {
    pthread_mutex_lock(&gl->spares_lock);
    weft_gl_texture **link = &gl->spares;
    while (*link && !has_same_storage(*link, wanted))
        link = &(*link)->next_spare;
    weft_gl_texture *spare = *link ? unlink_spare(gl, link) : NULL;
    pthread_mutex_unlock(&gl->spares_lock);
    return spare;
}

/* Creates the GL texture. Filtering is turned off, because GL treats a float or integer texture with a linear
 * filter as incomplete, and reads it as black. */
static weft_status make_storage(weft_gl *gl, weft_gl_texture *texture, weft_error *error) {
    const weft_gl_api *api = &gl->api;
    const weft_texture_shape *shape = &texture->shape;
    api->GenTextures(1, &texture->name);
    api->BindTexture(GL_TEXTURE_2D_ARRAY, texture->name);
    api->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    api->TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    api->TexStorage3D(GL_TEXTURE_2D_ARRAY, 1, texture->enums.internal, (GLsizei)shape->width,
                      (GLsizei)shape->height, (GLsizei)shape->layers);
    weft_status status = weft_gl_check(gl, "make a texture of this size", error);
    if (status != WEFT_OK)
        api->DeleteTextures(1, &texture->name);
    return status;
}

static weft_gl_format_enums enums_of(weft_gl_format format) {
    /* Each row gives a channel's type, and the internal formats that have 1, 2 and 4 such channels. */
    static const struct {
        GLenum type, internal[3];
    } floats = {GL_FLOAT, {GL_R32F, GL_RG32F, GL_RGBA32F}},
      ints[] = {{GL_BYTE, {GL_R8I, GL_RG8I, GL_RGBA8I}},
                {GL_SHORT, {GL_R16I, GL_RG16I, GL_RGBA16I}},
                {GL_INT, {GL_R32I, GL_RG32I, GL_RGBA32I}}},
      uints[] = {{GL_UNSIGNED_BYTE, {GL_R8UI, GL_RG8UI, GL_RGBA8UI}},
                 {GL_UNSIGNED_SHORT, {GL_R16UI, GL_RG16UI, GL_RGBA16UI}},
                 {GL_UNSIGNED_INT, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}}};
    static const GLenum float_channels[] = {GL_RED, GL_RG, GL_RGBA};
    static const GLenum integer_channels[] = {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER};
    /* Halving turns 1, 2 and 4 into the indices 0, 1 and 2. */
    int count = format.cell_elements * format.texel_cells / 2, size = format.element_bytes / 2;
    switch (format.coding) {
    case WEFT_GL_FLOAT:
        return (weft_gl_format_enums){floats.internal[count], float_channels[count], floats.type};
    case WEFT_GL_INT:
        return (weft_gl_format_enums){ints[size].internal[count], integer_channels[count], ints[size].type};
    case WEFT_GL_UINT:
    case WEFT_GL_FLOAT_BITS:
        return (weft_gl_format_enums){uints[size].internal[count], integer_channels[count], uints[size].type};
    case WEFT_GL_FLOAT_BYTES:
    case WEFT_GL_COLOR: break;
    }
    return (weft_gl_format_enums){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
}

weft_status weft_gl_take_texture(weft_gl *gl, weft_gl_format format, const size_t *size,
                                 weft_gl_texture **texture, weft_error *error) {
    weft_gl_texture wanted = {.resident.device = gl->device,
                              .format = format,
                              .enums = enums_of(format),
                              .shape = weft_texture_shape_of(&gl->can, size, format.texel_cells)};
    if (wanted.shape.layers > gl->can.layers)
        return weft_fail(error, WEFT_ERROR_LIMIT,
                         "A grid of %zu x %zu x %zu is too large for this GL device's textures", size[0],
                         size[1], size[2]);
    weft_gl_texture *spare = take_spare(gl, &wanted);
    weft_gl_texture *made = spare ? spare : weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    wanted.name = made->name;
    weft_status status = spare ? WEFT_OK : make_storage(gl, &wanted, error);
    if (status == WEFT_ERROR_MEMORY) {
        keep_spares(gl, 0, 0);
        status = make_storage(gl, &wanted, error);
    }
    if (status != WEFT_OK) {
        weft_free(made);
        return status;
    }
    *made = wanted;
    *texture = made;
    return WEFT_OK;
}

weft_status weft_gl_attach(weft_gl *gl, weft_gl_texture *const *targets, uint32_t count, uint32_t layer,
                           weft_error *error) {
    GLenum buffers[WEFT_SHADER_MAX_TARGETS];
    for (uint32_t i = 0; i < count || i < gl->target_count; i++) {
        buffers[i] = GL_COLOR_ATTACHMENT0 + i;
        gl->api.FramebufferTextureLayer(GL_FRAMEBUFFER, buffers[i], i < count ? targets[i]->name : 0, 0,
                                        i < count ? (GLint)layer : 0);
    }
    if (count != gl->drawn_count)
        gl->api.DrawBuffers((GLsizei)count, buffers);
    gl->target_count = count > gl->target_count ? count : gl->target_count;
    gl->drawn_count = 0;
    /* A failure leaves the last targets attached, and a draw would overwrite them. In a browser, where asking
     * is slow, attaching allocates nothing and fails only with the whole context. */
    if (!gl->can.is_in_browser)
        WEFT_TRY(weft_gl_check(gl, "draw on a texture", error));
    gl->target_count = gl->drawn_count = count;
    GLenum status = gl->api.CheckFramebufferStatus(GL_FRAMEBUFFER);
    if (status == GL_FRAMEBUFFER_COMPLETE)
        return WEFT_OK;
    WEFT_TRY(weft_gl_check(gl, "draw on a texture", error));
    return weft_fail(error, WEFT_ERROR_DEVICE,
                     "The GL device cannot draw on this kind of texture (status 0x%04x)", status);
}
