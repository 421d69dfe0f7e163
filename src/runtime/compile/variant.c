/* The compiler's driver. It takes a kernel through lowering, the passes and a backend to make a variant, and
 * tests whether a variant serves a call. */
#include "runtime/compile/variant.h"

#include <string.h>

#include "base/map.h"
#include "base/memory.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/passes.h"
#include "runtime/compile/derivation.h"
#include "runtime/compile/operation_classes.h"
#include "runtime/device/devices.h"

static atomic_uint_fast64_t compile_count;

typedef struct compilation {
    const weft_variant_spec *spec;
    const weft_func *fn;
    weft_notices warnings;
    weft_work_formula work;
    weft_derivation *derivation; /* NULL unless the kernel is derived */
    weft_variant *variant;
} compilation;

/* Resolves the automatic precision for a call with float64 data. A device without float64 refuses the call,
 * unless it prefers float32. */
static weft_precision choose_precision(weft_job *job, const weft_variant_spec *spec,
                                       const weft_interface *interface) {
    const weft_settings *settings = &spec->call->settings;
    if (settings->precision != WEFT_PRECISION_AUTOMATIC || !interface->has_wide_data)
        return (weft_precision)settings->precision;
    if (spec->device->backend->has_float64 || interface->collective.kind >= WEFT_PRIMITIVE)
        return WEFT_PRECISION_DOUBLE;
    if (!interface->prefers_float32)
        weft_job_fail(
            job, WEFT_ERROR_DEVICE, (weft_span){0},
            "The call has data that needs float64, which the device `%s` lacks; set the precision to "
            "single if float32 will do",
            spec->device->name);
    return WEFT_PRECISION_AUTOMATIC;
}

/* A call is flattened before its device is known, so the form of the partial results is settled here. */
static void suit_collective(weft_interface *interface, const weft_backend *backend) {
    weft_accumulator accumulator = backend->accumulator;
    interface->collective.accumulator = (uint8_t)accumulator;
    interface->collective.is_sparse &= backend->scatters_sparsely;
    if (interface->collective.has_combine_stage)
        interface->result_element = weft_format_of_accumulator(accumulator).element;
}

/* Returns the first instruction that writes in place or logs where the target cannot, or NULL. */
static const weft_inst *find_unsupported(const weft_func *fn, bool writes_in_place, bool logs) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_PRINT
                ? !logs
                : !writes_in_place && (inst->op == WEFT_OP_STORE || inst->op == WEFT_OP_UPDATE))
            return inst;
    }
    return NULL;
}

void weft_refuse_effects(weft_job *job, const weft_func *fn, const weft_backend *backend) {
    const weft_inst *inst =
        find_unsupported(fn, backend && backend->writes_in_place, backend && backend->logs);
    if (!inst)
        return;
    bool logs = inst->op == WEFT_OP_PRINT;
    weft_job_fail(
        job, backend ? WEFT_ERROR_DEVICE : WEFT_ERROR_SOURCE,
        logs ? fn->reports.items[inst->detail.index].span : fn->reads->items[inst->detail.read].span,
        "%s cannot %s; run the kernel on the CPU%s",
        backend ? weft_job_format(job, "The device `%s`", backend->name) : "An exported kernel",
        logs ? "use `console.log`" : "write to an argument", logs ? "" : " or CUDA, or return the new value");
}

/* The CPU cannot take over a call whose writes a GPU has begun, so a GPU gets only those that cannot fail. */
static void refuse_fallible_writes(weft_job *job, const compilation *c) {
    bool may_fail = c->work.needs_metering;
    for (uint32_t id = 0; id < c->fn->insts.count; id++)
        may_fail |= c->fn->insts.items[id]->op == WEFT_OP_REPORT;
    if (may_fail)
        weft_job_fail(
            job, WEFT_ERROR_DEVICE, (weft_span){0},
            "The kernel writes to an argument and may stop part of the way, after which the CPU could "
            "not take the call over");
}

static weft_func *make_kernel(weft_job *job, compilation *c, weft_request *request) {
    const weft_device *device = c->spec->device;
    weft_func *fn = weft_lower(job, request, &c->warnings);
    weft_refuse_effects(job, fn, device->backend);
    return weft_run_semantic_passes(job, fn, choose_precision(job, c->spec, request->interface),
                                    device->has_fma);
}

/* The kernel itself gives its warnings. */
static weft_func *make_sweep(weft_job *job, compilation *c, weft_request *request) {
    c->derivation = weft_begin_derivation(job, c->spec->call, request);
    c->derivation->has_fma = c->spec->device->has_fma;
    weft_func *fn = weft_lower(job, request, &(weft_notices){0});
    return weft_run_gradient_passes(job, fn, choose_precision(job, c->spec, request->interface),
                                    c->derivation);
}

static bool describes_adjoint(const compilation *c) {
    return c->derivation && c->derivation->setting.sweep == WEFT_DESCRIBES_ADJOINT;
}

static void make_ir(weft_job *job, void *context) {
    compilation *c = context;
    const weft_variant_spec *spec = c->spec;
    const weft_backend *backend = spec->device->backend;
    weft_request request = {.kernel = spec->sources.items,
                            .functions = spec->sources.items + 1,
                            .function_count = spec->sources.count - 1,
                            .runs_glsl = backend->runs_glsl,
                            .build_ssa = weft_build_ssa};
    if (spec->call->settings.collective.kind && !backend->accumulator)
        weft_job_fail(job, WEFT_ERROR_DEVICE, (weft_span){0},
                      "The device `%s` cannot reduce, scatter, scan, compact or sort, since it keeps no "
                      "float64s; use the CPU, CUDA or WebGPU",
                      backend->name);
    weft_describe_call(job, spec->call, &request);
    suit_collective(request.interface, backend);
    request.interface->lacks_float64 = !backend->has_float64;
    request.interface->has_fallback = spec->call->settings.has_fallback;
    request.interface->prefers_float32 = backend->prefers_float32 && !spec->call->settings.has_fallback;
    request.interface->most_repeats = spec->device->most_repeats;
    request.interface->trip_limit = spec->device->trip_limit;
    request.interface->may_specialize = spec->may_specialize;
    for (uint32_t i = 0; i < request.interface->param_count; i++)
        request.interface->params[i].range = spec->ranges[i];
    weft_func *fn = (spec->call->settings.derivative.sweep ? make_sweep : make_kernel)(job, c, &request);
    c->fn = backend->wants_optimized_ir ? weft_optimize(job, fn, spec->device->speculates)
                                        : weft_detect_stalls(job, fn, 0);
    const char *soft_refusal = backend->soft_refusal ? backend->soft_refusal(c->fn) : NULL;
    if (soft_refusal && spec->call->settings.has_fallback)
        weft_job_fail(job, WEFT_ERROR_DEVICE, (weft_span){0}, "%s", soft_refusal);
    if (soft_refusal)
        WEFT_PUSH(job, c->warnings, (weft_notice){.cause = soft_refusal});
    if (c->variant)
        c->work =
            weft_find_work_formula(job, c->fn, weft_has_loop(c->fn) ? weft_find_ranges(job, c->fn) : NULL);
    if (request.interface->writes_in_place && request.interface->has_fallback)
        refuse_fallible_writes(job, c);
}

const weft_func *weft_variant_function(weft_job *job, const weft_variant *variant, weft_sources sources,
                                       const weft_call *call) {
    weft_range *ranges = WEFT_NEW_ARRAY(job, weft_range, variant->interface.param_count);
    for (uint32_t i = 0; i < variant->interface.param_count; i++)
        ranges[i] = variant->interface.params[i].range;
    compilation c = {.spec = &(weft_variant_spec){sources, call, ranges, .device = variant->device}};
    make_ir(job, &c);
    return c.fn;
}

static weft_notices copy_notices(weft_job *job, weft_notices notices) {
    notices.items = WEFT_COPY(job, notices.items, notices.count);
    return notices;
}

weft_notices weft_copy_reports(weft_job *job, const weft_func *fn) {
    weft_notices reports = copy_notices(job, fn->reports);
    for (uint32_t i = 0; i < reports.count; i++)
        reports.items[i].cause =
            weft_job_copy_text(job, reports.items[i].cause, strlen(reports.items[i].cause));
    return reports;
}

static uint64_t hash_effects(const weft_interface *interface) {
    uint64_t pair[2] = {0}; /* the hash so far, and the next item */
    for (uint32_t i = 0; i < interface->array_count; i++) {
        pair[1] = i;
        pair[0] = interface->arrays[i].is_written ? weft_hash(pair, sizeof pair) : pair[0];
    }
    for (uint32_t i = 0; interface->result_names && i < interface->result_count; i++) {
        pair[1] = weft_hash(interface->result_names[i], strlen(interface->result_names[i]));
        pair[0] = weft_hash(pair, sizeof pair);
    }
    return pair[0];
}

static bool reads_random_key(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_PARAM && inst->detail.index - WEFT_PARAM_RANDOM_KEY < 2)
            return true;
    }
    return false;
}

static void keep_interface(weft_job *storage, void *context) {
    const compilation *c = context;
    weft_interface *interface = &c->variant->interface;
    *interface = *c->fn->interface;
    interface->params = WEFT_COPY(storage, interface->params, interface->param_count);
    interface->arrays = WEFT_COPY(storage, interface->arrays, interface->array_count);
    const char **names = interface->result_names;
    interface->result_names = names ? WEFT_NEW_ARRAY(storage, const char *, interface->result_count) : NULL;
    for (uint32_t i = 0; names && i < interface->result_count; i++)
        interface->result_names[i] = weft_job_copy_text(storage, names[i], strlen(names[i]));
    c->variant->is_random = reads_random_key(c->fn);
    c->variant->effects = hash_effects(interface);
    c->variant->reports = weft_copy_reports(storage, c->fn);
}

static void keep_description(weft_job *storage, void *context) {
    const compilation *c = context;
    weft_variant *variant = c->variant;
    variant->kinds_bytes = c->spec->call->kinds.count;
    variant->kinds = WEFT_COPY(storage, c->spec->call->kinds.items, variant->kinds_bytes);
    variant->work = weft_copy_work_formula(storage, c->work);
    variant->is_float64 = !c->fn->is_single;
    bool is_on_gpu = variant->device->backend->memory;
    variant->operation_classes = is_on_gpu ? weft_classify_operations(c->fn) : 0;
    variant->history = is_on_gpu ? NULL : weft_history_create();
    if (!is_on_gpu && !variant->history)
        weft_job_propagate(storage, weft_fail_memory(storage->error));
    variant->warnings = copy_notices(storage, c->warnings);
    if (describes_adjoint(c)) {
        variant->adjoint = c->derivation->adjoint;
        variant->adjoint.sweeps = WEFT_COPY(storage, variant->adjoint.sweeps, variant->adjoint.sweep_count);
    }
}

/* Makes a variant from the spec in `c`. If `c` has a function instead of a spec, the variant gets no kinds
 * and no warnings. */
static weft_status create(const weft_device *device, compilation *c, weft_variant **out, weft_error *error) {
    weft_variant *variant = c->variant = weft_allocate(sizeof *variant);
    if (!variant)
        return weft_fail_memory(error);
    atomic_init(&variant->references, 1);
    variant->storage.error = error;
    variant->device = device;

    weft_job job = {.error = error};
    weft_status status = c->spec ? weft_job_run(&job, make_ir, c) : WEFT_OK;
    if (status == WEFT_OK && c->spec)
        status = weft_job_run(&variant->storage, keep_description, c);
    if (status == WEFT_OK)
        status = weft_job_run(&variant->storage, keep_interface, c);
    if (status == WEFT_OK && variant->interface.collective.kind < WEFT_PRIMITIVE && !describes_adjoint(c))
        status = device->backend->compile(device, &job, c->fn, &variant->code);
    weft_job_release(&job);
    if (status != WEFT_OK) {
        weft_variant_release(variant);
        return status;
    }
    atomic_fetch_add(&compile_count, 1);
    *out = variant;
    return WEFT_OK;
}

weft_status weft_variant_create(const weft_variant_spec *spec, weft_variant **out, weft_error *error) {
    return create(spec->device, &(compilation){.spec = spec}, out, error);
}

weft_status weft_variant_of_function(const weft_device *device, const weft_func *fn, weft_variant **out,
                                     weft_error *error) {
    return create(device, &(compilation){.fn = fn}, out, error);
}

typedef struct listing {
    const weft_variant *variant;
    weft_sources sources;
    const weft_call *call;
    bool is_ir;
    const weft_func *fn;
    const char *text;
} listing;

static void begin_listing(weft_job *job, void *context) {
    listing *l = context;
    l->fn = weft_variant_function(job, l->variant, l->sources, l->call);
    l->text = l->is_ir ? weft_print(job, l->fn) : NULL;
}

static weft_status emit_in(weft_job *job, listing *l, const char *format, char **text) {
    const weft_device *device = l->variant->device;
    WEFT_TRY(weft_job_run(job, begin_listing, l));
    if (!l->is_ir && device->backend->emit)
        WEFT_TRY(device->backend->emit(device, job, l->fn, format, &l->text));
    if (!l->text)
        return weft_fail(job->error, WEFT_ERROR_ARGUMENT,
                         "There is no format `%s` here; there are ir, lir, js, glsl and wgsl, and outside "
                         "WebAssembly llvm, asm and ptx",
                         format);
    char *copy = weft_duplicate(l->text);
    if (!copy)
        return weft_fail_memory(job->error);
    *text = copy;
    return WEFT_OK;
}

weft_status weft_variant_emit(const weft_variant *variant, weft_sources sources, const weft_call *call,
                              const char *format, char **text, weft_error *error) {
    weft_variant placed = {.device = variant->device, .interface = variant->interface};
    WEFT_TRY(weft_find_emitter(format, &placed.device, error));
    weft_job job = {.error = error};
    weft_status status =
        emit_in(&job, &(listing){&placed, sources, call, .is_ir = strcmp(format, "ir") == 0}, format, text);
    weft_job_release(&job);
    return status;
}

static bool has_same_bits(double a, double b) {
    uint64_t bits[2];
    memcpy(bits, (double[]){a, b}, sizeof bits);
    return bits[0] == bits[1];
}

/* The first test is the fast path, since nearly every param has the value that it had at compile time. */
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

bool weft_variant_serves(const weft_variant *variant, const weft_call *call) {
    if (!weft_variant_has_kinds(variant, call))
        return false;
    for (uint32_t i = 0; i < call->params.count; i++)
        if (call->roles.items[i] != WEFT_ROLE_RANDOM_KEY &&
            !weft_variant_admits(variant, i, call->params.items[i]))
            return false;
    return true;
}

weft_variant *weft_variant_retain(weft_variant *variant) {
    if (variant)
        atomic_fetch_add(&variant->references, 1);
    return variant;
}

void weft_variant_release(weft_variant *variant) {
    if (!variant || atomic_fetch_sub(&variant->references, 1) > 1)
        return;
    if (variant->code)
        variant->device->backend->release(variant->code);
    weft_history_release(variant->history);
    weft_job_release(&variant->storage);
    weft_free(variant);
}

uint64_t weft_compile_count(void) {
    return atomic_load(&compile_count);
}
