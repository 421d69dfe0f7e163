/* Compiling and running kernels. Both take a frame that holds the list of arguments, then the grid. */
#include "exports.h"
#include "frame.h"
#include "kernel.h"

enum { KERNEL, FIELDS, OBJECTS, RESULT, COMPONENTS, ARGUMENT_COUNT };

typedef struct launch {
    napi_value given[ARGUMENT_COUNT];
    weft_addon_frame frame;
    weft_addon_kernel *kernel;
    weft_value arguments;
    weft_value result;
} launch;

static bool read_launch(napi_env env, napi_callback_info call, weft_addon_pool *pool, launch *read) {
    read->frame = (weft_addon_frame){.env = env, .pool = pool};
    read->result.kind = WEFT_ARRAY;
    if (!weft_addon_arguments(env, call, ARGUMENT_COUNT, read->given) ||
        !weft_addon_frame_open(&read->frame, read->given[FIELDS], read->given[OBJECTS]))
        return false;
    read->kernel = weft_addon_unwrap_kernel(env, read->given[KERNEL]);
    return read->kernel && weft_addon_frame_value(&read->frame, WEFT_LIST, &read->arguments) &&
           weft_addon_frame_shape(&read->frame, &read->result.as.array);
}

static napi_value prepare(napi_env env, launch *job) {
    weft_array *result = &job->result.as.array;
    result->element = WEFT_FLOAT32;
    weft_error error;
    weft_status status = weft_kernel_prepare(job->kernel->kernel, job->arguments.as.items.values,
                                             job->arguments.as.items.count, result, &error);
    napi_value components;
    if (!weft_addon_engine_ok(env, status, &error) ||
        !weft_addon_napi_ok(env, napi_create_int32(env, result->components, &components)))
        return NULL;
    return components;
}

static napi_value run(napi_env env, launch *job) {
    weft_array *result = &job->result.as.array;
    if (!weft_addon_napi_ok(env, napi_get_value_int32(env, job->given[COMPONENTS], &result->components)) ||
        !weft_addon_require(env, result->components > 0, "a result has at least one component") ||
        !weft_addon_frame_attach(&job->frame, job->given[RESULT], result))
        return NULL;
    weft_error error;
    weft_status status = weft_kernel_run(job->kernel->kernel, job->arguments.as.items.values,
                                         job->arguments.as.items.count, job->result, &error);
    return weft_addon_engine_ok(env, status, &error) ? weft_addon_take_warnings(env, job->kernel) : NULL;
}

static napi_value with_launch(napi_env env, napi_callback_info call, napi_value (*step)(napi_env, launch *)) {
    weft_addon_pool pool = {0};
    launch job;
    napi_value answer = read_launch(env, call, &pool, &job) ? step(env, &job) : NULL;
    weft_addon_pool_release(&pool);
    return answer;
}

napi_value weft_addon_prepare(napi_env env, napi_callback_info call) {
    return with_launch(env, call, prepare);
}

napi_value weft_addon_run(napi_env env, napi_callback_info call) {
    return with_launch(env, call, run);
}

napi_value weft_addon_compile_count(napi_env env, napi_callback_info call) {
    (void)call;
    napi_value count;
    return weft_addon_napi_ok(env, napi_create_double(env, (double)weft_compile_count(), &count)) ? count
                                                                                                  : NULL;
}
