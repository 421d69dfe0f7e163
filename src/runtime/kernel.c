/* Making a kernel and changing its settings. */
#include "runtime/kernel.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "front/front.h"
#include "runtime/constants.h"

typedef struct addition {
    weft_kernel *kernel;
    weft_source source;
} addition;

static void add_source(weft_job *job, void *context) {
    const addition *added = context;
    const char *name = added->source.name;
    weft_source source = {.text = weft_job_copy_text(job, added->source.text, strlen(added->source.text))};
    if (added->kernel->sources.count > 0) {
        source.name =
            name ? weft_job_copy_text(job, name, strlen(name)) : weft_read_function_name(job, &source);
        if (!source.name)
            weft_job_fail(job, WEFT_ERROR_ARGUMENT, (weft_span){0},
                          "The added function has no name; give it one");
    }
    WEFT_PUSH(job, added->kernel->sources, source);
}

static weft_status add_text(weft_kernel *kernel, weft_source source, weft_error *error) {
    kernel->storage.error = error;
    return weft_job_run(&kernel->storage, add_source, &(addition){kernel, source});
}

static uint64_t fresh_seed(void) {
    static atomic_uint_fast64_t count;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t parts[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, atomic_fetch_add(&count, 1),
                        (uintptr_t)&now};
    return weft_hash(parts, sizeof parts);
}

weft_status weft_kernel_create(weft_device *device, const char *source, weft_kernel **kernel,
                               weft_error *error) {
    if (!device || !source || !kernel)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The device, the source or the place for the kernel is NULL");
    weft_kernel *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->constants.kind = WEFT_RECORD;
    made->settings.device = device;
    made->seed = fresh_seed();
    weft_status status = add_text(made, (weft_source){.text = source}, error);
    if (status == WEFT_OK)
        *kernel = made;
    else
        weft_kernel_destroy(made);
    return status;
}

static void forget_code(weft_kernel *kernel) {
    weft_variant_release(kernel->variant);
    weft_program_release(kernel->program);
    kernel->variant = NULL;
    kernel->program = NULL;
}

void weft_kernel_destroy(weft_kernel *kernel) {
    if (!kernel)
        return;
    forget_code(kernel);
    weft_clear_constants(&kernel->constants);
    weft_job_release(&kernel->call.job);
    weft_job_release(&kernel->storage);
    weft_free(kernel);
}

weft_status weft_kernel_add_function(weft_kernel *kernel, const char *name, const char *source,
                                     weft_error *error) {
    if (!kernel || !source)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the function's source is NULL");
    WEFT_TRY(add_text(kernel, (weft_source){source, name}, error));
    forget_code(kernel);
    return WEFT_OK;
}

weft_status weft_kernel_set_constant(weft_kernel *kernel, const char *name, weft_value value,
                                     weft_error *error) {
    if (!kernel || !name)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the constant's name is NULL");
    char subject[128];
    (void)snprintf(subject, sizeof subject, "The constant `%.100s`", name);
    WEFT_TRY(weft_check_value(&value, subject, error));
    return weft_set_constant(&kernel->constants, name, &value, error);
}

void weft_kernel_clear_constants(weft_kernel *kernel) {
    weft_clear_constants(&kernel->constants);
}

void weft_kernel_set_precision(weft_kernel *kernel, weft_precision precision) {
    kernel->settings.precision = (uint8_t)precision;
}

void weft_kernel_set_loop_limit(weft_kernel *kernel, uint32_t trips) {
    kernel->loop_limit = trips;
    kernel->settings.has_loop_limit = trips > 0;
}

void weft_kernel_set_seed(weft_kernel *kernel, uint64_t seed) {
    kernel->seed = seed;
    kernel->run_count = 0;
}

void weft_kernel_set_flags(weft_kernel *kernel, unsigned flags) {
    kernel->settings.flags = flags;
}

void weft_kernel_on_warning(weft_kernel *kernel, weft_warning_handler *handler, void *user) {
    kernel->on_warning = handler;
    kernel->warning_user = user;
}
