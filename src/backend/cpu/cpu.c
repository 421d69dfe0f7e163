/* The CPU backend: generates the functions of a kernel's design, and has them compiled. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/code.h"
#include "base/memory.h"
#include "passes/cost.h"

static weft_host host; /* set once, by open_device */

/* By zone, and then by role. */
static const char *const entry_names[] = {"kernel", "kernel.recorder", "interior", "interior.recorder", NULL};

typedef struct building {
    const weft_func *fn;
    weft_design design;
    weft_compilation compilation;
    weft_ways *ways[WEFT_ZONE_COUNT];
    size_t scratch_bytes, tape_bytes[WEFT_ZONE_COUNT];
} building;

static void design(weft_job *job, void *context) {
    building *b = context;
    b->design = weft_make_design(job, b->fn, &host);
}

static void generate_routine(weft_job *job, building *b, int zone, int role) {
    const weft_routine *routine = &b->design.routines[zone][role];
    const weft_compilation *llvm = &b->compilation;
    weft_generator g = {.emit = {.context = llvm->context,
                                 .module = llvm->module,
                                 .builder = llvm->builder,
                                 .has_fma = host.isa->has_fma,
                                 .saves_code = llvm->effort != WEFT_EFFORT_FULL,
                                 .calls_for_all_math = host.disabled & WEFT_WITHOUT_MATH,
                                 .call_library = weft_call_sleef},
                        .job = job,
                        .fn = routine->fn,
                        .isa = host.isa,
                        .tile = routine->tile,
                        .tape_axes = routine->tape_axes,
                        .is_recorder = role == WEFT_RECORDER,
                        .ways = b->ways[zone],
                        .disabled = host.disabled};
    weft_generate_entry(&g, entry_names[zone * WEFT_ROLES_IN_ZONE + role]);
    b->scratch_bytes = g.scratch_bytes > b->scratch_bytes ? g.scratch_bytes : b->scratch_bytes;
    b->tape_bytes[zone] = g.tape_bytes;
}

static void generate(weft_job *job, void *context) {
    building *b = context;
    for (int zone = WEFT_ZONE_COUNT; zone-- > 0;) {
        b->ways[zone] = b->fn->reads ? WEFT_NEW_ARRAY(job, weft_ways, b->fn->reads->count) : NULL;
        for (int role = WEFT_ROLES_IN_ZONE; role-- > 0;)
            if (b->design.routines[zone][role].fn)
                generate_routine(job, b, zone, role);
    }
}

/* LLVM's better register allocator takes time for each block that a value lives across, and each such branch
 * makes several blocks. */
static bool has_many_divergent_branches(const weft_routine *routine) {
    enum { MAX_OPTIMIZED_BRANCHES = 160 };
    uint32_t count = 0;
    for (uint32_t id = 0; id < routine->fn->insts.count; id++)
        count += routine->fn->insts.items[id]->op == WEFT_OP_IF && routine->tile.lanes[id].is_divergent;
    return count > MAX_OPTIMIZED_BRANCHES;
}

/* By about how many machine instructions the function becomes. */
static weft_effort choose_effort(const weft_func *fn, const weft_design *design) {
    enum { MAX_FULL_SIZE = 3000, MAX_OPTIMIZED_SIZE = 5000, UNROLLED_LOOP_SIZE = 40, CALL_SIZE = 8 };
    if (has_many_divergent_branches(&design->routines[WEFT_GENERAL][WEFT_PLAYER]))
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
    WEFT_TRY(weft_job_run(job, design, b));
    b->compilation = weft_compilation_begin(choose_effort(fn, &b->design));
    weft_status status = weft_job_run(job, generate, b);
    if (status != WEFT_OK)
        weft_compilation_end(&b->compilation);
    return status;
}

static weft_zone describe_zone(const weft_routine *routines, size_t tape_start) {
    const weft_tile *tile = &routines[WEFT_PLAYER].tile;
    return (weft_zone){.tile_width = (int64_t)tile->vectors * tile->width,
                       .tile_height = tile->rows,
                       .strip_tiles = tile->strip_tiles,
                       .costs = {tile->cost, routines[WEFT_RECORDER].tile.cost},
                       .has_tape = routines[WEFT_RECORDER].fn,
                       .tape_axes = routines[WEFT_PLAYER].tape_axes,
                       .tape_start = tape_start};
}

typedef struct description {
    weft_cpu_code *code;
    const building *from;
} description;

static void describe(weft_job *storage, void *context) {
    weft_cpu_code *code = ((description *)context)->code;
    const building *b = ((description *)context)->from;
    const weft_routine *general = &b->design.routines[WEFT_GENERAL][WEFT_PLAYER];
    code->scratch_bytes = b->scratch_bytes;
    for (int zone = 0; zone < WEFT_ZONE_COUNT; zone++) {
        code->zones[zone] = describe_zone(b->design.routines[zone], code->scratch_bytes);
        if (code->zones[zone].has_tape)
            code->scratch_bytes += (b->tape_bytes[zone] / WEFT_CACHE_LINE_BYTES + 1) * WEFT_CACHE_LINE_BYTES;
    }
    code->has_interior = b->design.routines[WEFT_INTERIOR][WEFT_PLAYER].fn;
    weft_assumptions *kept = &code->assumptions;
    *kept = b->design.assumptions;
    kept->terms = WEFT_COPY(storage, kept->terms, kept->term_count);
    kept->orders = WEFT_COPY(storage, kept->orders, kept->order_count);
    code->vector_width = general->tile.width;
    code->has_own_grid = b->design.has_own_grid;
    code->has_joined_exits = b->design.has_joined_exits;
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
        weft_keep_fates(code, b->fn->reads, b->ways);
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
        code->zones[i / WEFT_ROLES_IN_ZONE].entries[i % WEFT_ROLES_IN_ZONE] = entry;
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
    take_entries(code, tiers->final ? tiers->final : tiers->draft);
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
                                       .open = open_device,
                                       .compile = compile,
                                       .emit = emit,
                                       .explain = weft_cpu_explain,
                                       .launch = launch,
                                       .release = release,
                                       .sweep = weft_cpu_sweep};
