/* The CPU backend: compiles a function for a tile, and shares the grid's tiles among threads. */
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "backend/backend.h"
#include "backend/cpu/generator.h"
#include "backend/cpu/jit.h"
#include "backend/cpu/pool.h"
#include "base/memory.h"
#include "passes/cost.h"

/* In the units of passes/cost.h, of which a core does several a nanosecond. */
enum { COST_WORTH_A_THREAD = 40000, COST_WORTH_A_BATCH = 4000, COST_BETWEEN_STOPS = 1000000 };

typedef struct cpu_code {
    LLVMOrcResourceTrackerRef tracker;
    weft_entry *entry;
    int64_t tile_width, tile_height;
    double tile_cost;
    size_t scratch_bytes; /* for each thread */
    bool flushes;
} cpu_code;

static weft_host host; /* set once, by open_device */

typedef struct building {
    weft_generator generator;
    weft_compilation compilation;
    char symbol[32];
} building;

static void choose_tile(weft_job *job, void *context) {
    weft_generator *g = context;
    g->tile = weft_choose_tile(job, g->fn, &host);
}

static void generate(weft_job *job, void *context) {
    (void)job;
    building *b = context;
    weft_generate_entry(&b->generator, b->symbol);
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
    weft_generator *g = &b->generator;
    *g = (weft_generator){.job = job, .fn = fn, .isa = host.isa};
    WEFT_TRY(weft_job_run(job, choose_tile, g));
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

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    static atomic_uint_fast64_t compiled_count;
    building b;
    (void)snprintf(b.symbol, sizeof b.symbol, "kernel_%" PRIuFAST64, atomic_fetch_add(&compiled_count, 1));
    WEFT_TRY(build_module(job, fn, &b));
    LLVMMemoryBufferRef object = NULL;
    weft_status status = weft_jit_emit(&b.compilation, LLVMObjectFile, &object, job->error);
    weft_compilation_end(&b.compilation);
    WEFT_TRY(status);

    const weft_tile *tile = &b.generator.tile;
    cpu_code loaded = {.tile_width = (int64_t)tile->vectors * tile->width,
                       .tile_height = tile->rows,
                       .tile_cost = tile->cost,
                       .scratch_bytes = b.generator.scratch_bytes,
                       .flushes = fn->is_single};
    uintptr_t address = 0;
    WEFT_TRY(weft_jit_load(object, b.symbol, &loaded.tracker, &address, job->error));
    loaded.entry =
        (weft_entry *)address; /* NOLINT(performance-no-int-to-ptr): ORC gives addresses as integers */
    cpu_code *code = weft_allocate(sizeof *code);
    if (!code) {
        weft_jit_unload(loaded.tracker);
        return weft_fail_memory(job->error);
    }
    *code = loaded;
    *out = (weft_code *)code;
    return WEFT_OK;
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
    building b = {.symbol = "kernel"};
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

typedef struct tiling {
    const cpu_code *code;
    const weft_launch *launch;
    char *scratch;
    int64_t across, down; /* tiles in a plane */
} tiling;

/* Tiles are numbered like cells. A stretch of them is run as the rectangles that it is made of. */
static void run_tiles(const void *context, size_t first, size_t end, uint32_t seat) {
    const tiling *t = context;
    const cpu_code *code = t->code;
    const weft_launch *launch = t->launch;
    char *scratch = t->scratch ? t->scratch + seat * code->scratch_bytes : NULL;
    uint64_t saved = code->flushes ? weft_flush_subnormals() : 0;
    int64_t most = (int64_t)(COST_BETWEEN_STOPS / code->tile_cost) + 1;
    for (int64_t at = (int64_t)first; at < (int64_t)end && !weft_is_stopped(launch);) {
        int64_t left = (int64_t)end - at < most ? (int64_t)end - at : most;
        int64_t x = at % t->across;
        int64_t y = at / t->across % t->down;
        int64_t columns = t->across - x < left ? t->across - x : left;
        int64_t rows = columns < t->across ? 1 : left / columns < t->down - y ? left / columns : t->down - y;
        code->entry(launch->params, launch->arrays, launch->results[0], launch->results, launch->reports,
                    scratch, x * code->tile_width, (x + columns) * code->tile_width, y * code->tile_height,
                    (y + rows) * code->tile_height, at / t->across / t->down);
        at += rows * columns;
    }
    if (code->flushes)
        weft_restore_subnormals(saved);
}

static weft_status launch_code(const weft_code *opaque, const weft_launch *launch, weft_error *error) {
    const cpu_code *code = (const cpu_code *)opaque;
    const double *size = &launch->params[WEFT_PARAM_GRID_SIZE];
    tiling t = {code, launch, NULL, ((int64_t)size[0] - 1) / code->tile_width + 1,
                ((int64_t)size[1] - 1) / code->tile_height + 1};
    double tiles = (double)(t.across * t.down) * size[2];
    double worthwhile = fmin(tiles * code->tile_cost / COST_WORTH_A_THREAD, tiles);
    uint32_t threads = (uint32_t)fmax(fmin(worthwhile, host.thread_count), 1);
    if (code->scratch_bytes) {
        t.scratch = weft_allocate_bulk(threads * code->scratch_bytes);
        if (!t.scratch)
            return weft_fail_memory(error);
    }
    weft_pool_run(run_tiles, &t, (size_t)tiles, (size_t)(COST_WORTH_A_BATCH / code->tile_cost) + 1, threads);
    weft_free(t.scratch);
    return WEFT_OK;
}

static void release(weft_code *code) {
    weft_jit_unload(((cpu_code *)code)->tracker);
    weft_free(code);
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
                                       .launch = launch_code,
                                       .release = release};
