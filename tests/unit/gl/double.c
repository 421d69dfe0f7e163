/* Implements the test double of the GL platform by patching a real context's table of functions; see
 * double.h. */
#include "double.h"

#include <stdatomic.h>
#include <string.h>

#include "backend/gl/platform.h"

enum { CONTEXT_LOST = 0x0507, CONTEXT_LOST_WEBGL = 0x9242, UNKNOWN_CONTEXT_RESET = 0x8255 };

static const char *devices;
static uint32_t software_index;
static _Atomic failure_kind planned;
static atomic_int open_count, calls_left, object_count;
static atomic_bool has_fired;
static void (*_Atomic draw_watcher)(region drawn);

/* Each device has its own thread. */
static _Thread_local struct {
    weft_gl_api api;
    char letter;
    GLenum error;
    region scissor;
} real;

void present_devices(const char *letters) {
    devices = letters;
}

int tries_to_open(void) {
    return open_count;
}

void inject_failure(failure_kind kind, int call) {
    planned = kind;
    calls_left = call;
}

bool end_failure(void) {
    calls_left = 0;
    return atomic_exchange(&has_fired, false);
}

int live_objects(void) {
    return object_count;
}

void watch_draws(void (*watcher)(region drawn)) {
    draw_watcher = watcher;
}

static bool is_lost(void) {
    return has_fired && planned != OUT_OF_MEMORY;
}

static bool fails(void) {
    if (calls_left == 0 || atomic_fetch_sub(&calls_left, 1) > 1)
        return is_lost();
    has_fired = true;
    real.error = planned == OUT_OF_MEMORY         ? GL_OUT_OF_MEMORY
                 : planned == LOSS_BY_WEBGL_ERROR ? CONTEXT_LOST_WEBGL
                                                  : GL_NO_ERROR;
    return true;
}

/* After an injected loss this discards the driver's own errors, which only result from the calls that were
 * left out. */
static GLenum GetError(void) {
    GLenum error = real.error;
    real.error = GL_NO_ERROR;
    while (is_lost() && real.api.GetError() != GL_NO_ERROR)
        continue;
    return is_lost() && planned == LOSS_BY_ERROR ? CONTEXT_LOST : error ? error : real.api.GetError();
}

static GLenum GetGraphicsResetStatus(void) {
    return is_lost() && planned == LOSS_BY_STATUS ? UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

static const GLubyte *GetString(GLenum name) {
    const char *renderer = real.letter == 'G' ? "Test double" : "Test double (LLVMPIPE)";
    return name == GL_RENDERER ? (const GLubyte *)renderer : real.api.GetString(name);
}

static GLenum CheckFramebufferStatus(GLenum target) {
    return fails() ? GL_FRAMEBUFFER_UNSUPPORTED : real.api.CheckFramebufferStatus(target);
}

static GLuint counted(GLuint name) {
    object_count += name != 0;
    return name;
}

static GLuint CreateShader(GLenum kind) {
    return fails() ? 0 : counted(real.api.CreateShader(kind));
}

static GLuint CreateProgram(void) {
    return fails() ? 0 : counted(real.api.CreateProgram());
}

static void GenTextures(GLsizei count, GLuint *names) {
    if (!fails()) {
        object_count += count;
        real.api.GenTextures(count, names);
    }
}

static void DeleteShader(GLuint name) {
    object_count -= name != 0;
    real.api.DeleteShader(name);
}

static void DeleteProgram(GLuint name) {
    object_count -= name != 0;
    real.api.DeleteProgram(name);
}

static void DeleteTextures(GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++)
        object_count -= names[i] != 0;
    real.api.DeleteTextures(count, names);
}

static void Scissor(GLint x, GLint y, GLsizei width, GLsizei height) {
    real.scissor = (region){x, y, width, height};
    real.api.Scissor(x, y, width, height);
}

static void DrawArrays(GLenum mode, GLint first, GLsizei count) {
    void (*watcher)(region drawn) = draw_watcher;
    if (watcher)
        watcher(real.scissor);
    if (!fails())
        real.api.DrawArrays(mode, first, count);
}

#define FALLIBLE(X)                                                                                  \
    X(CompileShader, (GLuint name), (name))                                                          \
    X(LinkProgram, (GLuint name), (name))                                                            \
    X(Finish, (void), ())                                                                            \
    X(Flush, (void), ())                                                                             \
    X(ShaderSource, (GLuint name, GLsizei count, const GLchar *const *texts, const GLint *lengths),  \
      (name, count, texts, lengths))                                                                 \
    X(FramebufferTextureLayer, (GLenum target, GLenum place, GLuint name, GLint level, GLint layer), \
      (target, place, name, level, layer))                                                           \
    X(TexStorage3D, (GLenum target, GLsizei levels, GLenum format, GLsizei w, GLsizei h, GLsizei d), \
      (target, levels, format, w, h, d))                                                             \
    X(TexSubImage3D,                                                                                 \
      (GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei w, GLsizei h, GLsizei d,       \
       GLenum format, GLenum type, const void *data),                                                \
      (target, level, x, y, z, w, h, d, format, type, data))                                         \
    X(ReadPixels, (GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type, void *data),  \
      (x, y, w, h, format, type, data))

#define AS_FUNCTION(name, parameters, arguments) \
    static void name parameters {                \
        if (!fails())                            \
            real.api.name arguments;             \
    }
FALLIBLE(AS_FUNCTION) /* NOLINT(readability-function-size): the parameters are GL's */

static void patch(weft_gl_api *api) {
    real.api = *api;
#define AS_PATCH(name, ...) api->name = name;
    FALLIBLE(AS_PATCH)
    api->GetError = GetError;
    api->GetGraphicsResetStatus = GetGraphicsResetStatus;
    api->GetString = GetString;
    api->CheckFramebufferStatus = CheckFramebufferStatus;
    api->CreateShader = CreateShader;
    api->CreateProgram = CreateProgram;
    api->GenTextures = GenTextures;
    api->DeleteShader = DeleteShader;
    api->DeleteProgram = DeleteProgram;
    api->DeleteTextures = DeleteTextures;
    api->Scissor = Scissor;
    api->DrawArrays = DrawArrays;
}

WRAP(weft_status, weft_gl_count_devices, uint32_t *count, uint32_t *real_count, weft_error *error) {
    if (!*devices)
        return weft_fail(error, WEFT_ERROR_DEVICE, "The test double has no driver");
    WEFT_TRY(__real_weft_gl_count_devices(count, real_count, error));
    software_index = *count - 1;
    *count = (uint32_t)strlen(devices);
    *real_count = (uint32_t)strcspn(devices, "s");
    return WEFT_OK;
}

WRAP(weft_status, weft_gl_create_context, uint32_t index, weft_gl_api *api, weft_error *error) {
    open_count++;
    real.letter = devices[index];
    if (real.letter == 'x')
        return weft_fail(error, WEFT_ERROR_DEVICE, "The test double will not start");
    WEFT_TRY(__real_weft_gl_create_context(software_index, api, error));
    patch(api);
    return WEFT_OK;
}
