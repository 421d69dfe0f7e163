/* Gives each op a rough cost, and adds up the costs of a function's instructions by how often each may
 * run. */
#include "passes/analysis/cost.h"

uint32_t weft_cost_of(const weft_inst *inst) {
    if (weft_is(inst, WEFT_INEXACT))
        return 40;
    switch (inst->op) {
    case WEFT_OP_NATIVE: return 200; /* This is a guess. */
    case WEFT_OP_DIV:
    case WEFT_OP_REM:
    case WEFT_OP_SQRT: return 8;
    case WEFT_OP_LOAD:
    case WEFT_OP_FETCH:
    case WEFT_OP_STORE:
    case WEFT_OP_GET:
    case WEFT_OP_SET: return 4;
    case WEFT_OP_UPDATE:
    case WEFT_OP_SCATTER: return 32;
    default: return 1;
    }
}

static double region_cost(const weft_region *region, const weft_ranges *ranges) {
    double cost = 0;
    WEFT_EACH_INST (inst, region) {
        cost += weft_cost_of(inst);
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            cost += region_cost(&inst->detail.construct->regions[i], ranges) *
                    (inst->op == WEFT_OP_LOOP ? weft_most_repeats(ranges, inst) + 1 : 1);
    }
    return cost;
}

double weft_cell_cost(const weft_func *fn, const weft_ranges *ranges) {
    return region_cost(&fn->body, ranges);
}
