/* Opens a GL device: creates its context, and finds out its limits and which driver quirks apply. Also turns
 * GL's error flags into a status. */
#include "backend/gl/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/gl/platform.h"
#include "base/memory.h"

enum { MAX_SIDE = 16384, LLVMPIPE_LOOP_TRIPS = 65535, CONTEXT_LOST = 0x0507, CONTEXT_LOST_WEBGL = 0x9242 };

/* With this limit on a loop's trips, a counter that steps by 1 to an unknown bound fits in 32 bits. */
enum { MOST_REPEATS = 1 << 30 };

/* These are the minimum limits that OpenGL ES 3.0 and WebGL 2 guarantee. */
static const weft_gl_abilities minimum = {
    .side = 2048, .layers = 256, .targets = 4, .samplers = 16, .quirks.words = 896};

static uint32_t query_limit(const weft_gl *gl, GLenum name, uint32_t most) {
    GLint values[2] = {0};
    gl->api.GetIntegerv(name, values);
    return (uint32_t)values[0] < most ? (uint32_t)values[0] : most;
}

static const char *text_of(const weft_gl *gl, GLenum name) {
    const GLubyte *text = gl->api.GetString(name);
    return text ? (const char *)text : "";
}

/* Searches the whole renderer string, because a layered driver also names the one beneath it, as in "virgl
 * (LLVMPIPE)" and "zink (llvmpipe)". */
static bool is_rendered_by(const weft_gl *gl, const char *name) {
    return strcasestr(text_of(gl, GL_RENDERER), name);
}

static weft_gl_abilities find_abilities(const weft_gl *gl, bool is_minimal) {
    bool is_llvmpipe = is_rendered_by(gl, "llvmpipe");
    bool is_swiftshader = is_rendered_by(gl, "SwiftShader");
    weft_gl_abilities can = minimum;
    can.is_in_browser = strstr(text_of(gl, GL_VERSION), "WebGL");
    if (!is_minimal) {
        uint32_t side = query_limit(gl, GL_MAX_TEXTURE_SIZE, query_limit(gl, GL_MAX_VIEWPORT_DIMS, MAX_SIDE));
        while (2 * can.side <= side)
            can.side *= 2;
        can.layers = query_limit(gl, GL_MAX_ARRAY_TEXTURE_LAYERS, UINT32_MAX);
        can.targets = query_limit(gl, GL_MAX_DRAW_BUFFERS, WEFT_SHADER_MAX_TARGETS);
        can.samplers = query_limit(gl, GL_MAX_TEXTURE_IMAGE_UNITS, WEFT_SHADER_MAX_SAMPLERS);
        can.quirks.words = 4 * query_limit(gl, GL_MAX_FRAGMENT_UNIFORM_VECTORS, WEFT_SHADER_MAX_WORDS / 4);
        can.renders_floats = strstr(text_of(gl, GL_EXTENSIONS), "EXT_color_buffer_float");
        can.quirks.rounds_correctly = is_llvmpipe || is_swiftshader;
        can.reading = is_llvmpipe      ? WEFT_TEXEL_SAMPLE_AT_LEVEL
                      : is_swiftshader ? WEFT_TEXEL_SAMPLE
                                       : WEFT_TEXEL_FETCH;
        /* Under Firefox, `invariant` does not stop Mesa from reassociating float arithmetic. */
        can.quirks.keeps_grouping = is_llvmpipe && !can.is_in_browser;
        can.quirks.needs_no_anchors = can.quirks.min_favours_one_side = is_swiftshader;
        can.reads_any_channels = true;
    }
    /* The remedy costs one test a trip, so it is also used where a layer of Mesa's may hide llvmpipe's name.
     */
    can.quirks.loses_exit_values = is_llvmpipe || strstr(text_of(gl, GL_VERSION), "Mesa");
    can.quirks.loop_trips = is_llvmpipe ? LLVMPIPE_LOOP_TRIPS : 0;
    return can;
}

static bool is_discrete(const weft_gl *gl) {
    static const char *const names[] = {"NVIDIA",     "GeForce",   "Quadro",   "Radeon RX",
                                        "Radeon Pro", "Arc(TM) A", "Arc(TM) B"};
    for (size_t i = 0; i < WEFT_COUNT_OF(names); i++)
        if (is_rendered_by(gl, names[i]))
            return !is_rendered_by(gl, "Tegra") && !is_rendered_by(gl, "RX Vega");
    return false;
}

/* GL tells nothing of a device's speed, so these are the figures of a modest one of each kind. A browser runs
 * GL in another process, and checks and translates each shader. */
static weft_speeds estimate_speeds(const weft_gl *gl) {
    weft_speeds speeds =
        gl->device->is_emulated
            ? (weft_speeds){.work_rate = 8, .cell_rate = 0.03, .memory_rate = 1, .transfer_rate = 2}
        : is_discrete(gl)
            ? (weft_speeds){.work_rate = 2000, .cell_rate = 0.3, .memory_rate = 150, .transfer_rate = 3}
            : (weft_speeds){.work_rate = 200, .cell_rate = 0.2, .memory_rate = 20, .transfer_rate = 3};
    speeds.launch = 20e3;
    speeds.round_trip = gl->can.is_in_browser ? 400e3 : 100e3;
    speeds.compiling = gl->can.is_in_browser ? 50e6 : 20e6;
    speeds.transfer_rate /= gl->can.is_in_browser ? 2 : 1;
    speeds.float64_penalty = 1;
    return speeds;
}

typedef struct open_request {
    weft_device *device;
    bool is_minimal;
} open_request;

static weft_status set_up(weft_gl *gl, void *context, weft_error *error) {
    const open_request *asked = context;
    weft_device *device = asked->device;
    WEFT_TRY(weft_gl_create_context(device->index, &gl->api, error));
    gl->can = find_abilities(gl, asked->is_minimal);
    device->most_repeats = gl->can.quirks.loop_trips ? gl->can.quirks.loop_trips : MOST_REPEATS;
    device->trip_limit = gl->can.quirks.loop_trips ? gl->can.quirks.loop_trips - 1 : WEFT_GPU_TRIP_LIMIT;
    device->is_emulated = is_rendered_by(gl, "llvmpipe") || is_rendered_by(gl, "softpipe") ||
                          is_rendered_by(gl, "SwiftShader") || is_rendered_by(gl, "Microsoft Basic Render");
    device->has_watchdog = true;
    device->speeds = estimate_speeds(gl);
    (void)snprintf(device->description, sizeof device->description, "%s, %s", text_of(gl, GL_RENDERER),
                   text_of(gl, GL_VERSION));

    GLuint framebuffer = 0;
    gl->api.GenFramebuffers(1, &framebuffer);
    gl->api.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->api.Disable(GL_DITHER);
    gl->api.Enable(GL_SCISSOR_TEST);
    gl->api.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return weft_gl_check(gl, "set up its context", error);
}

weft_status weft_gl_open(weft_device *device, const weft_host *host, weft_error *error) {
    (void)host;
    const char *level = getenv("WEFT_GL");
    if (level && *level && strcmp(level, "minimal") != 0)
        return weft_fail(error, WEFT_ERROR_DEVICE, "WEFT_GL is `%s`, but can only be `minimal`", level);
    weft_gl *gl = weft_allocate(sizeof *gl);
    if (!gl)
        return weft_fail_memory(error);
    *gl = (weft_gl){.device = device, .spares_lock = PTHREAD_MUTEX_INITIALIZER};
    atomic_store(&device->is_lost, false); /* an earlier attempt to open it may have set this */
    weft_status status = weft_gl_start(gl, set_up, &(open_request){device, level && *level}, error);
    if (status == WEFT_OK)
        device->state = gl;
    else
        weft_free(gl);
    return status;
}

/* GL keeps one flag for each kind of error, and a lost context may report errors for ever, so the loop that
 * drains them is bounded. */
weft_status weft_gl_check(weft_gl *gl, const char *doing, weft_error *error) {
    enum { KINDS_OF_ERROR = 8 };
    GLenum worst = GL_NO_ERROR;
    bool is_lost = false;
    for (int i = 0; i < KINDS_OF_ERROR; i++) {
        GLenum found = gl->api.GetError();
        if (found == GL_NO_ERROR)
            break;
        is_lost |= found == CONTEXT_LOST || found == CONTEXT_LOST_WEBGL;
        worst = worst == GL_OUT_OF_MEMORY ? worst : found;
    }
    if (is_lost || (gl->api.GetGraphicsResetStatus && gl->api.GetGraphicsResetStatus() != GL_NO_ERROR))
        atomic_store(&gl->device->is_lost, true);
    if (weft_gl_is_lost(gl))
        return weft_gl_fail_lost(error);
    if (worst == GL_OUT_OF_MEMORY)
        return weft_fail(error, WEFT_ERROR_MEMORY, "The GL device has too little memory to %s", doing);
    if (worst != GL_NO_ERROR)
        return weft_fail(error, WEFT_ERROR_DEVICE, "The GL device failed to %s (GL error 0x%04x)", doing,
                         worst);
    return WEFT_OK;
}

weft_status weft_gl_open_offline(weft_device *device, weft_error *error) {
    static weft_gl typical;
    (void)error;
    typical.can = minimum;
    typical.can.renders_floats = true;
    device->state = &typical;
    device->most_repeats = MOST_REPEATS;
    device->trip_limit = WEFT_GPU_TRIP_LIMIT;
    return WEFT_OK;
}
