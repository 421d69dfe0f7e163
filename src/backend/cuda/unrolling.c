/* Unrolls short loops wholly, and long ones as far as the registers hold what they read. */
#include "backend/cuda/unrolling.h"

#include <math.h>

enum {
    MAX_TRIPS = 64,
    MAX_UNKNOWN_TRIPS = 16, /* The trips that are left over run one by one, so they must be few. */
    MAX_WHOLE_COST = 12000, /* This bounds the time to compile a thread whose loops are all unrolled. */
    MAX_LOOP_COST = 1500,   /* A longer loop outgrows the instruction cache. */
    MIN_BUSY_THREADS = 128  /* With fewer on a multiprocessor, nothing else runs while a warp waits. */
};

/* The loop of a large tile may cost more, so that its steps along a row use all of a 32-byte sector. */
enum { LARGE_TILE_CELLS = 8, SECTOR_TRIPS = 8 };

/* The registers that may hold reads in flight, if other threads want some too, and if none do. */
enum { SHARED_READ_REGISTERS = 96, LONE_READ_REGISTERS = 192 };

/* The sums of this many cells leave registers for only one block on a multiprocessor. */
enum { LONE_TILE_CELLS = 128 };

/* Returns whether a counter bounds the loop, and all cells make the same trips. `index` is its place in the
 * work formula. */
static bool is_steady(const weft_ptx *ptx, const weft_inst *loop, uint32_t index) {
    return ptx->work.loops.items[index].trips && !ptx->tile.lanes[loop->id].is_divergent;
}

static bool has_fixed_trips(const weft_ptx *ptx, uint32_t index) {
    return isfinite(weft_evaluate_repeats(&ptx->work, index, NULL));
}

static bool is_short(const weft_ptx *ptx, uint32_t index) {
    return has_fixed_trips(ptx, index) && ptx->work.loops.items[index].most_trips <= MAX_TRIPS;
}

double weft_most_unrolled_cells(const weft_func *fn, const weft_ptx *ptx) {
    for (uint32_t id = 0, index = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op != WEFT_OP_LOOP)
            continue;
        if (!is_steady(ptx, inst, index) || !is_short(ptx, index))
            return 0;
        index++;
    }
    return MAX_WHOLE_COST / weft_evaluate_work(&ptx->work, NULL).most;
}

/* Returns the registers that the reads of one trip fill, in all of a tile's cells. A guard takes one too. */
static uint32_t count_read_registers(const weft_func *fn, const weft_thread_tile *tile,
                                     const weft_inst *loop) {
    uint32_t count = 0;
    for (uint32_t id = loop->id; id < loop->detail.construct->repeat->id; id++) {
        const weft_inst *inst = fn->insts.items[id];
        for (uint32_t cell = 0; inst->op == WEFT_OP_LOAD && cell < tile->rows * tile->columns; cell++)
            if (weft_owner_in_tile(tile, inst, cell) == cell)
                count += 1 + (inst->type == WEFT_F64 || inst->type == WEFT_I64) +
                         (inst->operands[0]->op != WEFT_OP_CONST);
    }
    return count;
}

typedef struct planner {
    const weft_func *fn;
    const weft_ptx *ptx;
    const double *params; /* as in the call that is being compiled */
    double most_cost;     /* of one loop, for each cell */
    uint32_t read_registers;
} planner;

/* Returns the trips to unroll of an innermost loop that stays a loop, or 0. */
static uint16_t choose_partial(const planner *p, const weft_inst *loop, uint32_t index) {
    uint32_t reads = count_read_registers(p->fn, &p->ptx->tile, loop), trips = 1;
    if (!reads)
        return 0;
    double repeats = weft_evaluate_repeats(&p->ptx->work, index, p->params);
    double most = has_fixed_trips(p->ptx, index) ? MAX_TRIPS : MAX_UNKNOWN_TRIPS;
    double affordable = p->most_cost / p->ptx->work.loops.items[index].trip_cost;
    if (p->ptx->tile.rows * p->ptx->tile.columns >= LARGE_TILE_CELLS)
        affordable = fmax(affordable, SECTOR_TRIPS);
    most = fmin(fmin(most, repeats / 2), fmin(affordable, (double)p->read_registers / reads));
    while (2 * trips <= most)
        trips *= 2;
    return trips > 1 ? (uint16_t)trips : 0;
}

void weft_plan_unrolling(weft_job *job, const weft_func *fn, const weft_ptx_target *target, weft_ptx *ptx) {
    double *params = WEFT_NEW_ARRAY(job, double, fn->interface->param_count);
    for (uint32_t i = 0; i < fn->interface->param_count; i++)
        params[i] = fn->interface->params[i].value;
    const weft_param *grid = weft_grid_of(fn->interface);
    double cells = ptx->tile.rows * ptx->tile.columns;
    double threads = grid[0].value * grid[1].value * grid[2].value / cells;
    bool is_lone =
        cells >= LONE_TILE_CELLS || threads < (double)MIN_BUSY_THREADS * target->multiprocessor_count;
    planner p = {fn, ptx, params, fmin(MAX_LOOP_COST, (double)MAX_WHOLE_COST / ptx->work.loops.count) / cells,
                 is_lone ? LONE_READ_REGISTERS : SHARED_READ_REGISTERS};
    bool unrolls_all = weft_most_unrolled_cells(fn, ptx) >= cells;
    uint16_t *trips = WEFT_NEW_ARRAY(job, uint16_t, fn->insts.count);
    for (uint32_t id = 0, index = 0; id < fn->insts.count; id++) {
        const weft_inst *loop = fn->insts.items[id];
        if (loop->op != WEFT_OP_LOOP)
            continue;
        weft_loop_work work = ptx->work.loops.items[index];
        bool is_due = work.end == index + 1 && is_steady(ptx, loop, index);
        if (unrolls_all ||
            (is_due && is_short(ptx, index) && work.most_trips * work.trip_cost <= p.most_cost)) {
            trips[id] = (uint16_t)work.most_trips;
        } else if (is_due) {
            trips[id] = choose_partial(&p, loop, index);
            ptx->reads_ahead |= trips[id] > 0;
        }
        index++;
    }
    ptx->unrolled_trips = trips;
}
