/* Making, setting up and destroying kernels. */
#include "kernel.h"

#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "exports.h"
#include "frame.h"

static const napi_type_tag kernel_tag = {0x3fa8c60e51d7429b, 0xa4e92b7708c5d1f3};

typedef struct weft_addon_warning {
    struct weft_addon_warning *next;
    char message[];
} warning;

/* No script may run while the engine holds pointers into arrays, so warnings wait until it returns. */
static void keep_warning(void *user, const char *message) {
    weft_addon_kernel *kernel = user;
    size_t bytes = strlen(message) + 1;
    warning *kept = malloc(sizeof *kept + bytes);
    if (!kept)
        return;
    kept->next = NULL;
    memcpy(kept->message, message, bytes);
    warning **end = &kernel->warnings;
    while (*end)
        end = &(*end)->next;
    *end = kept;
}

static void free_warnings(warning *first) {
    while (first) {
        warning *next = first->next;
        free(first);
        first = next;
    }
}

napi_value weft_addon_take_warnings(napi_env env, weft_addon_kernel *kernel) {
    warning *first = kernel->warnings;
    if (!first)
        return NULL;
    kernel->warnings = NULL;
    napi_value list, text;
    uint32_t count = 0;
    bool ok = weft_addon_napi_ok(env, napi_create_array(env, &list));
    for (const warning *each = first; ok && each; each = each->next)
        ok = weft_addon_napi_ok(env, napi_create_string_utf8(env, each->message, NAPI_AUTO_LENGTH, &text)) &&
             weft_addon_napi_ok(env, napi_set_element(env, list, count++, text));
    free_warnings(first);
    return ok ? list : NULL;
}

static void release_kernel(weft_addon_kernel *kernel) {
    weft_kernel_destroy(kernel->kernel);
    weft_addon_pool_release(&kernel->constants);
    free_warnings(kernel->warnings);
    *kernel = (weft_addon_kernel){0};
}

static void finalize_kernel(napi_env env, void *kernel, void *hint) {
    (void)env, (void)hint;
    release_kernel(kernel);
    free(kernel);
}

static napi_value wrap_kernel(napi_env env, weft_kernel *created) {
    weft_addon_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        weft_kernel_destroy(created);
        weft_addon_throw_memory(env);
        return NULL;
    }
    kernel->kernel = created;
    weft_kernel_on_warning(created, keep_warning, kernel);
    return weft_addon_wrap(env, &kernel_tag, kernel, finalize_kernel);
}

weft_addon_kernel *weft_addon_unwrap_kernel(napi_env env, napi_value handle) {
    weft_addon_kernel *kernel = weft_addon_unwrap(env, &kernel_tag, handle);
    return kernel && weft_addon_require(env, kernel->kernel, "the kernel has been destroyed") ? kernel : NULL;
}

/* Reads the arguments of a call whose first is a kernel. */
static weft_addon_kernel *kernel_and_arguments(napi_env env, napi_callback_info call, size_t count,
                                               napi_value *arguments) {
    return weft_addon_arguments(env, call, count, arguments) ? weft_addon_unwrap_kernel(env, arguments[0])
                                                             : NULL;
}

napi_value weft_addon_create_kernel(napi_env env, napi_callback_info call) {
    enum { DEVICE, SOURCE, COUNT };
    napi_value arguments[COUNT];
    if (!weft_addon_arguments(env, call, COUNT, arguments))
        return NULL;
    weft_addon_pool pool = {0};
    weft_device *device = weft_addon_unwrap_device(env, arguments[DEVICE]);
    const char *source = device ? weft_addon_text(env, &pool, arguments[SOURCE]) : NULL;
    weft_kernel *kernel;
    weft_error error;
    bool created =
        source && weft_addon_engine_ok(env, weft_kernel_create(device, source, &kernel, &error), &error);
    weft_addon_pool_release(&pool);
    return created ? wrap_kernel(env, kernel) : NULL;
}

napi_value weft_addon_destroy_kernel(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_addon_kernel *kernel = kernel_and_arguments(env, call, 1, &handle);
    if (kernel)
        release_kernel(kernel);
    return NULL;
}

napi_value weft_addon_add_function(napi_env env, napi_callback_info call) {
    enum { KERNEL, NAME, SOURCE, COUNT };
    napi_value arguments[COUNT];
    weft_addon_pool pool = {0};
    weft_addon_kernel *kernel = kernel_and_arguments(env, call, COUNT, arguments);
    const char *source = kernel ? weft_addon_text(env, &pool, arguments[SOURCE]) : NULL;
    const char *name;
    weft_error error;
    if (source && weft_addon_optional_text(env, &pool, arguments[NAME], &name))
        weft_addon_engine_ok(env, weft_kernel_add_function(kernel->kernel, name, source, &error), &error);
    weft_addon_pool_release(&pool);
    return NULL;
}

/* Gives the kernel the constants in `record`, and trades `storage`, which holds them, for the old ones'. */
static void replace_constants(napi_env env, weft_addon_kernel *kernel, const weft_value *record,
                              weft_addon_pool *storage) {
    weft_kernel_clear_constants(kernel->kernel);
    weft_addon_pool old_storage = kernel->constants;
    kernel->constants = *storage;
    *storage = old_storage;

    weft_error error;
    for (size_t i = 0; i < record->as.items.count; i++) {
        weft_status status = weft_kernel_set_constant(kernel->kernel, record->as.items.names[i],
                                                      record->as.items.values[i], &error);
        if (!weft_addon_engine_ok(env, status, &error))
            return;
    }
}

napi_value weft_addon_set_constants(napi_env env, napi_callback_info call) {
    enum { KERNEL, FIELDS, OBJECTS, COUNT };
    napi_value arguments[COUNT];
    weft_addon_pool pool = {0};
    weft_addon_frame frame = {.env = env, .pool = &pool, .copy_arrays = true};
    weft_value record;
    if (weft_addon_arguments(env, call, COUNT, arguments) &&
        weft_addon_frame_open(&frame, arguments[FIELDS], arguments[OBJECTS]) &&
        weft_addon_frame_value(&frame, WEFT_RECORD, &record)) {
        weft_addon_kernel *kernel = weft_addon_unwrap_kernel(env, arguments[KERNEL]);
        if (kernel)
            replace_constants(env, kernel, &record, &pool);
    }
    weft_addon_pool_release(&pool);
    return NULL;
}

napi_value weft_addon_set_options(napi_env env, napi_callback_info call) {
    enum { KERNEL, FLOAT64, FLAGS, LOOP_LIMIT, COUNT };
    napi_value arguments[COUNT];
    weft_addon_kernel *kernel = kernel_and_arguments(env, call, COUNT, arguments);
    bool float64;
    uint32_t flags, loop_limit;
    if (!kernel || !weft_addon_napi_ok(env, napi_get_value_bool(env, arguments[FLOAT64], &float64)) ||
        !weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[FLAGS], &flags)) ||
        !weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[LOOP_LIMIT], &loop_limit)))
        return NULL;
    weft_kernel_set_precision(kernel->kernel, float64 ? WEFT_PRECISION_DOUBLE : WEFT_PRECISION_SINGLE);
    weft_kernel_set_flags(kernel->kernel, flags);
    weft_kernel_set_loop_limit(kernel->kernel, loop_limit);
    return NULL;
}

napi_value weft_addon_set_seed(napi_env env, napi_callback_info call) {
    enum { KERNEL, SEED, COUNT };
    napi_value arguments[COUNT];
    weft_addon_kernel *kernel = kernel_and_arguments(env, call, COUNT, arguments);
    uint64_t seed;
    bool lossless;
    if (kernel &&
        weft_addon_napi_ok(env, napi_get_value_bigint_uint64(env, arguments[SEED], &seed, &lossless)))
        weft_kernel_set_seed(kernel->kernel, seed);
    return NULL;
}
