#include "runtime/variant.h"

#include <string.h>

#include "base/memory.h"
#include "passes/passes.h"

static atomic_uint_fast64_t compile_count;

typedef struct compilation {
    const weft_order *order;
    weft_func *fn;
    weft_notices warnings;
    weft_variant *variant;
    const char *text;
} compilation;

static void make_ir(weft_job *job, void *context) {
    compilation *c = context;
    const weft_order *order = c->order;
    const weft_backend *backend = order->device->backend;
    weft_request request = {.kernel = order->sources.items,
                            .functions = order->sources.items + 1,
                            .function_count = order->sources.count - 1,
                            .runs_glsl = backend->runs_glsl,
                            .settle = weft_settle_variables};
    weft_describe_call(job, order->call, &request);
    request.interface->most_repeats = order->device->most_repeats;
    for (uint32_t i = 0; i < request.interface->param_count; i++)
        request.interface->params[i].range = order->ranges[i];
    c->fn = weft_lower(job, &request, &c->warnings);
    c->fn = weft_fix_meaning(job, c->fn, order->call->settings.precision == WEFT_PRECISION_SINGLE,
                             order->device->has_fma);
    if (backend->wants_optimized_ir)
        c->fn = weft_optimize(job, c->fn);
    const char *objection = backend->objection ? backend->objection(c->fn) : NULL;
    if (objection && order->heeds_objection)
        weft_job_fail(job, WEFT_ERROR_DEVICE, (weft_span){0}, "%s", objection);
    if (objection)
        WEFT_PUSH(job, c->warnings, (weft_notice){.cause = objection});
}

static weft_notices copy_notices(weft_job *job, weft_notices notices) {
    notices.items = WEFT_COPY(job, notices.items, notices.count);
    return notices;
}

static void keep_description(weft_job *storage, void *context) {
    const compilation *c = context;
    weft_variant *variant = c->variant;
    const weft_interface *interface = c->fn->interface;
    variant->kinds_bytes = c->order->call->kinds.count;
    variant->kinds = WEFT_COPY(storage, c->order->call->kinds.items, variant->kinds_bytes);
    variant->interface = *interface;
    variant->interface.params = WEFT_COPY(storage, interface->params, interface->param_count);
    variant->interface.arrays = WEFT_COPY(storage, interface->arrays, interface->array_count);
    const char *reason = c->order->fallback_reason;
    variant->fallback_reason = reason ? weft_job_copy_text(storage, reason, strlen(reason)) : NULL;
    variant->warnings = copy_notices(storage, c->warnings);
    variant->reports = copy_notices(storage, c->fn->reports);
}

weft_status weft_variant_create(const weft_order *order, weft_variant **out, weft_error *error) {
    weft_variant *variant = weft_allocate(sizeof *variant);
    if (!variant)
        return weft_fail_memory(error);
    atomic_init(&variant->references, 1);
    variant->storage.error = error;
    variant->device = order->device;

    weft_job job = {.error = error};
    compilation c = {.order = order, .variant = variant};
    weft_status status = weft_job_run(&job, make_ir, &c);
    if (status == WEFT_OK)
        status = weft_job_run(&variant->storage, keep_description, &c);
    if (status == WEFT_OK)
        status = order->device->backend->compile(order->device, &job, c.fn, &variant->code);
    weft_job_release(&job);
    if (status != WEFT_OK) {
        weft_variant_release(variant);
        return status;
    }
    atomic_fetch_add(&compile_count, 1);
    *out = variant;
    return WEFT_OK;
}

static void print_ir(weft_job *job, void *context) {
    compilation *c = context;
    c->text = weft_print(job, c->fn);
}

static weft_status emit_in(weft_job *job, compilation *c, const char *format, char **text) {
    const weft_backend *backend = c->order->device->backend;
    WEFT_TRY(weft_job_run(job, make_ir, c));
    if (strcmp(format, "ir") == 0)
        WEFT_TRY(weft_job_run(job, print_ir, c));
    else if (backend->emit)
        WEFT_TRY(backend->emit(c->order->device, job, c->fn, format, &c->text));
    if (!c->text)
        return weft_fail(job->error, WEFT_ERROR_ARGUMENT,
                         "The device `%s` has no format `%s`; every device has `ir` and `js`", backend->name,
                         format);
    char *copy = weft_duplicate(c->text);
    if (!copy)
        return weft_fail_memory(job->error);
    *text = copy;
    return WEFT_OK;
}

weft_status weft_variant_emit(const weft_order *order, const char *format, char **text, weft_error *error) {
    weft_job job = {.error = error};
    weft_status status = emit_in(&job, &(compilation){.order = order}, format, text);
    weft_job_release(&job);
    return status;
}

static bool has_same_bits(double a, double b) {
    uint64_t bits[2];
    memcpy(bits, (double[]){a, b}, sizeof bits);
    return bits[0] == bits[1];
}

/* Nearly every param is as it was when the variant was compiled. */
bool weft_variant_admits(const weft_variant *variant, uint32_t index, double value) {
    const weft_param *param = &variant->interface.params[index];
    if (has_same_bits(value, param->value))
        return true;
    if (param->needs_wholeness && param->is_whole != weft_is_whole(value))
        return false;
    return weft_range_covers(param->range, weft_range_of(value));
}

bool weft_variant_has_kinds(const weft_variant *variant, const weft_call *call) {
    return variant->kinds_bytes == call->kinds.count &&
           memcmp(variant->kinds, call->kinds.items, variant->kinds_bytes) == 0;
}

/* The automatic device then places the kernel anew. */
static bool is_stranded(const weft_variant *variant, const weft_call *call) {
    return atomic_load_explicit(&variant->device->is_lost, memory_order_relaxed) &&
           variant->device != call->settings.device;
}

bool weft_variant_serves(const weft_variant *variant, const weft_call *call) {
    if (!weft_variant_has_kinds(variant, call) || is_stranded(variant, call))
        return false;
    for (uint32_t i = 0; i < call->params.count; i++)
        if (call->roles.items[i] != WEFT_ROLE_RANDOM_KEY &&
            !weft_variant_admits(variant, i, call->params.items[i]))
            return false;
    return true;
}

weft_variant *weft_variant_retain(weft_variant *variant) {
    atomic_fetch_add(&variant->references, 1);
    return variant;
}

void weft_variant_release(weft_variant *variant) {
    if (!variant || atomic_fetch_sub(&variant->references, 1) > 1)
        return;
    if (variant->code)
        variant->device->backend->release(variant->code);
    weft_job_release(&variant->storage);
    weft_free(variant);
}

uint64_t weft_compile_count(void) {
    return atomic_load(&compile_count);
}
