/* The GL backend's table of functions. On this backend a kernel is a fragment shader, and its result is the
 * texture that the shader is drawn over. */
#include <string.h>

#include "backend/gl/code.h"
#include "backend/gl/platform.h"
#include "backend/gl/texture.h"
#include "base/text.h"

/* A driver's compile time grows much faster than a shader's length. */
enum { MAX_QUICK_SIZE = 5000 };

/* A 64-bit integer takes a few instructions to emulate, and a float64 hundreds. Where there is a fallback,
 * the cost model measures whether some of the first are worth it. */
static bool is_quick_with_wide_numbers(const weft_func *fn) {
    enum { MAX_WIDE_INTEGERS = 64 };
    uint32_t count = 0;
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        if (fn->insts.items[i]->type == WEFT_F64)
            return false;
        count += fn->insts.items[i]->type == WEFT_I64;
    }
    return count <= (fn->interface->has_fallback ? MAX_WIDE_INTEGERS : 0);
}

static const char *soft_refusal(const weft_func *fn) {
    if (fn->insts.count > MAX_QUICK_SIZE)
        return "The kernel has over 5,000 operations once its functions are inlined, and a GL driver may "
               "take minutes to compile it";
    if (fn->is_single && !is_quick_with_wide_numbers(fn))
        return "The kernel has whole numbers that may need more than 32 bits. A GL device has no 64-bit "
               "types, so "
               "there they are emulated, exactly but slowly; `| 0` or a clamp keeps a number within 32 bits";
    return NULL;
}

typedef struct listing {
    const weft_gl *gl;
    const weft_func *fn;
    const char **text;
} listing;

static void list_shaders(weft_job *job, void *context) {
    const listing *l = context;
    weft_gl_shaders shaders = weft_gl_write_shaders(job, l->fn, &l->gl->can);
    weft_text text = {.job = job};
    for (uint32_t i = 0; i < shaders.passes.count; i++)
        weft_text_append(&text, "%s%s", i ? "\n// The next pass.\n" : "", shaders.passes.items[i].text);
    *l->text = text.bytes;
}

static weft_status emit(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text) {
    return strcmp(format, "glsl") == 0 ? weft_job_run(job, list_shaders, &(listing){device->state, fn, text})
                                       : WEFT_OK;
}

typedef struct transfer {
    const weft_array *array;
    weft_gl_texture *texture;
} transfer;

static weft_status run_upload(weft_gl *gl, void *context, weft_error *error) {
    transfer *t = context;
    return weft_gl_upload(gl, t->array, &t->texture, error);
}

static weft_status upload(const weft_device *device, const weft_array *from, weft_resident **resident,
                          weft_error *error) {
    transfer t = {.array = from};
    WEFT_TRY(weft_gl_recover(device->state, weft_gl_with_context(device->state, run_upload, &t, error)));
    *resident = &t.texture->resident;
    return WEFT_OK;
}

static weft_status run_download(weft_gl *gl, void *context, weft_error *error) {
    const transfer *t = context;
    return weft_gl_download(gl, t->texture, t->array, error);
}

static weft_status download(const weft_resident *resident, const weft_array *to, weft_error *error) {
    weft_gl *gl = resident->device->state;
    transfer t = {to, (weft_gl_texture *)resident};
    weft_status status = weft_gl_recover(gl, weft_gl_with_context(gl, run_download, &t, error));
    /* The CPU cannot stand in for a read, so it is tried again now that the spare textures are gone. */
    return status == WEFT_ERROR_MEMORY ? weft_gl_with_context(gl, run_download, &t, error) : status;
}

static void release_resident(weft_resident *resident) {
    weft_gl_release_texture((weft_gl_texture *)resident);
}

static weft_status finish(weft_gl *gl, void *context, weft_error *error) {
    weft_cancellation *cancellation = context;
    if (weft_may_pause(cancellation)) {
        if (!cancellation->has_set_fence)
            gl->api.SetFence();
        cancellation->has_set_fence = !gl->api.IsPastFence();
        if (cancellation->has_set_fence)
            return WEFT_PAUSED;
    } else {
        gl->api.Finish();
    }
    return weft_gl_check(gl, "run the kernel", error);
}

static weft_status wait(const weft_device *device, weft_cancellation *cancellation, weft_error *error) {
    return weft_gl_recover(device->state, weft_gl_with_context(device->state, finish, cancellation, error));
}

static void release_caches(const weft_device *device) {
    weft_gl_delete_spares(device->state);
}

static double thread_weight(const weft_code *code) {
    const weft_gl_code *own = (const weft_gl_code *)code;
    return weft_gl_result_format(&own->gl->can, &own->interface, 0).texel_cells;
}

static const weft_memory memory = {upload, download, release_resident, wait, release_caches, NULL};

const weft_backend weft_gl_backend = {.name = "gl",
                                      .format = "glsl",
                                      .wants_optimized_ir = true,
                                      .runs_glsl = true,
                                      .prefers_float32 = true,
                                      .memory = &memory,
                                      .count = weft_gl_count_devices,
                                      .open = weft_gl_open,
                                      .open_offline = weft_gl_open_offline,
                                      .soft_refusal = soft_refusal,
                                      .compile = weft_gl_compile,
                                      .emit = emit,
                                      .thread_weight = thread_weight,
                                      .launch = weft_gl_launch,
                                      .release = weft_gl_release};
