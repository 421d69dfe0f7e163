/* Copies pictures from the page into textures, and shows textures on a canvas, without passing the pixels
 * through WebAssembly's memory. */
#include "backend/gl/code.h"
#include "backend/gl/draw.h"
#include "backend/gl/texture.h"
#include "runtime/memory/buffer.h"
#include "web/web.h"
#include "web/webgl.h"

/* Copies a picture into the bound texture, starting at `row`. It returns false if the browser refuses. */
WEFT_IMPORT(picture, upload) bool weft_js_upload_picture(uint32_t index, uint32_t row);

/* This shader draws a texture on the canvas, with the addressing of the GL backend's layout.h. It flips y,
 * because an image has its top row first and a canvas its bottom row. */
static const char presenter_text[] =
    "#version 300 es\n"
    "precision highp float; precision highp int;\n"
    "uniform uvec4 weft_words[1]; uniform highp sampler2DArray weft_array0; out vec4 color;\n"
    "void main() {\n"
    "  ivec4 shape = ivec4(weft_words[0]);\n"
    "  int place = int(gl_FragCoord.x) + (shape.w - 1 - int(gl_FragCoord.y)) * shape.x;\n"
    "  int row = place >> shape.y;\n"
    "  ivec3 at = ivec3(place & (1 << shape.y) - 1, row & (1 << shape.z) - 1, row >> shape.z);\n"
    "  color = texelFetch(weft_array0, at, 0);\n"
    "}\n";

static weft_status present(weft_gl *gl, void *context, weft_error *error) {
    const weft_buffer *image = context;
    const weft_resident *resident = image->residents;
    while (resident->device != gl->device)
        resident = resident->next;
    const weft_gl_texture *texture = (const weft_gl_texture *)resident;
    weft_gl_program *presenter = &gl->host->presenter;
    char log[WEFT_GL_LOG_BYTES] = "";
    if (!presenter->name && !weft_gl_link(gl, presenter_text, 1, presenter, log)) {
        presenter->name = 0;
        WEFT_TRY(weft_gl_check(gl, "show the picture", error));
        return weft_fail(error, WEFT_ERROR_DEVICE, "The GL device cannot show a picture: %.800s", log);
    }
    weft_gl_band whole = {0, 0, (uint32_t)image->array.size[0], (uint32_t)image->array.size[1]};
    const weft_texture_shape *shape = &texture->shape;
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, 0);
    gl->api.UseProgram(presenter->name);
    gl->api.Uniform4uiv(presenter->words, 1,
                        (GLuint[]){shape->stride, shape->shift, shape->layer_shift, whole.height});
    gl->api.ActiveTexture(GL_TEXTURE0);
    gl->api.BindTexture(GL_TEXTURE_2D_ARRAY, texture->name);
    gl->api.Viewport(0, 0, (GLsizei)whole.width, (GLsizei)whole.height);
    weft_gl_shade(gl, whole);
    return weft_gl_check(gl, "show the picture", error);
}

weft_status weft_web_show(weft_buffer *image, weft_device *gl, weft_error *error) {
    const weft_resident *resident = NULL;
    WEFT_TRY(weft_check_readable(image, error));
    weft_note_wanted(image, WEFT_ON_GPU);
    WEFT_TRY(weft_bring_to_device(image, gl, &resident, error));
    return weft_gl_with_context(gl->state, present, image, error);
}

bool weft_web_is_on_gpu(const weft_buffer *buffer) {
    return atomic_load(&buffer->sides) == 1U << WEFT_ON_GPU;
}

static weft_status fill_planes(weft_gl *gl, const weft_array *image, weft_gl_texture *texture,
                               bool keeps_rows, weft_error *error) {
    gl->api.BindTexture(GL_TEXTURE_2D_ARRAY, texture->name);
    if (!keeps_rows)
        WEFT_TRY(weft_gl_attach(gl, &texture, 1, 0, error));
    for (uint32_t z = 0; z < image->size[2]; z++) {
        if (!weft_js_upload_picture(z, keeps_rows ? z * (uint32_t)image->size[1] : 0))
            return weft_fail(error, WEFT_ERROR_ARGUMENT, "The browser will not give the pixels of a picture");
        if (!keeps_rows)
            gl->api.ReadPixels(0, 0, (GLsizei)image->size[0], (GLsizei)image->size[1], GL_RGBA,
                               GL_UNSIGNED_BYTE, (char *)image->data + z * image->plane_stride);
    }
    return weft_gl_check(gl, "take a picture", error);
}

/* Uploads the pictures into the image's texture. If that texture would not keep the image's rows, each
 * picture goes to a temporary texture instead and is read back to the host. A 2D canvas could give those
 * bytes too, but it alters translucent pixels. */
static weft_status take(weft_gl *gl, void *context, weft_error *error) {
    enum { LEAST_SIDE = 16 };
    weft_buffer *image = context;
    const size_t *size = image->array.size;
    if (size[0] > gl->can.side || size[1] > gl->can.side)
        return weft_fail(error, WEFT_ERROR_LIMIT, "A picture is larger than a texture");
    bool keeps_rows = weft_texture_shape_of(&gl->can, size, 1).keeps_rows;
    size_t plane[] = {size[0] > LEAST_SIDE ? size[0] : LEAST_SIDE,
                      size[1] > LEAST_SIDE ? size[1] : LEAST_SIDE, 1};
    weft_gl_format format = weft_gl_format_of(&gl->can, WEFT_UINT8, WEFT_MAX_VECTOR, WEFT_ARRAY_IMAGE);
    weft_gl_texture *texture = NULL;
    WEFT_TRY(weft_gl_take_texture(gl, format, keeps_rows ? size : plane, &texture, error));
    weft_status status = fill_planes(gl, &image->array, texture, keeps_rows, error);
    if (status == WEFT_OK && keeps_rows)
        weft_note_written(image, &texture->resident);
    else
        weft_gl_release_texture(texture);
    return status;
}

weft_status weft_web_take_pictures(weft_buffer *image, weft_device *gl, weft_error *error) {
    return weft_gl_recover(gl->state, weft_gl_with_context(gl->state, take, image, error));
}
