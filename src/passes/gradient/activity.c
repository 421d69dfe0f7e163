/* Propagates dependence on the targets forwards, and use by the result backwards, until nothing changes. */
#include "passes/gradient/activity.h"

#include "passes/gradient/building.h"

int weft_target_of(const weft_derivation *d, const weft_inst *inst) {
    for (uint32_t i = 0; (inst->op == WEFT_OP_LOAD || inst->op == WEFT_OP_PARAM) && i < d->target_count; i++)
        if (d->targets[i].is_array == (inst->op == WEFT_OP_LOAD) && d->targets[i].index == inst->detail.index)
            return (int)i;
    return -1;
}

static bool is_rounding(weft_op op) {
    return op == WEFT_OP_FLOOR || op == WEFT_OP_CEIL || op == WEFT_OP_TRUNC || op == WEFT_OP_ROUND;
}

/* Returns the node that a gradient flows to by an instruction's source at this position, or -1. The sources
 * are its operands or incoming values, and for a GET its local. */
static int64_t source_of(const weft_func *fn, const weft_inst *inst, uint32_t which) {
    if (inst->op == WEFT_OP_GET)
        return which == 0 && weft_is_float(inst->type) ? (int64_t)fn->insts.count + inst->detail.local->index
                                                       : -1;
    const weft_inst *source = weft_is(inst, WEFT_MERGES) ? weft_incoming(inst, which) : inst->operands[which];
    bool passes = inst->op == WEFT_OP_SET || inst->op == WEFT_OP_OUTPUT || inst->op == WEFT_OP_SCATTER ||
                  (weft_is_float(inst->type) && !is_rounding(inst->op));
    return passes && weft_is_float(source->type) ? (int64_t)source->id : -1;
}

static uint32_t source_count(const weft_inst *inst) {
    return weft_is(inst, WEFT_MERGES) ? weft_incoming_count(inst) : inst->operand_count;
}

static uint32_t node_of(const weft_func *fn, const weft_inst *inst) {
    return inst->op == WEFT_OP_SET ? fn->insts.count + inst->detail.local->index : inst->id;
}

static void propagate(const weft_func *fn, bool *marks, bool is_forward) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t at = 0; at < fn->insts.count; at++) {
            const weft_inst *inst = fn->insts.items[is_forward ? at : fn->insts.count - 1 - at];
            for (uint32_t i = 0; i < source_count(inst); i++) {
                int64_t source = source_of(fn, inst, i), user = node_of(fn, inst);
                if (source < 0 || !marks[is_forward ? source : user] || marks[is_forward ? user : source])
                    continue;
                marks[source] = marks[user] = has_grown = true;
            }
        }
    }
}

weft_activity weft_find_activity(weft_job *job, const weft_func *fn, const weft_derivation *d) {
    uint32_t count = fn->insts.count + fn->locals.count;
    bool *is_varied = WEFT_NEW_ARRAY(job, bool, count), *is_useful = WEFT_NEW_ARRAY(job, bool, count);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        is_varied[id] = weft_target_of(d, inst) >= 0;
        is_useful[id] = inst->op == WEFT_OP_OUTPUT || inst->op == WEFT_OP_SCATTER;
    }
    propagate(fn, is_varied, true);
    propagate(fn, is_useful, false);
    for (uint32_t i = 0; i < count; i++)
        is_varied[i] &= is_useful[i];
    for (uint32_t id = 0; id < fn->insts.count; id++)
        is_varied[id] = is_varied[node_of(fn, fn->insts.items[id])];
    return (weft_activity){fn, is_varied};
}

uint32_t weft_end_of(const weft_inst *construct) {
    const weft_inst *last = construct->detail.construct->regions[weft_region_count(construct) - 1].last;
    return weft_is(last, WEFT_CONSTRUCT) ? weft_end_of(last) : last->id + 1;
}

bool weft_holds_activity(const weft_activity *a, const weft_inst *construct) {
    uint32_t end = weft_end_of(construct) + construct->detail.construct->results.count;
    for (uint32_t id = construct->id; id < end; id++)
        if (a->is_active[id] && !weft_is(a->fn->insts.items[id], WEFT_LEAF))
            return true;
    return false;
}

/* Returns how many times the loop's running sum is a term of this instruction, or -1 if it is used in any
 * other way. `has_sum` is by id from the loop's. */
static int count_terms(const weft_activity *a, const weft_inst *loop, const bool *has_sum,
                       const weft_inst *inst) {
    bool is_choice = inst->op == WEFT_OP_SELECT || inst->op == WEFT_OP_RESULT;
    int count = 0, arm_count = 0;
    for (uint32_t i = 0; i < (inst->op == WEFT_OP_CARRIED ? 1 : source_count(inst)); i++) {
        int64_t source = source_of(a->fn, inst, i);
        arm_count += source >= 0;
        if (source < loop->id || source >= a->fn->insts.count || source >= inst->id ||
            !has_sum[source - loop->id])
            continue;
        bool is_term = is_choice || inst->op == WEFT_OP_CARRIED || inst->op == WEFT_OP_ADD ||
                       inst->op == WEFT_OP_CONVERT || inst->op == WEFT_OP_FROUND ||
                       (inst->op == WEFT_OP_SUB && i == 0) || (inst->op == WEFT_OP_FMA && i == 2);
        if (!is_term)
            return -1;
        count++;
    }
    return !is_choice || count == 0 ? count : count == arm_count ? 1 : -1;
}

static bool is_running_sum(weft_job *job, const weft_activity *a, const weft_inst *loop,
                           const weft_inst *sum) {
    uint32_t end = weft_end_of(loop);
    bool *has_sum = WEFT_NEW_ARRAY(job, bool, end - loop->id);
    has_sum[sum->id - loop->id] = true;
    for (uint32_t id = sum->id + 1; id < end; id++) {
        const weft_inst *inst = a->fn->insts.items[id];
        int count = a->is_active[id] ? count_terms(a, loop, has_sum, inst) : 0;
        if (count < 0 || count > 1)
            return false;
        has_sum[id - loop->id] = count;
        for (uint32_t i = 0; inst->op == WEFT_OP_REPEAT && i < inst->operand_count; i++) {
            uint32_t carried = weft_merges_set_by(inst)->items[i]->id, next = inst->operands[i]->id;
            if (a->is_active[carried] &&
                has_sum[carried - loop->id] != (next > loop->id && has_sum[next - loop->id]))
                return false;
        }
    }
    return true;
}

bool weft_only_accumulates(weft_job *job, const weft_activity *a, const weft_inst *loop) {
    for (uint32_t id = loop->id, end = weft_end_of(loop); id < end; id++)
        if (a->fn->insts.items[id]->op == WEFT_OP_SET && a->is_active[id])
            return false;
    const weft_insts *carried = &loop->detail.construct->carried;
    for (uint32_t i = 0; i < carried->count; i++)
        if (a->is_active[carried->items[i]->id] && !is_running_sum(job, a, loop, carried->items[i]))
            return false;
    return true;
}
