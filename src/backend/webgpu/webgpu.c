/* The WebGPU backend's table of functions, and its compiling. The player has the driver compile a shader when
 * it first meets it. */
#include <string.h>

#include "backend/webgpu/code.h"
#include "backend/webgpu/memory.h"
#include "base/memory.h"

/* A driver's compile time grows much faster than a shader's length. */
enum { MAX_QUICK_SIZE = 5000 };

/* A 64-bit integer takes a few instructions to emulate, and a float64 about a hundred. */
static double weigh_wide_numbers(const weft_func *fn) {
    double weight = 1;
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        const weft_inst *inst = fn->insts.items[i];
        bool computes = weft_is(inst, WEFT_PURE) && !weft_is(inst, WEFT_LEAF);
        weight += !computes ? 1 : inst->type == WEFT_F64 ? 100 : inst->type == WEFT_I64 ? 4 : 1;
    }
    return weight / (fn->insts.count + 1);
}

/* Where WebGPU was asked for by name, a slow kernel is no cause for a warning unless it is slow to compile.
 */
static const char *soft_refusal(const weft_func *fn) {
    double weight = weigh_wide_numbers(fn);
    if (fn->insts.count * weight > MAX_QUICK_SIZE)
        return "The kernel has over 5,000 operations once its functions and its 64-bit arithmetic are "
               "written out, "
               "and a WebGPU driver may take minutes to compile it";
    if (fn->interface->has_fallback && !fn->interface->collective.kind && !fn->interface->emulates_float64 &&
        weight > 2)
        return "The kernel has whole numbers that may need more than 32 bits, which WebGPU emulates slowly; "
               "`| 0` or a "
               "clamp keeps a number within 32 bits";
    return NULL;
}

typedef struct compilation {
    const weft_func *fn;
    uint32_t most_bindings;
    weft_compute_shader shader;
    weft_webgpu_code *code;
} compilation;

static void write_shader(weft_job *job, void *context) {
    compilation *c = context;
    c->shader = weft_write_compute_shader(job, c->fn, c->most_bindings);
}

static weft_status emit(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text) {
    compilation c = {fn, .most_bindings = weft_webgpu_of(device)->most_bindings};
    if (strcmp(format, "wgsl") == 0)
        WEFT_TRY(weft_job_run(job, write_shader, &c));
    *text = c.shader.text;
    return WEFT_OK;
}

static void keep_description(weft_job *storage, void *context) {
    const compilation *c = context;
    const weft_interface *interface = c->fn->interface;
    weft_compute_shader kept = c->shader;
    kept.text = weft_job_copy_text(storage, kept.text, strlen(kept.text));
    kept.cell = weft_copy_cell_code(storage, kept.cell);
    kept.binding_of = WEFT_COPY(storage, kept.binding_of, interface->array_count + interface->result_count);
    kept.spilled_tables.items = WEFT_COPY(storage, kept.spilled_tables.items, kept.spilled_tables.count);
    c->code->shader = kept;
    c->code->interface = *interface;
    c->code->interface.params = NULL;
    c->code->interface.arrays = WEFT_COPY(storage, interface->arrays, interface->array_count);
}

static void release(weft_code *code) {
    weft_webgpu_code *own = (weft_webgpu_code *)code;
    weft_webgpu_retire(own->gpu, own->module);
    weft_job_release(&own->storage);
    weft_free(own);
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **code) {
    weft_webgpu *gpu = weft_webgpu_of(device);
    compilation c = {fn, .most_bindings = gpu->most_bindings};
    WEFT_TRY(weft_job_run(job, write_shader, &c));
    c.code = weft_allocate(sizeof *c.code);
    if (!c.code)
        return weft_fail_memory(job->error);
    *c.code = (weft_webgpu_code){.storage.error = job->error,
                                 .gpu = gpu,
                                 .module = weft_webgpu_new_object(gpu),
                                 .wide_weight = weigh_wide_numbers(fn)};
    weft_status status =
        c.code->module ? weft_job_run(&c.code->storage, keep_description, &c) : weft_fail_memory(job->error);
    if (status == WEFT_OK)
        *code = (weft_code *)c.code;
    else
        release((weft_code *)c.code);
    return status;
}

static void explain(const weft_code *code, weft_text *text) {
    const weft_compute_shader *shader = &((const weft_webgpu_code *)code)->shader;
    weft_text_append(text, "Tile: %u by %u cells for each thread, in workgroups of %u by %u by %u\n",
                     shader->columns, shader->rows, shader->group_size[0], shader->group_size[1],
                     shader->group_size[2]);
}

static double thread_weight(const weft_code *code) {
    const weft_webgpu_code *own = (const weft_webgpu_code *)code;
    return own->shader.rows * own->shader.columns * own->wide_weight;
}

bool weft_webgpu_is_at_fault(const weft_code *code, const uint32_t *status, uint32_t *report) {
    const weft_webgpu_code *own = (const weft_webgpu_code *)code;
    uint32_t word = status[WEFT_STATUS_FAULT];
    if (!own || own->module->number != status[WEFT_STATUS_LAUNCH])
        return false;
    *report = word >> WEFT_STATUS_OVERSPENT_BIT & 1 ? WEFT_REPORT_LONG_CELL : weft_report_of_status(word);
    *report = *report ? *report : own->shader.cell.first_loop_report;
    return true;
}

const weft_backend weft_webgpu_backend = {.name = "webgpu",
                                          .format = "wgsl",
                                          .wants_optimized_ir = true,
                                          .is_deferred = true,
                                          .accumulator = WEFT_PAIR_ACCUMULATOR,
                                          .memory = &weft_webgpu_memory,
                                          .soft_refusal = soft_refusal,
                                          .compile = compile,
                                          .emit = emit,
                                          .explain = explain,
                                          .thread_weight = thread_weight,
                                          .launch = weft_webgpu_launch,
                                          .release = release};
