/* The CPU backend: compiles a function for a tile, and perhaps again for the grid's interior. */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/code.h"
#include "base/memory.h"
#include "passes/cost.h"
#include "passes/interior.h"
#include "passes/regrid.h"

/* A second function for a larger one would cost more in compiling than its edges are likely to. */
enum { MAX_SIZE_WITH_INTERIOR = 1500 };

static weft_host host; /* set once, by open_device */

typedef struct building {
    weft_generator general, interior; /* the second has no function if there is no interior */
    weft_assumptions assumptions;
    weft_compilation compilation;
    char symbols[2][40];
} building;

static bool may_have_interior(const weft_func *fn, const weft_tile *tile) {
    return !tile->is_masked && fn->insts.count <= MAX_SIZE_WITH_INTERIOR &&
           !(host.disabled & WEFT_WITHOUT_INTERIOR) &&
           fn->interface->params[WEFT_PARAM_GRID_SIZE].range.high >= 2 * tile->width;
}

/* The general code may be left with just the border, so it is kept small. */
static void choose_tiles(weft_job *job, void *context) {
    building *b = context;
    weft_generator *general = &b->general;
    if (!(host.disabled & WEFT_WITHOUT_REGRID))
        general->fn = weft_regrid(job, general->fn, host.isa->vector_bytes / sizeof(float));
    general->tile = weft_choose_tile(job, general->fn, &host);
    b->interior = *general;
    b->interior.fn = may_have_interior(general->fn, &general->tile)
                         ? weft_make_interior(job, general->fn, &b->assumptions)
                         : NULL;
    if (!b->interior.fn)
        return;
    b->interior.tile = weft_choose_tile(job, b->interior.fn, &host);
    general->tile = weft_single_vector_tile(job, general->fn, &host);
}

static void generate(weft_job *job, void *context) {
    (void)job;
    building *b = context;
    if (b->interior.fn) {
        b->interior.emit = b->general.emit;
        weft_generate_entry(&b->interior, b->symbols[1]);
    }
    weft_generate_entry(&b->general, b->symbols[0]);
}

/* By about how many machine instructions the function becomes. */
static weft_effort choose_effort(const weft_func *fn) {
    enum { MAX_FULL_SIZE = 3000, MAX_OPTIMIZED_SIZE = 5000, UNROLLED_LOOP_SIZE = 40, CALL_SIZE = 8 };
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
    weft_generator *g = &b->general;
    *g = (weft_generator){.job = job, .fn = fn, .isa = host.isa};
    WEFT_TRY(weft_job_run(job, choose_tiles, b));
    weft_compilation *llvm = &b->compilation;
    *llvm = weft_compilation_begin(choose_effort(fn));
    g->emit = (weft_emitter){.context = llvm->context,
                             .module = llvm->module,
                             .builder = llvm->builder,
                             .has_fma = host.isa->has_fma,
                             .saves_code = llvm->effort != WEFT_EFFORT_FULL,
                             .call_library = weft_call_sleef};
    weft_status status = weft_job_run(job, generate, b);
    if (status == WEFT_OK)
        status = weft_jit_optimize(llvm, job->error);
    if (status != WEFT_OK)
        weft_compilation_end(llvm);
    return status;
}

static void keep_assumptions(weft_job *storage, void *context) {
    weft_assumptions *kept = context;
    kept->terms = WEFT_COPY(storage, kept->terms, kept->term_count);
    kept->orders = WEFT_COPY(storage, kept->orders, kept->order_count);
}

static weft_cpu_code describe(const building *b, const weft_func *given) {
    const weft_param *grid = &b->general.fn->interface->params[WEFT_PARAM_GRID_SIZE];
    const weft_tile *tile = b->interior.fn ? &b->interior.tile : &b->general.tile;
    size_t scratch[] = {b->general.scratch_bytes, b->interior.scratch_bytes};
    return (weft_cpu_code){.assumptions = b->interior.fn ? b->assumptions : (weft_assumptions){0},
                           .vector_width = tile->width,
                           .tile_width = (int64_t)tile->vectors * tile->width,
                           .tile_height = tile->rows,
                           .strip_tiles = tile->strip_tiles,
                           .has_own_grid = b->general.fn != given,
                           .grid = {grid[0].value, grid[1].value, grid[2].value},
                           .tile_cost = tile->cost,
                           .scratch_bytes = scratch[scratch[0] < scratch[1]],
                           .thread_count = host.thread_count,
                           .flushes = b->general.fn->is_single};
}

static void release(weft_code *code) {
    weft_cpu_code *own = (weft_cpu_code *)code;
    weft_jit_unload(own->tracker);
    weft_job_release(&own->storage);
    weft_free(own);
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    static atomic_uint_fast64_t compiled_count;
    building b = {0};
    uint_fast64_t number = atomic_fetch_add(&compiled_count, 1);
    (void)snprintf(b.symbols[0], sizeof b.symbols[0], "kernel_%" PRIuFAST64, number);
    (void)snprintf(b.symbols[1], sizeof b.symbols[1], "interior_%" PRIuFAST64, number);
    WEFT_TRY(build_module(job, fn, &b));
    LLVMMemoryBufferRef object = NULL;
    weft_status status = weft_jit_emit(&b.compilation, LLVMObjectFile, &object, job->error);
    weft_compilation_end(&b.compilation);
    WEFT_TRY(status);

    weft_cpu_code loaded = describe(&b, fn);
    uintptr_t addresses[2] = {0};
    const char *const symbols[] = {b.symbols[0], b.symbols[1]};
    WEFT_TRY(weft_jit_load(object, symbols, b.interior.fn ? 2 : 1, &loaded.tracker, addresses, job->error));
    /* NOLINTBEGIN(performance-no-int-to-ptr): ORC gives addresses as integers */
    loaded.general = (weft_entry *)addresses[0];
    loaded.interior = (weft_entry *)addresses[1];
    /* NOLINTEND(performance-no-int-to-ptr) */
    weft_cpu_code *code = weft_allocate(sizeof *code);
    if (!code) {
        weft_jit_unload(loaded.tracker);
        return weft_fail_memory(job->error);
    }
    *code = loaded;
    code->storage.error = job->error;
    status = weft_job_run(&code->storage, keep_assumptions, &code->assumptions);
    if (status == WEFT_OK)
        *out = (weft_code *)code;
    else
        release((weft_code *)code);
    return status;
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
    building b = {.symbols = {"kernel", "interior"}};
    WEFT_TRY(build_module(job, fn, &b));
    LLVMMemoryBufferRef assembly = NULL;
    char *printed = is_assembly ? NULL : LLVMPrintModuleToString(b.compilation.module);
    weft_status status =
        is_assembly ? weft_jit_emit(&b.compilation, LLVMAssemblyFile, &assembly, job->error) : WEFT_OK;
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
    WEFT_TRY(weft_jit_open(&host, error));
    device->has_fma = host.isa->has_fma;
    (void)snprintf(device->description, sizeof device->description, "%s, %u-bit vectors, %u thread%s",
                   weft_jit_cpu_name(), host.isa->vector_bytes * 8, host.thread_count,
                   host.thread_count == 1 ? "" : "s");
    return WEFT_OK;
}

const weft_backend weft_cpu_backend = {.name = "cpu",
                                       .wants_optimized_ir = true,
                                       .open = open_device,
                                       .compile = compile,
                                       .emit = emit,
                                       .launch = weft_cpu_launch,
                                       .release = release};
