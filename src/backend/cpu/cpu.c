/* The CPU backend. It has a kernel vectorised to LIR, has that compiled, and keeps what a launch needs to
 * know. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/simd/target.h"
#include "base/memory.h"
#include "lir/builder.h"
#include "lir/print.h"
#include "passes/analysis/cost.h"

static weft_host host; /* open_device sets this, and nothing changes it afterwards. */

/* A kernel on its way from the IR to LIR. */
typedef struct building {
    const weft_func *fn;
    weft_codegen_plan plan;
    weft_effort effort;
    weft_lir_module *module;
    weft_vectorized vectorized;
    uint32_t *reaches;
} building;

/* LLVM's better register allocator takes time for each block that a value lives across, and each such branch
 * makes several blocks. */
static bool has_many_divergent_branches(const weft_tiled_func *function) {
    enum { MAX_OPTIMIZED_BRANCHES = 160 };
    uint32_t count = 0;
    for (uint32_t id = 0; id < function->fn->insts.count; id++)
        count += function->fn->insts.items[id]->op == WEFT_OP_IF && function->tile.lanes[id].is_divergent;
    return count > MAX_OPTIMIZED_BRANCHES;
}

/* The choice goes by about how many machine instructions the function becomes. */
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

static void build_lir(weft_job *job, void *context) {
    building *b = context;
    b->plan = weft_plan_codegen(job, b->fn, &host);
    b->effort = choose_effort(b->fn, &b->plan);
    weft_lir_target target = weft_simd_target(&host);
    target.prefers_less_code = b->effort != WEFT_EFFORT_FULL;
    b->module = weft_lir_new_module(job, target);
    b->vectorized = weft_vectorize(b->module, &b->plan, &host, b->fn->reads);
    if (!(host.disabled & WEFT_WITHOUT_BLOCKING))
        b->reaches = weft_reaches_in_chain(job, &b->plan);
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
    code->scratch_bytes = b->vectorized.scratch_bytes;
    for (int partition = 0; partition < WEFT_PARTITION_COUNT; partition++) {
        code->partitions[partition] = describe_partition(b->plan.functions[partition], code->scratch_bytes);
        if (code->partitions[partition].has_precomputation)
            code->scratch_bytes += (b->vectorized.precomputed_bytes[partition] / WEFT_CACHE_LINE_BYTES + 1) *
                                   WEFT_CACHE_LINE_BYTES;
    }
    code->has_interior = b->plan.functions[WEFT_INTERIOR][WEFT_MAIN_STAGE].fn;
    code->has_scalars = b->plan.functions[WEFT_SCALAR][WEFT_MAIN_STAGE].fn;
    weft_open_race(&code->race, b->plan.favours_scalars, b->plan.races);
    weft_assumptions *kept = &code->assumptions;
    *kept = b->plan.assumptions;
    kept->terms = WEFT_COPY(storage, kept->terms, kept->term_count);
    kept->orders = WEFT_COPY(storage, kept->orders, kept->order_count);
    code->vector_width = general->tile.width;
    code->has_own_grid = b->plan.has_own_grid;
    code->rewrites = b->plan.rewrites;
    for (uint32_t i = 0; i < b->fn->interface->array_count; i++)
        code->has_separate_rows |= b->fn->interface->arrays[i].form & WEFT_ARRAY_OF_ROWS;
    const weft_param *grid = weft_grid_of(general->fn->interface);
    code->row_length = grid[1].value > 1 ? (int64_t)grid[0].value : 0;
    code->thread_count = b->plan.is_serial ? 1 : host.thread_count;
    code->runs_cells_once = weft_runs_cells_once(b->fn->interface);
    code->fold = b->fn->interface->collective.fold;
    code->bin_format = b->plan.bin_format;
    code->has_coalesced_runs = b->fn->has_coalesced_runs;
    code->logs = b->fn->interface->logs;
    code->is_webassembly = host.isa->is_webassembly;
    code->flushes = general->fn->is_single;
    for (uint32_t id = 0; id < b->fn->insts.count; id++) {
        const weft_inst *inst = b->fn->insts.items[id];
        bool is_call = weft_calls_math_library(&host, inst);
        code->has_math_calls |= is_call;
        code->has_speculation |= inst->op == WEFT_OP_ANY;
        code->has_inline_math |= weft_is(inst, WEFT_INEXACT) && !is_call;
    }
    code->array_count = b->fn->interface->array_count;
    code->reaches = b->reaches ? WEFT_COPY(storage, b->reaches, code->array_count + 1) : NULL;
    if (b->fn->reads)
        weft_keep_remarks(code, b->fn->reads, b->vectorized.load_kinds);
}

static void release(weft_code *code) {
    weft_cpu_code *own = (weft_cpu_code *)code;
    weft_release_machine_code(own->machine);
    weft_job_release(&own->storage);
    weft_free(own);
}

static void take_entries(weft_cpu_code *code) {
    for (uint32_t i = 0; weft_entry_names[i]; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): The JIT gives an address as an integer. */
        weft_entry *entry = (weft_entry *)weft_entry_address(code->machine, i);
        code->partitions[i / WEFT_STAGE_COUNT].entries[i % WEFT_STAGE_COUNT] = entry;
    }
}

static weft_status fill_code(weft_cpu_code *code, const building *b, weft_error *error) {
    code->storage.error = error;
    WEFT_TRY(weft_job_run(&code->storage, describe, &(description){code, b}));
    const weft_param *grid = weft_grid_of(b->fn->interface);
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        code->first_sizes[axis] = grid[axis].value;
    code->first_work = weft_cpu_work(code, code->first_sizes);
    double work = host.disabled & WEFT_WITHOUT_DRAFTS ? INFINITY : code->first_work;
    WEFT_TRY(weft_compile_machine_code(b->module, b->effort, weft_entry_names, work, &code->machine));
    take_entries(code);
    return WEFT_OK;
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    building b = {.fn = fn};
    WEFT_TRY(weft_job_run(job, build_lir, &b));
    if (b.vectorized.needs_joined_rows)
        return WEFT_OK;
    weft_cpu_code *code = weft_allocate(sizeof *code);
    if (!code)
        return weft_fail_memory(job->error);
    weft_status status = fill_code(code, &b, job->error);
    if (status == WEFT_OK)
        *out = (weft_code *)code;
    else
        release((weft_code *)code);
    return status;
}

/* Counting tiles takes longer than a tiny launch, and the grid is nearly always the first. */
static double work_of(const weft_cpu_code *code, const weft_launch *data) {
    const double *sizes = &data->params[WEFT_PARAM_GRID_SIZE], *first = code->first_sizes;
    bool is_as_first = sizes[0] == first[0] && sizes[1] == first[1] && sizes[2] == first[2];
    return is_as_first ? code->first_work : weft_cpu_work(code, sizes);
}

static weft_status launch(const weft_code *code, const weft_launch *data, weft_error *error) {
    weft_cpu_code *own = (weft_cpu_code *)code;
    if (weft_is_baseline_code(own->machine) && weft_count_baseline_work(own->machine, work_of(own, data)))
        take_entries(own);
    return (data->bin_workers ? weft_cpu_scatter : weft_cpu_launch)(own, data, error);
}

static weft_status scan(const weft_device *device, const weft_array *values, const weft_array *keep,
                        const weft_array *result, weft_cancellation *cancellation, weft_error *error) {
    return weft_cpu_scan(device->thread_count, values, keep, result, cancellation, error);
}

static weft_status emit(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text) {
    (void)device;
    bool is_lir = strcmp(format, "lir") == 0, is_assembly = strcmp(format, "asm") == 0;
    if (!is_lir && !is_assembly && strcmp(format, "llvm") != 0)
        return WEFT_OK;
    building b = {.fn = fn};
    WEFT_TRY(weft_job_run(job, build_lir, &b));
    return is_lir ? weft_lir_print(b.module, text)
                  : weft_list_machine_code(b.module, b.effort, is_assembly, text);
}

/* A core does several vector instructions a nanosecond, and tiles share much of what the cost of a cell
 * counts. Threads beyond the first are less than whole cores. */
static weft_speeds estimate_speeds(void) {
    double cores = 1 + 0.7 * (host.thread_count - 1.0);
    return (weft_speeds){.launch = 100,
                         .work_rate = cores * host.isa->vector_bytes / sizeof(float) * 8,
                         .cell_rate = 8,
                         .float64_penalty = 2,
                         .memory_rate = fmin(12 * cores, 40)};
}

static weft_status open_device(weft_device *device, const weft_host *found, weft_error *error) {
    host = *found;
    const char *name = NULL;
    WEFT_TRY(weft_open_machine(&host, &name, error));
    device->has_fma = host.isa->has_fma;
    device->thread_count = host.thread_count;
    device->speeds = estimate_speeds();
    device->speculates = !(host.disabled & WEFT_WITHOUT_SPECULATION);
    device->fuses = !(host.disabled & WEFT_WITHOUT_FUSION);
    (void)snprintf(device->description, sizeof device->description, "%s, %u-bit vectors, %u thread%s%s%s",
                   name, host.isa->vector_bytes * 8, host.thread_count, host.thread_count == 1 ? "" : "s",
                   host.remark ? "; " : "", host.remark ? host.remark : "");
    return WEFT_OK;
}

const weft_backend weft_cpu_backend = {.name = "cpu",
                                       .format = "asm",
                                       .wants_optimized_ir = true,
                                       .scatters_sparsely = true,
                                       .takes_rows = true,
                                       .writes_in_place = true,
                                       .logs = true,
                                       .has_float64 = true,
                                       .accumulator = WEFT_FLOAT64_ACCUMULATOR,
                                       .open = open_device,
                                       .compile = compile,
                                       .emit = emit,
                                       .explain = weft_cpu_explain,
                                       .launch = launch,
                                       .release = release,
                                       .may_chain = weft_cpu_may_chain,
                                       .launch_chain = weft_cpu_launch_chain,
                                       .scan = scan,
                                       .sort = weft_cpu_sort};
