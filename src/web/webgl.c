/* Implements the GL backend's platform layer on WebGL. A device's index is the number by which JavaScript
 * knows its context, and weft_gl_with_context makes that context current for the imported GL functions. */
#include "web/webgl.h"

#include "backend/gl/platform.h"
#include "web/web.h"

#define AS_IMPORT(name) WEFT_IMPORT(gl, name) __typeof__(gl##name) weft_webgl_##name;
WEFT_GL_FUNCTIONS(AS_IMPORT)
#undef AS_IMPORT
WEFT_IMPORT(gl, SetFence) void weft_js_set_fence(void);
WEFT_IMPORT(gl, IsPastFence) GLboolean weft_js_is_past_fence(void);

/* These begin and end the use of a context. The first returns false if the context is
 * lost. */
WEFT_IMPORT(gl, enter) bool weft_js_enter(uint32_t number);
WEFT_IMPORT(gl, leave) void weft_js_leave_context(void);

weft_status weft_gl_fail_lost(weft_error *error) {
    return weft_fail(error, WEFT_ERROR_DEVICE,
                     WEFT_GL_LOST_MESSAGE
                     "or the page may have too many contexts, or have called gpu.destroy()");
}

static const weft_gl *visited;

weft_status weft_gl_count_devices(uint32_t *count, uint32_t *real_count, weft_error *error) {
    *count = *real_count = 0;
    return weft_fail(error, WEFT_ERROR_DEVICE, "There is no WebGL 2 here");
}

weft_status weft_gl_create_context(uint32_t index, weft_gl_api *api, weft_error *error) {
    (void)index, (void)error;
#define AS_MEMBER(name) .name = weft_webgl_##name,
    *api = (weft_gl_api){
        .SetFence = weft_js_set_fence, .IsPastFence = weft_js_is_past_fence, WEFT_GL_FUNCTIONS(AS_MEMBER)};
#undef AS_MEMBER
    return WEFT_OK;
}

weft_status weft_gl_with_context(weft_gl *gl, weft_gl_work *work, void *context, weft_error *error) {
    if (weft_gl_is_lost(gl) || !weft_js_enter(gl->device->index)) {
        atomic_store(&gl->device->is_lost, true);
        return weft_gl_fail_lost(error);
    }
    visited = gl;
    weft_status status = work(gl, context, error);
    visited = NULL;
    weft_js_leave_context();
    return status;
}

typedef struct posting {
    void (*deferred)(weft_gl *gl);
} posting;

static weft_status do_chore(weft_gl *gl, void *context, weft_error *error) {
    (void)error;
    ((const posting *)context)->deferred(gl);
    return WEFT_OK;
}

/* Runs the deferred at once. If a context is already current it is this device's, because work on one device
 * touches only that device's textures. */
void weft_gl_post(weft_gl *gl, void (*deferred)(weft_gl *gl)) {
    if (visited)
        deferred(gl);
    else
        weft_gl_with_context(gl, do_chore, &(posting){deferred}, NULL);
}

weft_status weft_gl_start(weft_gl *gl, weft_gl_work *first, void *context, weft_error *error) {
    gl->host = weft_allocate(sizeof *gl->host);
    weft_status status = gl->host ? weft_gl_with_context(gl, first, context, error) : weft_fail_memory(error);
    if (status != WEFT_OK)
        weft_free(gl->host);
    return status;
}
