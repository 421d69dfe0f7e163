/* Implements the public calls that create a kernel, change its settings and destroy it. */
#include "runtime/api/kernel.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "front/front.h"
#include "runtime/compile/program_registry.h"
#include "runtime/device/automatic.h"
#include "runtime/exec/schedule.h"
#include "runtime/memory/values.h"

/* Takes ownership of `shared`. It returns NULL if memory is short, or if `shared` is NULL for that reason. */
static weft_kernel *make_kernel(weft_source source, weft_shared_state *shared) {
    weft_kernel *made = shared ? weft_allocate(sizeof *made) : NULL;
    char *text = made ? weft_duplicate(source.text) : NULL;
    if (!text) {
        weft_free(made);
        weft_shared_state_release(shared);
        return NULL;
    }
    made->own =
        (weft_source){text, .lines_before = source.lines_before, .columns_before = source.columns_before};
    made->shared = shared;
    made->constants.kind = WEFT_RECORD;
    return made;
}

weft_status weft_kernel_create(weft_device *device, const char *source, weft_kernel **kernel,
                               weft_error *error) {
    if (!device || !source || !kernel)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The device, the source or the place for the kernel is NULL");
    weft_kernel *made = make_kernel((weft_source){.text = source}, weft_shared_state_create());
    if (!made)
        return weft_fail_memory(error);
    made->settings.device = device;
    made->settings.precision = WEFT_PRECISION_AUTOMATIC;
    *kernel = made;
    return WEFT_OK;
}

static void forget_code(weft_kernel *kernel) {
    weft_variant_release(kernel->variant);
    weft_variant_release(kernel->other_variant);
    weft_program_release(kernel->program);
    weft_schedule_release(kernel->schedule);
    kernel->schedule = NULL;
    kernel->variant = kernel->other_variant = NULL;
    kernel->fallback_reason = NULL;
    kernel->calls_glsl = false;
    kernel->program = NULL;
    kernel->version++;
}

void weft_kernel_destroy(weft_kernel *kernel) {
    if (!kernel)
        return;
    weft_kernel_clear_functions(kernel);
    weft_release_value(&kernel->constants);
    weft_shared_state_release(kernel->shared);
    weft_job_release(&kernel->call.job);
    weft_free((void *)kernel->own.text);
    weft_free(kernel);
}

typedef struct addition {
    weft_kernel *kernel;
    weft_source source;
} addition;

static void check_room_for_result(weft_job *job, const weft_kernel *kernel) {
    uint32_t results = 1;
    for (uint32_t i = 1; i < kernel->sources.count; i++)
        results += (kernel->sources.items[i].flags & WEFT_FUNCTION_MAPPED) != 0;
    if (results == WEFT_MAX_RESULTS)
        weft_job_fail(job, WEFT_ERROR_LIMIT, (weft_span){0}, "A kernel may have at most %d mapped functions",
                      WEFT_MAX_RESULTS - 1);
}

static void add_one(weft_job *job, void *context) {
    const addition *added = context;
    weft_kernel *kernel = added->kernel;
    weft_source source = added->source;
    if (source.flags & WEFT_FUNCTION_MAPPED)
        check_room_for_result(job, kernel);
    source.text = weft_job_copy_text(job, source.text, strlen(source.text));
    if (!source.name && source.flags & WEFT_FUNCTION_GLSL)
        source.name = "";
    source.name = source.name ? weft_job_copy_text(job, source.name, strlen(source.name))
                              : weft_read_function_name(job, &source);
    if (!source.name)
        weft_job_fail(job, WEFT_ERROR_ARGUMENT, (weft_span){0},
                      "The added function has no name; give it one");
    if (kernel->sources.count == 0)
        WEFT_PUSH(job, kernel->sources, kernel->own);
    WEFT_PUSH(job, kernel->sources, source);
}

static void add_each(weft_job *job, void *context) {
    const addition *added = context;
    weft_declarations functions = weft_split_functions(job, &added->source);
    for (uint32_t i = 0; i < functions.count; i++)
        add_one(job, &(addition){added->kernel, functions.items[i]});
}

static weft_status add(weft_kernel *kernel, void (*work)(weft_job *, void *), weft_source source,
                       weft_error *error) {
    if (!kernel || !source.text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the function's source is NULL");
    uint32_t count = kernel->sources.count;
    kernel->storage.error = error;
    weft_status status = weft_job_run(&kernel->storage, work, &(addition){kernel, source});
    if (status == WEFT_OK)
        forget_code(kernel);
    else
        kernel->sources.count = count;
    return status;
}

weft_status weft_kernel_define(weft_kernel *kernel, const weft_definition *function, weft_error *error) {
    if (!function)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The function's definition is NULL");
    unsigned outer = function->flags / WEFT_OUTER_ARGUMENT;
    if (outer && (outer & (outer - 1) || function->flags % WEFT_FUNCTION_FOREIGN || !function->name))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "An outer name needs a name, and of the flags just one WEFT_OUTER and perhaps "
                         "WEFT_FUNCTION_FOREIGN");
    if (function->flags >= 2 * WEFT_OUTER_OPAQUE)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The function's flags are %u, which has a bit with no meaning", function->flags);
    weft_source source = {function->source, function->name, function->flags,
                          .integer_parameters = function->integer_parameters};
    return add(kernel, add_one, source, error);
}

weft_status weft_kernel_add_function(weft_kernel *kernel, const char *name, const char *source,
                                     weft_error *error) {
    return add(kernel, add_one, (weft_source){.text = source, .name = name}, error);
}

weft_status weft_kernel_add_outer_name(weft_kernel *kernel, const char *name, weft_error *error) {
    return weft_kernel_define(kernel, &(weft_definition){name, "", WEFT_OUTER_ARGUMENT, 0}, error);
}

weft_status weft_kernel_add_functions(weft_kernel *kernel, const char *source, weft_error *error) {
    return add(kernel, add_each, (weft_source){.text = source}, error);
}

typedef struct splitting {
    weft_source whole;
    weft_declarations functions;
} splitting;

static void split_script(weft_job *job, void *context) {
    splitting *s = context;
    s->functions = weft_split_script(job, &s->whole);
}

weft_status weft_kernel_create_from_script(weft_device *device, const char *script, weft_kernel **kernel,
                                           weft_error *error) {
    if (!device || !script || !kernel)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The device, the script or the place for the kernel is NULL");
    weft_job job = {.error = error};
    splitting s = {.whole.text = script};
    weft_kernel *made = NULL;
    weft_status status = weft_job_run(&job, split_script, &s);
    if (status == WEFT_OK)
        status = weft_kernel_create(device, s.functions.items[0].text, &made, error);
    if (made) {
        made->own.lines_before = s.functions.items[0].lines_before;
        made->own.columns_before = s.functions.items[0].columns_before;
    }
    for (uint32_t i = 1; status == WEFT_OK && i < s.functions.count; i++)
        status = add(made, add_one, s.functions.items[i], error);
    weft_job_release(&job);
    if (status == WEFT_OK)
        *kernel = made;
    else
        weft_kernel_destroy(made);
    return status;
}

void weft_kernel_clear_functions(weft_kernel *kernel) {
    forget_code(kernel);
    weft_job_release(&kernel->storage);
    memset(&kernel->sources, 0, sizeof kernel->sources);
}

weft_status weft_kernel_snapshot(const weft_kernel *kernel, weft_kernel **snapshot, weft_error *error) {
    weft_kernel *made = make_kernel(kernel->own, weft_shared_state_retain(kernel->shared));
    if (!made)
        return weft_fail_memory(error);
    made->settings = kernel->settings;
    made->loop_limit = kernel->loop_limit;
    memcpy(made->collective_grid, kernel->collective_grid, sizeof made->collective_grid);
    weft_status status = weft_copy_value(&made->constants, &kernel->constants, WEFT_COPY_ARRAYS, error);
    for (uint32_t i = 1; status == WEFT_OK && i < kernel->sources.count; i++)
        status = add(made, add_one, kernel->sources.items[i], error);
    if (status == WEFT_OK)
        *snapshot = made;
    else
        weft_kernel_destroy(made);
    return status;
}

weft_status weft_kernel_set_constant(weft_kernel *kernel, const char *name, weft_value value,
                                     weft_error *error) {
    if (!kernel || !name)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the constant's name is NULL");
    if (weft_check_value(&value, "", NULL) != WEFT_OK) {
        char subject[128];
        (void)snprintf(subject, sizeof subject, "The constant `%.100s`", name);
        return weft_check_value(&value, subject, error);
    }
    kernel->version++;
    return weft_set_field(&kernel->constants, name, &value, error);
}

void weft_kernel_clear_constants(weft_kernel *kernel) {
    weft_release_value(&kernel->constants);
    kernel->constants = (weft_value){WEFT_RECORD, .as.items = {0}};
    kernel->version++;
}

void weft_kernel_set_precision(weft_kernel *kernel, weft_precision precision) {
    kernel->settings.precision = (uint8_t)precision;
    kernel->version++;
}

void weft_kernel_set_loop_limit(weft_kernel *kernel, uint32_t trips) {
    kernel->loop_limit = trips;
    kernel->settings.has_loop_limit = trips > 0;
    kernel->version++;
}

void weft_kernel_set_flags(weft_kernel *kernel, unsigned flags) {
    kernel->settings.flags = (uint8_t)(flags & ~(unsigned)(WEFT_WRITES_IN_PLACE | WEFT_AS_PREPARED));
    kernel->runs_as_prepared = flags & WEFT_AS_PREPARED;
    kernel->may_write = flags & WEFT_WRITES_IN_PLACE;
    kernel->version++;
}

void weft_kernel_set_seed(weft_kernel *kernel, uint64_t seed) {
    kernel->shared->seed = seed;
    kernel->shared->run_count = 0;
}

void weft_kernel_on_warning(weft_kernel *kernel, weft_warning_handler *handler, void *user) {
    kernel->shared->on_warning = handler;
    kernel->shared->warning_user = user;
}

void weft_kernel_on_log(weft_kernel *kernel, weft_log_handler *handler, void *user) {
    kernel->shared->on_log = handler;
    kernel->shared->log_user = user;
}

bool weft_kernel_writes(const weft_kernel *kernel, size_t array) {
    const weft_variant *variant = kernel->variant;
    return variant && weft_variant_has_kinds(variant, &kernel->call) &&
           array < variant->interface.array_count &&
           variant->interface.arrays[weft_call_array_used_for(&kernel->call, (uint32_t)array)].is_written;
}

const char *weft_kernel_field_name(const weft_kernel *kernel, size_t result) {
    const weft_variant *variant = kernel->variant;
    bool has_field = variant && weft_variant_has_kinds(variant, &kernel->call) &&
                     variant->interface.result_names && result < variant->interface.result_count;
    return has_field ? variant->interface.result_names[result] : NULL;
}

void weft_kernel_on_progress(weft_kernel *kernel, weft_progress_handler *handler, void *user) {
    kernel->listener = (weft_listener){handler, user};
}

const weft_device *weft_kernel_device(const weft_kernel *kernel) {
    const weft_automatic_device *automatic = weft_as_automatic(kernel->settings.device);
    if (automatic && (!kernel->variant || atomic_load(&kernel->shared->rerun_reason)))
        return automatic->cpu;
    return kernel->variant ? kernel->variant->device : kernel->settings.device;
}

const char *weft_kernel_fallback_reason(const weft_kernel *kernel) {
    const char *rerun_reason = atomic_load(&kernel->shared->rerun_reason);
    return rerun_reason ? rerun_reason : kernel->fallback_reason;
}
