/* The EGL of the double of the GL driver. It lists made-up devices, and each is a context of the machine's
 * software renderer. */
#define EGL_NO_X11
#pragma GCC visibility push(default)
#include <EGL/egl.h>
#pragma GCC visibility pop
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

static const char *devices = "G";
static atomic_int list_count, open_count;

_Thread_local weft_gl_api real;
_Thread_local char device_letter;

__attribute__((constructor)) static void read_environment(void) {
    const char *name = getenv("GL_DOUBLE_CARD");
    if (!name)
        return;
    bool is_discrete = strcmp(name, "discrete") == 0;
    devices = is_discrete ? "D" : "G";
    play_card(is_discrete ? DISCRETE_CARD : INTEGRATED_CARD);
}

void present_devices(const char *letters) {
    devices = letters;
}

int tries_to_list(void) {
    return list_count;
}

int tries_to_open(void) {
    return open_count;
}

static void *real_symbol(const char *name) {
    return dlsym(dlopen(REAL_EGL, RTLD_NOW | RTLD_LOCAL), name);
}

#define REAL(name) ((__typeof__(egl##name) *)real_symbol("egl" #name))
#define REAL_EXTENSION(type, name) ((type)REAL(GetProcAddress)("egl" #name))

/* A device's handle is the address of its letter. */
static EGLBoolean query_devices(EGLint capacity, EGLDeviceEXT *found, EGLint *count) {
    list_count++;
    for (*count = 0; *count < capacity && devices[*count]; ++*count)
        found[*count] = (EGLDeviceEXT)&devices[*count];
    return EGL_TRUE;
}

static const char *query_device_string(EGLDeviceEXT device, EGLint name) {
    (void)name;
    return *(const char *)device == 's' ? "EGL_MESA_device_software" : "";
}

static EGLDisplay get_platform_display(EGLenum platform, void *device, const EGLint *attributes) {
    enum { MOST_DEVICES = 32 };
    EGLDeviceEXT found[MOST_DEVICES];
    EGLint count = 0;
    open_count++;
    device_letter = *(const char *)device;
    play_starting();
    REAL_EXTENSION(PFNEGLQUERYDEVICESEXTPROC, QueryDevicesEXT)(MOST_DEVICES, found, &count);
    for (EGLint i = 0; i < count && device_letter != 'x'; i++)
        if (strstr(REAL_EXTENSION(PFNEGLQUERYDEVICESTRINGEXTPROC, QueryDeviceStringEXT)(found[i],
                                                                                        EGL_EXTENSIONS),
                   "EGL_MESA_device_software"))
            return REAL_EXTENSION(PFNEGLGETPLATFORMDISPLAYEXTPROC, GetPlatformDisplayEXT)(platform, found[i],
                                                                                          attributes);
    return EGL_NO_DISPLAY;
}

typedef __eglMustCastToProperFunctionPointerType function;

function eglGetProcAddress(const char *procname) {
    if (strcmp(procname, "eglQueryDevicesEXT") == 0)
        return (function)query_devices;
    if (strcmp(procname, "eglQueryDeviceStringEXT") == 0)
        return (function)query_device_string;
    if (strcmp(procname, "eglGetPlatformDisplayEXT") == 0)
        return (function)get_platform_display;
    void *patched = find_patched(procname);
    return patched ? (function)patched : REAL(GetProcAddress)(procname);
}

EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read, EGLContext ctx) {
#define AS_LOAD(name) real.name = (__typeof__(real.name))REAL(GetProcAddress)("gl" #name);
    WEFT_GL_FUNCTIONS(AS_LOAD)
    return REAL(MakeCurrent)(dpy, draw, read, ctx);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): The lists come with their own. */
#define FORWARD(type, name, parameters, arguments) \
    type egl##name parameters {                    \
        return REAL(name) arguments;               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

FORWARD(EGLBoolean, BindAPI, (EGLenum api), (api))
FORWARD(EGLBoolean, ChooseConfig,
        (EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs, EGLint config_size,
         EGLint *num_config),
        (dpy, attrib_list, configs, config_size, num_config))
FORWARD(EGLContext, CreateContext,
        (EGLDisplay dpy, EGLConfig config, EGLContext share_context, const EGLint *attrib_list),
        (dpy, config, share_context, attrib_list))
FORWARD(EGLBoolean, DestroyContext, (EGLDisplay dpy, EGLContext ctx), (dpy, ctx))
FORWARD(EGLint, GetError, (void), ())
FORWARD(EGLBoolean, Initialize, (EGLDisplay dpy, EGLint *major, EGLint *minor), (dpy, major, minor))
FORWARD(const char *, QueryString, (EGLDisplay dpy, EGLint name), (dpy, name))
