/* The CPU backend: compiles a function for a tile, and perhaps again for the grid's interior. */
#include <math.h>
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

enum { GENERAL_ENTRY, INTERIOR_ENTRY };
static const char *const entry_names[] = {[GENERAL_ENTRY] = "kernel", [INTERIOR_ENTRY] = "interior", NULL};

typedef struct building {
    weft_generator general, interior; /* the second has no function if there is no interior */
    weft_assumptions assumptions;
    weft_compilation compilation;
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
        weft_generate_entry(&b->interior, entry_names[INTERIOR_ENTRY]);
    }
    weft_generate_entry(&b->general, entry_names[GENERAL_ENTRY]);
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
    weft_tiers_release(&own->tiers);
    weft_job_release(&own->storage);
    weft_free(own);
}

static void take_entries(weft_cpu_code *code, const weft_object *object) {
    /* NOLINTBEGIN(performance-no-int-to-ptr): ORC gives addresses as integers */
    code->general = (weft_entry *)weft_object_address(object, GENERAL_ENTRY);
    code->interior = (weft_entry *)weft_object_address(object, INTERIOR_ENTRY);
    /* NOLINTEND(performance-no-int-to-ptr) */
}

/* Of one launch, at the most. */
static double work_of(const weft_cpu_code *code, const double *grid) {
    return ceil(grid[0] / (double)code->tile_width) * ceil(grid[1] / (double)code->tile_height) * grid[2] *
           code->tile_cost;
}

static weft_status fill_code(weft_cpu_code *code, const building *b, const weft_func *fn, weft_error *error) {
    *code = describe(b, fn);
    code->storage.error = error;
    WEFT_TRY(weft_job_run(&code->storage, keep_assumptions, &code->assumptions));
    weft_tiers *tiers = &code->tiers;
    WEFT_TRY(weft_tiers_compile(tiers, &b->compilation, entry_names, work_of(code, code->grid), error));
    take_entries(code, tiers->final ? tiers->final : tiers->draft);
    return WEFT_OK;
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    building b = {0};
    WEFT_TRY(build_module(job, fn, &b));
    weft_cpu_code *code = weft_allocate(sizeof *code);
    weft_status status = code ? fill_code(code, &b, fn, job->error) : weft_fail_memory(job->error);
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
        const double *grid = own->has_own_grid ? own->grid : &data->params[WEFT_PARAM_GRID_SIZE];
        const weft_object *final = weft_tiers_count(&own->tiers, work_of(own, grid));
        if (final)
            take_entries(own, final);
    }
    return weft_cpu_launch(code, data, error);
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
                                       .launch = launch,
                                       .release = release};
