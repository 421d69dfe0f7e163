/* The GL functions of the double of the GL driver, which count objects, fail on request and take a card's
 * time. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

enum { CONTEXT_LOST = 0x0507, CONTEXT_LOST_WEBGL = 0x9242, UNKNOWN_CONTEXT_RESET = 0x8255 };

static _Atomic failure_kind planned;
static atomic_int calls_left, object_count;
static atomic_bool has_fired;
static void (*_Atomic draw_watcher)(region drawn);
static struct {
    const char *from, *to;
} rewrites[4];
static int rewrite_count;

static _Thread_local GLenum pending_error;
static _Thread_local region scissor;
static _Thread_local bool has_new_program;

void rewrite_shaders(const char *from, const char *to) {
    rewrites[rewrite_count].from = from;
    rewrites[rewrite_count++].to = to;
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
    pending_error = planned == OUT_OF_MEMORY         ? GL_OUT_OF_MEMORY
                    : planned == LOSS_BY_WEBGL_ERROR ? CONTEXT_LOST_WEBGL
                                                     : GL_NO_ERROR;
    return true;
}

/* After an injected loss this discards the driver's own errors, which only result from the calls that were
 * left out. */
static GLenum GetError(void) {
    GLenum error = pending_error;
    pending_error = GL_NO_ERROR;
    while (is_lost() && real.GetError() != GL_NO_ERROR)
        continue;
    return is_lost() && planned == LOSS_BY_ERROR ? CONTEXT_LOST : error ? error : real.GetError();
}

static GLenum GetGraphicsResetStatus(void) {
    return is_lost() && planned == LOSS_BY_STATUS ? UNKNOWN_CONTEXT_RESET : GL_NO_ERROR;
}

static const GLubyte *GetString(GLenum name) {
    const char *renderer = device_letter == 'G'   ? "Test double"
                           : device_letter == 'D' ? "Test double (GeForce)"
                                                  : "Test double (LLVMPIPE)";
    return name == GL_RENDERER ? (const GLubyte *)renderer : real.GetString(name);
}

static GLenum CheckFramebufferStatus(GLenum target) {
    return fails() ? GL_FRAMEBUFFER_UNSUPPORTED : real.CheckFramebufferStatus(target);
}

static GLuint counted(GLuint name) {
    object_count += name != 0;
    return name;
}

static GLuint CreateShader(GLenum kind) {
    return fails() ? 0 : counted(real.CreateShader(kind));
}

static GLuint CreateProgram(void) {
    return fails() ? 0 : counted(real.CreateProgram());
}

static void GenTextures(GLsizei count, GLuint *names) {
    if (!fails()) {
        object_count += count;
        real.GenTextures(count, names);
    }
}

static void DeleteShader(GLuint name) {
    object_count -= name != 0;
    real.DeleteShader(name);
}

static void DeleteProgram(GLuint name) {
    object_count -= name != 0;
    real.DeleteProgram(name);
}

static void DeleteTextures(GLsizei count, const GLuint *names) {
    for (GLsizei i = 0; i < count; i++)
        object_count -= names[i] != 0;
    real.DeleteTextures(count, names);
}

static void Scissor(GLint x, GLint y, GLsizei width, GLsizei height) {
    scissor = (region){x, y, width, height};
    real.Scissor(x, y, width, height);
}

static void DrawArrays(GLenum mode, GLint first, GLsizei count) {
    (void)mode, (void)first, (void)count;
    void (*watcher)(region drawn) = draw_watcher;
    if (watcher)
        watcher(scissor);
    if (!fails() && !play_draw(scissor, has_new_program)) {
        planned = LOSS_BY_STATUS;
        has_fired = true;
    }
    has_new_program = false;
}

static void write_rewritten(FILE *stream, const char *text, const char *end) {
    while (text < end) {
        int i = 0;
        while (i < rewrite_count && strncmp(text, rewrites[i].from, strlen(rewrites[i].from)) != 0)
            i++;
        if (i == rewrite_count) {
            fputc(*text++, stream);
        } else {
            fputs(rewrites[i].to, stream);
            text += strlen(rewrites[i].from);
        }
    }
}

static void ShaderSource(GLuint name, GLsizei count, const GLchar *const *texts, const GLint *lengths) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *stream = open_memstream(&text, &bytes);
    for (GLsizei i = 0; i < count; i++)
        write_rewritten(stream, texts[i], texts[i] + (lengths ? (size_t)lengths[i] : strlen(texts[i])));
    fclose(stream);
    if (!fails())
        real.ShaderSource(name, 1, (const GLchar *[]){text}, NULL);
    free(text);
}

static double bytes_of(GLsizei texels, GLenum format, GLenum type) {
    int channels = format == GL_RGBA || format == GL_RGBA_INTEGER ? 4
                   : format == GL_RGB || format == GL_RGB_INTEGER ? 3
                   : format == GL_RG || format == GL_RG_INTEGER   ? 2
                                                                  : 1;
    return (double)texels * channels * (type <= GL_UNSIGNED_BYTE ? 1 : type <= GL_UNSIGNED_SHORT ? 2 : 4);
}

/* Each row ends with what the card does after the call. */
#define FALLIBLE(X)                                                                                          \
    X(CompileShader, (GLuint name), (name), (void)0)                                                         \
    X(LinkProgram, (GLuint name), (name), (has_new_program = true, play_compiling()))                        \
    X(Finish, (void), (), play_waiting())                                                                    \
    X(Flush, (void), (), play_flush())                                                                       \
    X(FramebufferTextureLayer, (GLenum target, GLenum place, GLuint name, GLint level, GLint layer),         \
      (target, place, name, level, layer), (void)0)                                                          \
    X(TexStorage3D, (GLenum target, GLsizei levels, GLenum format, GLsizei w, GLsizei h, GLsizei d),         \
      (target, levels, format, w, h, d), (void)0)                                                            \
    X(TexSubImage3D,                                                                                         \
      (GLenum target, GLint level, GLint x, GLint y, GLint z, GLsizei w, GLsizei h, GLsizei d,               \
       GLenum format, GLenum type, const void *data),                                                        \
      (target, level, x, y, z, w, h, d, format, type, data), play_transfer(bytes_of(w *h *d, format, type))) \
    X(ReadPixels, (GLint x, GLint y, GLsizei w, GLsizei h, GLenum format, GLenum type, void *data),          \
      (x, y, w, h, format, type, data), (play_waiting(), play_transfer(bytes_of(w * h, format, type))))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists */
#define AS_FUNCTION(name, parameters, arguments, played) \
    static void name parameters {                        \
        if (fails())                                     \
            return;                                      \
        begin_real_work();                               \
        real.name arguments;                             \
        end_real_work();                                 \
        played;                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
FALLIBLE(AS_FUNCTION) /* NOLINT(readability-function-size): the parameters are GL's */

#define OTHERS(X)               \
    X(GetError, )               \
    X(GetString, )              \
    X(CheckFramebufferStatus, ) \
    X(CreateShader, )           \
    X(CreateProgram, )          \
    X(GenTextures, )            \
    X(DeleteShader, ) X(DeleteProgram, ) X(DeleteTextures, ) X(Scissor, ) X(DrawArrays, ) X(ShaderSource, )

void *find_patched(const char *name) {
#define AS_ROW(function, ...) {"gl" #function, (void *)(function)},
    static const struct {
        const char *name;
        void *function;
    } rows[] = {{"glGetGraphicsResetStatusEXT", (void *)GetGraphicsResetStatus},
                FALLIBLE(AS_ROW) OTHERS(AS_ROW)};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        if (strcmp(rows[i].name, name) == 0)
            return rows[i].function;
    return NULL;
}
