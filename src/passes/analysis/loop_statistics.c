/* Counts the registers, the gathers and the shared reads in a function's loops. */
#include "passes/analysis/loop_statistics.h"

#include <stdlib.h>

#include "passes/analysis/induction_stride.h"

/* The greatest distance, in elements, between rows that a processor prefetches as one stream. */
enum { MAX_NEAR_STRIDE = 64 };

enum { ELEMENTS_A_PAGE = 1024 };

static void count_load(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load,
                       weft_loop_statistics *statistics) {
    int64_t stride = 0;
    bool is_strided = weft_load_stride(fn, lanes, load, &stride);
    if (is_strided && llabs(stride) <= WEFT_MAX_VECTOR)
        return;
    statistics->gather_count++;
    statistics->may_alias_in_cache |= !is_strided || stride % ELEMENTS_A_PAGE == 0;
    statistics->has_distant_streams |=
        weft_suits_transposition(fn, lanes, load) && (!is_strided || llabs(stride) > MAX_NEAR_STRIDE);
}

static uint32_t count_registers(const weft_lanes *lanes, const weft_insts *merges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < merges->count; i++)
        if (lanes[merges->items[i]->id].variation == WEFT_VARYING)
            count += merges->items[i]->type == WEFT_F64 || merges->items[i]->type == WEFT_I64 ? 2 : 1;
    return count;
}

/* Where all cells take the same steps but stop after different ones, they hold just their results. */
static uint32_t count_carried_registers(const weft_lanes *lanes, const weft_inst *loop) {
    uint32_t carried = count_registers(lanes, &loop->detail.construct->carried);
    return carried ? carried : count_registers(lanes, &loop->detail.construct->results);
}

bool weft_has_loop(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_LOOP)
            return true;
    return false;
}

weft_loop_statistics weft_find_loop_statistics(const weft_func *fn, const weft_lanes *lanes) {
    weft_loop_statistics statistics = {0};
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        statistics.function_count += weft_is(inst, WEFT_INEXACT);
        statistics.has_local_memory |= inst->op == WEFT_OP_GET && !inst->detail.local->table;
        if (inst->op != WEFT_OP_LOOP && !weft_loop_around(inst))
            continue;
        statistics.has_divergence |= lanes[id].is_divergent;
        uint32_t registers = inst->op == WEFT_OP_LOOP ? count_carried_registers(lanes, inst) : 0;
        statistics.carried_registers =
            registers > statistics.carried_registers ? registers : statistics.carried_registers;
        if (inst->op == WEFT_OP_LOAD)
            count_load(fn, lanes, inst, &statistics);
        if (inst->op == WEFT_OP_LOAD || inst->op == WEFT_OP_RELOAD) {
            statistics.has_shared_column |= lanes[id].variation == WEFT_VARYING && !lanes[id].differs_by_row;
            statistics.has_shared_row |= lanes[id].variation == WEFT_UNIFORM;
        }
    }
    return statistics;
}
