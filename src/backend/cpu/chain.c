/* Temporal blocking: runs a chain of launches over one part of the grid after another, so that each finds in
 * the cache what the one before has just written.
 *
 * Each step of the chain reads what others write only within some reach, so it may run on a layer once the
 * step before has gone that far past it. That also keeps it from overwriting what an earlier step still
 * needs. A thread takes a strip of layers, in which each step is narrower than the last by that lag at both
 * ends, and sweeps all steps along it together. The wedges that are left between the strips come last.
 *
 *   step 2   ww..........wwww..........ww
 *   step 1   w............ww............w       . a strip     w a wedge
 *   step 0   ............................
 *
 * A chain that may have to pause has strips of bounded cost, and runs one for each thread at a time. */
#include "backend/cpu/pool.h"
#include "backend/cpu/tiling.h"
#include "base/memory.h"
#include "passes/analysis/reach.h"

enum {
    LEAST_CELLS = 1 << 16,  /* A smaller grid stays in the cache from one launch to the next. */
    BAND_CELLS = 1 << 13,   /* A step runs on at least this many cells at a time. */
    CACHED_CELLS = 1 << 18, /* The last step is at most this many cells behind the first. */
    MOST_CELL_COST = 1000,  /* A costlier cell does not wait for memory. The units are those of cost.h. */
    STRIPS_A_THREAD = 2
};

/* A call of a kernel costs more in WebAssembly, where the usual band loses 8% on a grid that is in the cache.
 */
enum { WEBASSEMBLY_BAND_CELLS = 4 * BAND_CELLS };

/* A strip of about this cost takes a few milliseconds. */
enum { COST_BETWEEN_PAUSES = 16000000 };

typedef struct chain {
    weft_launch launches[WEFT_MAX_CHAIN];
    weft_tiling steps[WEFT_MAX_CHAIN];
    int64_t step_count, strip_count;
    /* These are in layers. Every part that is run starts and ends at a multiple of `unit`, so no tile
     * overhangs. */
    int64_t layer_count, unit, lag, band;
    double layer_cost; /* of all steps together */
    bool may_pause;    /* It is the same in every time slice, so a chain that resumes has the same strips. */
    int64_t next;      /* The first part of the round. The parts are the strips, and then the wedges. */
} chain;

static bool has_report(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_REPORT)
            return true;
    return false;
}

/* A step that may fail runs alone, so that the first failure is the one that is reported. */
uint32_t *weft_reaches_in_chain(weft_job *job, const weft_codegen_plan *plan) {
    const weft_func *fn = plan->on_grid;
    const weft_param *grid = weft_grid_of(fn->interface);
    const weft_tile *tile = &plan->functions[WEFT_GENERAL][WEFT_MAIN_STAGE].tile;
    if (grid[0].range.low * grid[1].range.low * grid[2].range.low < LEAST_CELLS ||
        grid[1].range.low * grid[2].range.low == 1 || fn->interface->collective.kind ||
        fn->interface->result_count > 1 || plan->functions[WEFT_SCALAR][WEFT_MAIN_STAGE].fn ||
        has_report(fn) || weft_runs_cells_once(fn->interface) ||
        tile->cost > MOST_CELL_COST * tile->rows * tile->vectors)
        return NULL;
    uint32_t *reaches = WEFT_NEW_ARRAY(job, uint32_t, fn->interface->array_count + 1);
    weft_find_reaches(job, fn, reaches);
    return reaches;
}

bool weft_cpu_may_chain(const weft_code *code) {
    return ((const weft_cpu_code *)code)->reaches;
}

/* Returns how far a step reads in what another step writes. */
static int64_t reach_between(const weft_tiling *reader, const weft_tiling *writer) {
    int64_t reach = 0;
    for (uint32_t i = 0; i < reader->code->array_count; i++)
        if (reader->launch->arrays[i] == writer->launch->results[0])
            reach = weft_most(reach, reader->code->reaches[i]);
    return reach;
}

static int64_t layer_cells(const weft_tiling *t) {
    return t->depth > 1 ? t->width * t->height : t->width;
}

/* Adds the step that has been put after the chain's last, if the chain can still be blocked with it. */
static bool try_to_extend(chain *c, uint32_t thread_count) {
    const weft_tiling *first = &c->steps[0], *next = &c->steps[c->step_count];
    int64_t unit = next->depth > 1 ? 1 : weft_most(c->unit, next->partition->tile_height), lag = c->lag;
    for (int64_t i = 0; i < c->step_count; i++)
        lag = weft_most(lag, weft_most(reach_between(next, &c->steps[i]), reach_between(&c->steps[i], next)));
    lag = weft_round_up(lag, unit);
    int64_t behind = c->step_count * lag;
    double layer_cost = c->layer_cost + (double)next->tile_count * next->tile_cost / (double)c->layer_count;
    if (next->width != first->width || next->height != first->height || next->depth != first->depth ||
        c->layer_count % unit != 0 || behind > CACHED_CELLS / layer_cells(first) ||
        (2 * behind + unit) * thread_count > c->layer_count ||
        (c->may_pause && (double)(behind + unit) * layer_cost > COST_BETWEEN_PAUSES))
        return false;
    c->layer_cost = layer_cost;
    c->unit = unit;
    c->lag = lag;
    c->step_count++;
    return true;
}

static void run_layers(const chain *c, int64_t step, int64_t first, int64_t end, uint32_t worker_index) {
    const weft_tiling *t = &c->steps[step];
    if (first >= end || weft_is_stopped(t->launch))
        return;
    weft_worker_slot bare = {0}, *worker = t->scratch ? weft_worker_slot_at(t, worker_index) : &bare;
    uint64_t saved = t->code->flushes ? weft_flush_subnormals() : 0;
    if (t->depth == 1)
        weft_run_rectangle(t, worker, (weft_rectangle){0, t->width, first, end, 0});
    for (int64_t z = first; t->depth > 1 && z < end; z++)
        weft_run_rectangle(t, worker, (weft_rectangle){0, t->width, 0, t->height, z});
    if (t->code->flushes)
        weft_restore_subnormals(saved);
}

static int64_t start_of_strip(const chain *c, int64_t strip) {
    return c->layer_count / c->unit * strip / c->strip_count * c->unit;
}

static void run_strip(const chain *c, int64_t strip, uint32_t worker) {
    int64_t low = start_of_strip(c, strip), high = start_of_strip(c, strip + 1);
    for (int64_t front = low; front < high; front += c->band) {
        for (int64_t step = 0, behind = 0; step < c->step_count; step++, behind += c->lag)
            run_layers(c, step, weft_most(front - behind, low + behind),
                       weft_least(front + c->band, high) - behind, worker);
    }
}

/* The first wedge goes round the ends of the grid. */
static void run_wedge(const chain *c, int64_t strip, uint32_t worker) {
    int64_t after = start_of_strip(c, strip), before = strip ? after : c->layer_count;
    for (int64_t step = 1; step < c->step_count; step++) {
        run_layers(c, step, before - step * c->lag, before, worker);
        run_layers(c, step, after, after + step * c->lag, worker);
    }
}

static void run_parts(void *context, size_t first, size_t end, uint32_t worker) {
    const chain *c = context;
    for (int64_t step = 0; worker > 0 && step < c->step_count; step++)
        weft_share_machine_code(c->steps[step].code->machine);
    for (int64_t part = c->next + (int64_t)first; part < c->next + (int64_t)end; part++)
        (part < c->strip_count ? run_strip : run_wedge)(c, part % c->strip_count, worker);
}

static int64_t count_strips(const chain *c, uint32_t thread_count) {
    int64_t count = thread_count > 1 ? STRIPS_A_THREAD * thread_count : 1;
    if (c->may_pause)
        count += (int64_t)((double)c->layer_count * c->layer_cost / COST_BETWEEN_PAUSES);
    count = weft_least(count, c->layer_count / (2 * (c->step_count - 1) * c->lag + c->unit));
    return count - count % thread_count;
}

/* Later steps overwrite what earlier ones have read, so no part can be run twice. */
static weft_status run_chain(chain *c, uint32_t thread_count, weft_error *error) {
    weft_cancellation *cancellation = c->launches[0].cancellation;
    c->strip_count = count_strips(c, thread_count);
    int64_t band_cells = c->steps[0].code->is_webassembly ? WEBASSEMBLY_BAND_CELLS : BAND_CELLS;
    c->band = (band_cells / layer_cells(&c->steps[0]) / c->unit + 1) * c->unit;
    weft_resume(cancellation, &c->next, sizeof c->next);
    for (int64_t i = 0; i < c->step_count; i++)
        WEFT_TRY(weft_allocate_worker_slots(&c->steps[i], thread_count, error));
    for (int64_t count = c->may_pause ? thread_count : c->strip_count;;) {
        if (!weft_pool_run(run_parts, c, (size_t)count, 1, thread_count))
            return WEFT_SPOILT;
        c->next += count;
        if (c->next == 2 * c->strip_count || weft_is_stopped(c->launches))
            return WEFT_OK;
        if (weft_is_due_to_pause(cancellation))
            return weft_pause(cancellation, &c->next, sizeof c->next, error);
    }
}

weft_status weft_cpu_launch_chain(const weft_code *const *codes, const weft_launch *launches, uint32_t *count,
                                  weft_error *error) {
    const weft_cpu_code *first = (const weft_cpu_code *)codes[0];
    chain c = {.unit = 1, .may_pause = first->is_webassembly && launches->cancellation};
    uint32_t thread_count = first->thread_count;
    for (uint32_t i = 0; i < *count; i++) {
        c.launches[i] = launches[i];
        c.launches[i].keeps_results_cached = true;
        c.steps[i] = weft_tile_launch((const weft_cpu_code *)codes[i], &c.launches[i]);
        c.steps[i].keeps_to_rows = true;
        c.layer_count = c.steps[0].depth > 1 ? c.steps[0].depth : c.steps[0].height;
        if (!try_to_extend(&c, thread_count))
            break;
    }
    *count = c.step_count > 1 ? (uint32_t)c.step_count : 0;
    weft_status status = WEFT_OK;
    if (*count)
        status = run_chain(&c, thread_count, error);
    for (int64_t i = 0; i < c.step_count; i++)
        weft_free(c.steps[i].scratch);
    return status;
}
