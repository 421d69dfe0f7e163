/* Implements platform.h on Linux. It loads libEGL at run time and uses EGL's device extensions, which need no
 * display. */
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

#include "backend/gl/platform.h"

enum { MAX_DEVICES = 32 };

#define EGL_FUNCTIONS(X) \
    X(BindAPI)           \
    X(ChooseConfig) X(CreateContext) X(DestroyContext) X(GetError) X(Initialize) X(MakeCurrent) X(QueryString)

/* weft_gl_count_devices fills this in once. */
static struct {
    PFNEGLGETPROCADDRESSPROC GetProcAddress;
#define AS_MEMBER(name) __typeof__(egl##name) *name; /* NOLINT(bugprone-macro-parentheses): a declarator */
    EGL_FUNCTIONS(AS_MEMBER)
#undef AS_MEMBER
    PFNEGLQUERYDEVICESEXTPROC QueryDevices;
    PFNEGLQUERYDEVICESTRINGEXTPROC QueryDeviceString;
    PFNEGLGETPLATFORMDISPLAYEXTPROC GetPlatformDisplay;
    EGLDeviceEXT devices[MAX_DEVICES];
} egl;

static bool lists(const char *extensions, const char *name) {
    return extensions && strstr(extensions, name);
}

static weft_status load_library(weft_error *error) {
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    egl.GetProcAddress = library ? (PFNEGLGETPROCADDRESSPROC)dlsym(library, "eglGetProcAddress") : NULL;
    if (!egl.GetProcAddress)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "GL needs the library libEGL.so.1 and a driver (on Debian, the packages libegl1 and "
                         "libgl1-mesa-dri): %s",
                         dlerror());
#define AS_LOAD(name) egl.name = (__typeof__(egl.name))dlsym(library, "egl" #name);
    EGL_FUNCTIONS(AS_LOAD)
#undef AS_LOAD
    egl.QueryDevices = (PFNEGLQUERYDEVICESEXTPROC)egl.GetProcAddress("eglQueryDevicesEXT");
    egl.QueryDeviceString = (PFNEGLQUERYDEVICESTRINGEXTPROC)egl.GetProcAddress("eglQueryDeviceStringEXT");
    egl.GetPlatformDisplay = (PFNEGLGETPLATFORMDISPLAYEXTPROC)egl.GetProcAddress("eglGetPlatformDisplayEXT");
    return WEFT_OK;
}

weft_status weft_gl_count_devices(uint32_t *count, uint32_t *real_count, weft_error *error) {
    WEFT_TRY(load_library(error));
    EGLDeviceEXT found[MAX_DEVICES];
    EGLint found_count = 0;
    if (!lists(egl.QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_EXT_platform_device") ||
        !egl.QueryDevices(MAX_DEVICES, found, &found_count) || found_count == 0)
        return weft_fail(
            error, WEFT_ERROR_DEVICE,
            "libEGL.so.1 finds no driver with EGL_EXT_platform_device (on Debian, Mesa's is in the "
            "packages libegl-mesa0 and libgl1-mesa-dri)");
    *count = 0;
    for (int wants_software = 0; wants_software < 2; wants_software++) {
        *real_count = *count;
        for (EGLint i = 0; i < found_count; i++)
            if (lists(egl.QueryDeviceString(found[i], EGL_EXTENSIONS), "EGL_MESA_device_software") ==
                wants_software)
                egl.devices[(*count)++] = found[i];
    }
    return WEFT_OK;
}

static weft_status fail(const char *doing, weft_error *error) {
    return weft_fail(error, WEFT_ERROR_DEVICE, "The GL driver failed to %s (EGL error 0x%04x)", doing,
                     (unsigned)egl.GetError());
}

static bool load_functions(weft_gl_api *api, bool reports_resets) {
    bool has_all = true;
#define AS_LOAD(name) has_all &= (api->name = (__typeof__(api->name))egl.GetProcAddress("gl" #name)) != NULL;
    WEFT_GL_FUNCTIONS(AS_LOAD)
#undef AS_LOAD
    if (has_all && reports_resets && lists((const char *)api->GetString(GL_EXTENSIONS), "GL_EXT_robustness"))
        api->GetGraphicsResetStatus = (GLenum(*)(void))egl.GetProcAddress("glGetGraphicsResetStatusEXT");
    return has_all;
}

weft_status weft_gl_create_context(uint32_t index, weft_gl_api *api, weft_error *error) {
    EGLDisplay display = egl.GetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, egl.devices[index], NULL);
    if (display == EGL_NO_DISPLAY || !egl.Initialize(display, NULL, NULL) || !egl.BindAPI(EGL_OPENGL_ES_API))
        return fail(
            "start; is libgl1-mesa-dri or the GPU's own driver installed, and may this user open /dev/dri?",
            error);

    const EGLint wanted[] = {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, 0, EGL_NONE};
    EGLConfig config = NULL;
    EGLint config_count = 0;
    if (!egl.ChooseConfig(display, wanted, &config, 1, &config_count) || config_count == 0)
        return fail("offer OpenGL ES 3.0", error);

    bool reports_resets =
        lists(egl.QueryString(display, EGL_EXTENSIONS), "EGL_EXT_create_context_robustness");
    const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 3,
                                 reports_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                                : EGL_NONE,
                                 EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    EGLContext context = egl.CreateContext(display, config, EGL_NO_CONTEXT, attributes);
    if (context == EGL_NO_CONTEXT)
        return fail("make an OpenGL ES 3.0 context", error);
    if (egl.MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        load_functions(api, reports_resets))
        return WEFT_OK;
    weft_status status = fail("use a context with no surface", error);
    egl.DestroyContext(display, context);
    return status;
}
