/* The CPU backend: generates the functions of a kernel's design, and has them compiled. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/code.h"
#include "base/memory.h"
#include "passes/analysis/cost.h"

static weft_host host; /* set once, by open_device */

/* By zone, and then by role. */
static const char *const entry_names[] = {"kernel", "kernel.recorder", "interior", "interior.recorder", NULL};

typedef struct building {
    const weft_func *fn;
    weft_codegen_plan plan;
    weft_compilation compilation;
    weft_load_kinds *load_kinds[WEFT_PARTITION_COUNT];
    size_t scratch_bytes, precomputed_bytes[WEFT_PARTITION_COUNT];
} building;

static void plan(weft_job *job, void *context) {
    building *b = context;
    b->plan = weft_plan_codegen(job, b->fn, &host);
}

static void generate_routine(weft_job *job, building *b, int partition, int role) {
    const weft_tiled_func *function = &b->plan.functions[partition][role];
    const weft_compilation *llvm = &b->compilation;
    weft_vectorizer g = {.emit = {.context = llvm->context,
                                  .module = llvm->module,
                                  .builder = llvm->builder,
                                  .has_fma = host.isa->has_fma,
                                  .saves_code = llvm->effort != WEFT_EFFORT_FULL,
                                  .calls_for_all_math = host.disabled & WEFT_WITHOUT_MATH,
                                  .call_library = weft_call_sleef},
                         .job = job,
                         .fn = function->fn,
                         .isa = host.isa,
                         .tile = function->tile,
                         .precomputed_axes = function->precomputed_axes,
                         .is_precomputing = role == WEFT_PRECOMPUTE_STAGE,
                         .load_kinds = b->load_kinds[partition],
                         .disabled = host.disabled};
    weft_generate_entry(&g, entry_names[partition * WEFT_STAGE_COUNT + role]);
    b->scratch_bytes = g.scratch_bytes > b->scratch_bytes ? g.scratch_bytes : b->scratch_bytes;
    b->precomputed_bytes[partition] = g.precomputed_bytes;
}

static void generate(weft_job *job, void *context) {
    building *b = context;
    for (int partition = WEFT_PARTITION_COUNT; partition-- > 0;) {
        b->load_kinds[partition] =
            b->fn->reads ? WEFT_NEW_ARRAY(job, weft_load_kinds, b->fn->reads->count) : NULL;
        for (int role = WEFT_STAGE_COUNT; role-- > 0;)
            if (b->plan.functions[partition][role].fn)
                generate_routine(job, b, partition, role);
    }
}

/* LLVM's better register allocator takes time for each block that a value lives across, and each such branch
 * makes several blocks. */
static bool has_many_divergent_branches(const weft_tiled_func *function) {
    enum { MAX_OPTIMIZED_BRANCHES = 160 };
    uint32_t count = 0;
    for (uint32_t id = 0; id < function->fn->insts.count; id++)
        count += function->fn->insts.items[id]->op == WEFT_OP_IF && function->tile.lanes[id].is_divergent;
    return count > MAX_OPTIMIZED_BRANCHES;
}

/* By about how many machine instructions the function becomes. */
static weft_effort choose_effort(const weft_func *fn, const weft_codegen_plan *plan) {
    enum { MAX_FULL_SIZE = 3000, MAX_OPTIMIZED_SIZE = 5000, UNROLLED_LOOP_SIZE = 40, CALL_SIZE = 8 };
    if (has_many_divergent_branches(&plan->functions[WEFT_GENERAL][WEFT_MAIN_STAGE]))
        return WEFT_EFFORT_LEAST;
    uint64_t size = 0;
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        const weft_inst *inst = fn->insts.items[i];
        size += inst->op == WEFT_OP_LOOP      ? UNROLLED_LOOP_SIZE
                : weft_is(inst, WEFT_INEXACT) ? CALL_SIZE
                                              : weft_cost_of(inst);
    }
    return size <= MAX_FULL_SIZE        ? WEFT_EFFORT_FULL
           : size <= MAX_OPTIMIZED_SIZE ? WEFT_EFFORT_NO_UNROLLING
                                        : WEFT_EFFORT_LEAST;
}

/* On success the caller ends the compilation. */
static weft_status build_module(weft_job *job, const weft_func *fn, building *b) {
    *b = (building){.fn = fn};
    WEFT_TRY(weft_job_run(job, plan, b));
    b->compilation = weft_compilation_begin(choose_effort(fn, &b->plan));
    weft_status status = weft_job_run(job, generate, b);
    if (status != WEFT_OK)
        weft_compilation_end(&b->compilation);
    return status;
}

static weft_partition describe_partition(const weft_tiled_func *functions, size_t precomputed_start) {
    const weft_tile *tile = &functions[WEFT_MAIN_STAGE].tile;
    return (weft_partition){.tile_width = (int64_t)tile->vectors * tile->width,
                            .tile_height = tile->rows,
                            .strip_tiles = tile->strip_tiles,
                            .costs = {tile->cost, functions[WEFT_PRECOMPUTE_STAGE].tile.cost},
                            .has_precomputation = functions[WEFT_PRECOMPUTE_STAGE].fn,
                            .precomputed_axes = functions[WEFT_MAIN_STAGE].precomputed_axes,
                            .precomputed_start = precomputed_start};
}

typedef struct description {
    weft_cpu_code *code;
    const building *from;
} description;

static void describe(weft_job *storage, void *context) {
    weft_cpu_code *code = ((description *)context)->code;
    const building *b = ((description *)context)->from;
    const weft_tiled_func *general = &b->plan.functions[WEFT_GENERAL][WEFT_MAIN_STAGE];
    code->scratch_bytes = b->scratch_bytes;
    for (int partition = 0; partition < WEFT_PARTITION_COUNT; partition++) {
        code->partitions[partition] = describe_partition(b->plan.functions[partition], code->scratch_bytes);
        if (code->partitions[partition].has_precomputation)
            code->scratch_bytes +=
                (b->precomputed_bytes[partition] / WEFT_CACHE_LINE_BYTES + 1) * WEFT_CACHE_LINE_BYTES;
    }
    code->has_interior = b->plan.functions[WEFT_INTERIOR][WEFT_MAIN_STAGE].fn;
    weft_assumptions *kept = &code->assumptions;
    *kept = b->plan.assumptions;
    kept->terms = WEFT_COPY(storage, kept->terms, kept->term_count);
    kept->orders = WEFT_COPY(storage, kept->orders, kept->order_count);
    code->vector_width = general->tile.width;
    code->has_own_grid = b->plan.has_own_grid;
    code->has_joined_exits = b->plan.has_joined_exits;
    const weft_param *grid = weft_grid_of(general->fn->interface);
    code->row_length = grid[1].value > 1 ? (int64_t)grid[0].value : 0;
    code->thread_count = host.thread_count;
    code->flushes = general->fn->is_single;
    for (uint32_t id = 0; id < b->fn->insts.count; id++) {
        const weft_inst *inst = b->fn->insts.items[id];
        bool is_in_line = weft_llvm_is_elementary(inst) && !(host.disabled & WEFT_WITHOUT_MATH);
        code->has_inline_math |= is_in_line;
        code->has_math_calls |= weft_is(inst, WEFT_INEXACT) && !is_in_line;
    }
    if (b->fn->reads)
        weft_keep_remarks(code, b->fn->reads, b->load_kinds);
}

static void release(weft_code *code) {
    weft_cpu_code *own = (weft_cpu_code *)code;
    weft_tiers_release(&own->tiers);
    weft_job_release(&own->storage);
    weft_free(own);
}

static void take_entries(weft_cpu_code *code, const weft_object *object) {
    for (uint32_t i = 0; entry_names[i]; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): as ORC gives it */
        weft_entry *entry = (weft_entry *)weft_object_address(object, i);
        code->partitions[i / WEFT_STAGE_COUNT].entries[i % WEFT_STAGE_COUNT] = entry;
    }
}

static weft_status fill_code(weft_cpu_code *code, const building *b, weft_error *error) {
    code->storage.error = error;
    WEFT_TRY(weft_job_run(&code->storage, describe, &(description){code, b}));
    weft_tiers *tiers = &code->tiers;
    const weft_param *grid = weft_grid_of(b->fn->interface);
    double work = host.disabled & WEFT_WITHOUT_DRAFTS
                      ? INFINITY
                      : weft_cpu_work(code, (double[]){grid[0].value, grid[1].value, grid[2].value});
    WEFT_TRY(weft_tiers_compile(tiers, &b->compilation, entry_names, work, error));
    take_entries(code, tiers->final ? tiers->final : tiers->baseline);
    return WEFT_OK;
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    building b = {0};
    WEFT_TRY(build_module(job, fn, &b));
    weft_cpu_code *code = weft_allocate(sizeof *code);
    weft_status status = code ? fill_code(code, &b, job->error) : weft_fail_memory(job->error);
    weft_compilation_end(&b.compilation);
    if (status == WEFT_OK)
        *out = (weft_code *)code;
    else if (code)
        release((weft_code *)code);
    return status;
}

static weft_status launch(const weft_code *code, const weft_launch *data, weft_error *error) {
    weft_cpu_code *own = (weft_cpu_code *)code;
    if (weft_tiers_are_counting(&own->tiers)) {
        const weft_object *final =
            weft_tiers_count(&own->tiers, weft_cpu_work(own, &data->params[WEFT_PARAM_GRID_SIZE]));
        if (final)
            take_entries(own, final);
    }
    return weft_cpu_launch(own, data, error);
}

typedef struct listing {
    const char *text;
    size_t length;
} listing;

static void keep_listing(weft_job *job, void *context) {
    listing *l = context;
    l->text = weft_job_copy_text(job, l->text, l->length);
}

static weft_status emit(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text) {
    (void)device;
    bool is_assembly = strcmp(format, "asm") == 0;
    if (!is_assembly && strcmp(format, "llvm") != 0)
        return WEFT_OK;
    building b = {0};
    WEFT_TRY(build_module(job, fn, &b));
    LLVMMemoryBufferRef assembly = NULL;
    weft_status status = weft_jit_optimize(&b.compilation, job->error);
    char *printed = is_assembly ? NULL : LLVMPrintModuleToString(b.compilation.module);
    if (status == WEFT_OK && is_assembly)
        status = weft_jit_emit(&b.compilation, LLVMAssemblyFile, &assembly, job->error);
    if (status == WEFT_OK) {
        listing l = printed ? (listing){printed, strlen(printed)}
                            : (listing){LLVMGetBufferStart(assembly), LLVMGetBufferSize(assembly)};
        status = weft_job_run(job, keep_listing, &l);
        *text = l.text;
    }
    LLVMDisposeMemoryBuffer(assembly);
    LLVMDisposeMessage(printed);
    weft_compilation_end(&b.compilation);
    return status;
}

static weft_status open_device(weft_device *device, const weft_host *found, weft_error *error) {
    host = *found;
    WEFT_TRY(weft_open_objects(error));
    WEFT_TRY(weft_jit_open(&host, error));
    device->has_fma = host.isa->has_fma;
    device->thread_count = host.thread_count;
    device->fuses = !(host.disabled & WEFT_WITHOUT_FUSION);
    (void)snprintf(device->description, sizeof device->description, "%s, %u-bit vectors, %u thread%s",
                   weft_jit_cpu_name(), host.isa->vector_bytes * 8, host.thread_count,
                   host.thread_count == 1 ? "" : "s");
    return WEFT_OK;
}

const weft_backend weft_cpu_backend = {.name = "cpu",
                                       .format = "asm",
                                       .wants_optimized_ir = true,
                                       .has_float64 = true,
                                       .accumulator = WEFT_FLOAT64_ACCUMULATOR,
                                       .open = open_device,
                                       .compile = compile,
                                       .emit = emit,
                                       .explain = weft_cpu_explain,
                                       .launch = launch,
                                       .release = release,
                                       .scan = weft_cpu_scan};
