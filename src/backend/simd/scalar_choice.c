/* Compares a cell's cost as scalar code with its share of a vector's cost.
 *
 * A gather, a scatter, and an access to a local array at differing indices cost a vector about as much for
 * each lane as they cost a scalar. A loop that lanes leave apart also runs until the last of them does. Only
 * the data knows how long that is, so where the estimate is close the CPU backend times both. */
#include "backend/simd/scalar_choice.h"

#include <math.h>

#include "passes/analysis/cost.h"

enum {
    USUAL_TRIPS = 16,          /* No loop that lanes leave apart is taken to be longer. */
    MOST_TRIPS = 4096,         /* Nor is any other. */
    IDLE_FACTOR = 3,           /* The longest of a vector's loops is taken to be this many times the mean. */
    LANE_COST = 3,             /* This is for each lane of a gather. */
    DOUBT = 3,                 /* The estimate may be wrong by this factor. */
    LEAST_LAUNCH_COST = 200000 /* A smaller launch would never repay compiling more code. */
};

typedef struct judge {
    const weft_func *fn;
    const weft_tile *tile;
    const weft_ranges *ranges;
    double scalar, vector; /* the costs of one cell, and of one vector */
    bool suits_scalars, updates_among_idle_lanes, has_packets;
} judge;

static bool is_lane_by_lane(const judge *j, const weft_inst *inst) {
    const weft_lanes *lanes = j->tile->lanes;
    int64_t stride = 0;
    switch (inst->op) {
    case WEFT_OP_UPDATE:
    case WEFT_OP_SCATTER: return true;
    case WEFT_OP_FETCH:
    case WEFT_OP_STORE:
        return lanes[inst->operands[1]->id].variation != WEFT_LINEAR ||
               lanes[inst->operands[1]->id].stride != 1;
    case WEFT_OP_GET:
    case WEFT_OP_SET: return lanes[inst->operands[1]->id].variation != WEFT_UNIFORM;
    case WEFT_OP_LOAD: return !weft_load_stride(j->fn, lanes, inst, &stride) && weft_loop_around(inst);
    default: return false;
    }
}

/* A vector divides integers by way of float64, and holds half as many of those. */
static bool is_long_division(const weft_inst *inst) {
    return (inst->op == WEFT_OP_REM || inst->op == WEFT_OP_DIV) &&
           (inst->type == WEFT_I32 ? inst->operands[1]->op != WEFT_OP_CONST
                                   : inst->type != WEFT_F32 && inst->op == WEFT_OP_REM);
}

static void add_costs(judge *j, const weft_region *region, double runs, bool has_idle_lanes) {
    WEFT_EACH_INST (inst, region) {
        bool is_slow = is_lane_by_lane(j, inst);
        j->suits_scalars |= is_slow || (has_idle_lanes && is_long_division(inst));
        j->has_packets |= inst->op == WEFT_OP_ELECT;
        j->updates_among_idle_lanes |= has_idle_lanes && inst->op == WEFT_OP_UPDATE;
        j->scalar += runs * (is_slow ? LANE_COST : weft_cost_of(inst));
        j->vector += runs *
                     (is_slow ? LANE_COST * j->tile->width : weft_cost_of(inst) << is_long_division(inst)) *
                     (has_idle_lanes ? IDLE_FACTOR : 1);
        double trips = inst->op == WEFT_OP_LOOP ? weft_most_repeats(j->ranges, inst) + 1 : 1;
        bool is_ragged = trips > USUAL_TRIPS && j->tile->lanes[inst->id].is_divergent;
        trips = is_ragged ? USUAL_TRIPS : fmin(trips, MOST_TRIPS);
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            add_costs(j, &inst->detail.construct->regions[i], runs * trips, has_idle_lanes || is_ragged);
    }
}

weft_scalar_prospect weft_judge_scalars(weft_job *job, const weft_tile *tile, const weft_func *fn) {
    const weft_param *grid = weft_grid_of(fn->interface);
    if (grid[0].value * grid[1].value * grid[2].value * tile->cost <
        LEAST_LAUNCH_COST * tile->rows * tile->vectors)
        return WEFT_SCALARS_LOSE;
    judge j = {.fn = fn, .tile = tile, .ranges = weft_find_ranges(job, fn)};
    add_costs(&j, &fn->body, 1, false);
    /* A packet may hold anything from one lane to all of them. */
    if (j.has_packets)
        return WEFT_SCALARS_MAY_WIN;
    double gain = j.vector / tile->width / j.scalar;
    /* The clock may not choose for shared updates, and an idle lane pays for an update in full. So where a
     * long loop in one lane could hold up the rest, only a large estimated gain is worth the risk. */
    if (j.updates_among_idle_lanes && fn->interface->has_shared_updates)
        gain *= DOUBT;
    return !j.suits_scalars || gain * DOUBT < 1 ? WEFT_SCALARS_LOSE
           : gain < 1                           ? WEFT_SCALARS_MAY_WIN
                                                : WEFT_SCALARS_WIN;
}
