/* Computes ranges by abstract interpretation, with repeated walks over the function. The ranges of carried
 * values and locals start empty, and are widened until a walk leaves them as they were. A few more walks then
 * tighten what the widening overshot. */
#include "passes/analysis/ranges.h"

#include <math.h>

#include "base/memory.h"
#include "passes/analysis/range_state.h"

enum { MAX_WIDENING_ROUNDS = 24, TIGHTENING_ROUNDS = 2 };

static double widen_bound(double bound) {
    static const double steps[] = {0, INT32_MAX, UINT32_MAX, WEFT_EXACT_IN_F64 / 2};
    for (size_t i = 0; i < WEFT_COUNT_OF(steps); i++)
        if (bound <= steps[i])
            return steps[i];
    return INFINITY;
}

static void grow(weft_ranges *r, weft_range *range, weft_range more, weft_type type) {
    if (weft_range_covers(*range, more))
        return;
    r->has_grown = true;
    weft_range grown = weft_range_join(*range, more);
    if (grown.high > range->high && weft_range_has_numbers(*range))
        grown.high = widen_bound(grown.high);
    if (grown.low < range->low && weft_range_has_numbers(*range))
        grown.low = grown.low >= INT32_MIN && grown.low < 0 ? INT32_MIN : -widen_bound(-grown.low);
    weft_range all = weft_range_of_type(type);
    if (grown.high > WEFT_EXACT_IN_F32 || grown.low < -WEFT_EXACT_IN_F32)
        grown.flags |= all.flags & WEFT_MAY_NEED_F64 & (grown.flags & WEFT_MAY_BE_FRACTION ? 0U : ~0U);
    *range = r->round < MAX_WIDENING_ROUNDS
                 ? (weft_range){fmax(grown.low, all.low), fmin(grown.high, all.high), grown.flags}
                 : weft_range_join(all, more);
}

static weft_range current(const weft_ranges *r, const weft_inst *value) {
    return r->values[value->id].current;
}

static void define(weft_ranges *r, const weft_inst *value, weft_range range) {
    r->values[value->id].defined = r->values[value->id].current = range;
}

static weft_range or_zero(weft_range range, weft_range guard) {
    return guard.low > 0 ? range : weft_range_join(range, weft_range_of(0));
}

static weft_range select_range(weft_ranges *r, const weft_inst *select) {
    weft_range range = weft_range_empty();
    for (uint32_t truth = 0; truth < 2; truth++) {
        if (!weft_range_has(current(r, select->operands[0]), truth))
            continue;
        const weft_inst *chosen = select->operands[2 - truth];
        uint32_t mark = r->refinements.count;
        weft_assume(r, select->operands[0], truth);
        weft_range arm = current(r, chosen);
        /* In `x < 0 ? x + n : x` the sum was bounded before the test was known, so it is bounded again. */
        if (chosen->op == WEFT_OP_ADD || chosen->op == WEFT_OP_SUB) {
            weft_range operands[] = {current(r, chosen->operands[0]), current(r, chosen->operands[1])};
            arm = weft_range_meet(arm, weft_range_of_op(chosen, operands));
        }
        range = weft_range_join(range, arm);
        weft_forget_since(r, mark);
    }
    return range;
}

static weft_range value_range(weft_ranges *r, const weft_inst *inst, const weft_range *operands) {
    const weft_interface *interface = r->fn->interface;
    switch (inst->op) {
    case WEFT_OP_CONST: return weft_range_in_type(weft_range_of(weft_constant_number(inst)), inst->type);
    case WEFT_OP_PARAM: return weft_range_in_type(interface->params[inst->detail.index].range, inst->type);
    case WEFT_OP_THREAD:
        return weft_range_whole(0, weft_grid_of(interface)[inst->detail.index].range.high - 1);
    case WEFT_OP_LOAD: return weft_range_in_type(weft_array_range(interface, inst->detail.index), inst->type);
    case WEFT_OP_GET: return or_zero(weft_range_of_local(r, inst->detail.local), operands[0]);
    case WEFT_OP_FETCH:
    case WEFT_OP_UPDATE:
        return weft_range_in_type(weft_element_range(interface->arrays[inst->detail.index].element),
                                  inst->type);
    case WEFT_OP_ELEMENT:
    case WEFT_OP_ANY:
    case WEFT_OP_ELECT:
    case WEFT_OP_IDENTICAL:
    case WEFT_OP_RECEIVE: return weft_range_of_type(inst->type);
    case WEFT_OP_ROW: return weft_range_whole(0, UINT8_MAX);
    case WEFT_OP_FIRST:
    case WEFT_OP_TOP:
    case WEFT_OP_GREATEST:
    case WEFT_OP_LANE: return operands[0];
    case WEFT_OP_RELOAD: return inst->detail.precomputed->range;
    case WEFT_OP_SELECT: return select_range(r, inst);
    case WEFT_OP_LT:
        if (weft_is_step_up(r, inst->operands[0], inst->operands[1]))
            return weft_range_of(1);
        return weft_range_of_op(inst, operands);
    default: return weft_range_of_op(inst, operands);
    }
}

static void walk_region(weft_ranges *r, const weft_region *region);

static void walk_if(weft_ranges *r, const weft_inst *branch) {
    const weft_construct *parts = branch->detail.construct;
    const weft_inst *condition = branch->operands[0];
    weft_range truths = current(r, condition);
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t mark = r->refinements.count;
        if (weft_range_has(truths, i == 0)) {
            weft_assume(r, condition, i == 0);
            walk_region(r, &parts->regions[i]);
        }
        weft_forget_since(r, mark);
    }
    /* After `if (c) return`, the rest of the region knows that c was false. */
    if (parts->exits.count == 1 && weft_parent(parts->exits.items[0]) == branch)
        weft_assume(r, condition, parts->exits.items[0]->region == &parts->regions[0]);
}

static void enter_loop(weft_ranges *r, const weft_inst *loop) {
    const weft_insts *carried = &loop->detail.construct->carried;
    for (uint32_t i = 0; i < carried->count; i++) {
        weft_value_ranges *known = &r->values[carried->items[i]->id];
        weft_range first = current(r, loop->operands[i]);
        known->assumed = r->is_tightening
                             ? weft_range_meet(known->assumed, weft_range_join(first, known->next))
                             : weft_range_join(known->assumed, first);
        define(r, carried->items[i], known->assumed);
    }
}

static void repeat_loop(weft_ranges *r, const weft_inst *repeat) {
    const weft_inst *loop = repeat->detail.target;
    r->values[loop->id].most_repeats = weft_bound_repeats(r, loop);
    for (uint32_t i = 0; i < repeat->operand_count; i++) {
        const weft_inst *carried = loop->detail.construct->carried.items[i];
        weft_value_ranges *known = &r->values[carried->id];
        known->next = weft_range_meet(current(r, repeat->operands[i]), weft_bound_next(r, carried));
        if (!r->is_tightening)
            grow(r, &known->assumed, known->next, carried->type);
    }
}

static void walk_construct(weft_ranges *r, const weft_inst *construct) {
    const weft_construct *parts = construct->detail.construct;
    for (uint32_t i = 0; i < parts->results.count; i++)
        define(r, parts->results.items[i], weft_range_empty());
    if (construct->op == WEFT_OP_IF) {
        r->values[construct->id].operands[0] = current(r, construct->operands[0]);
        walk_if(r, construct);
        return;
    }
    if (construct->op == WEFT_OP_LOOP)
        enter_loop(r, construct);
    uint32_t mark = r->refinements.count;
    walk_region(r, &parts->regions[0]);
    weft_forget_since(r, mark);
}

static void walk_inst(weft_ranges *r, const weft_inst *inst) {
    if (weft_is(inst, WEFT_CONSTRUCT)) {
        walk_construct(r, inst);
    } else if (inst->op == WEFT_OP_REPEAT) {
        repeat_loop(r, inst);
    } else if (inst->op == WEFT_OP_EXIT) {
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            const weft_inst *result = weft_merges_set_by(inst)->items[i];
            define(r, result, weft_range_join(current(r, result), current(r, inst->operands[i])));
        }
    } else {
        weft_range operands[4] = {0};
        for (uint32_t i = 0; i < inst->operand_count; i++)
            operands[i] = current(r, inst->operands[i]);
        r->values[inst->id].operands[0] = operands[0];
        r->values[inst->id].operands[1] = operands[1];
        if (inst->op == WEFT_OP_SET && !r->is_tightening)
            grow(r, &r->locals[inst->detail.local->index], operands[2], inst->detail.local->type);
        else if (inst->type != WEFT_VOID)
            define(r, inst, value_range(r, inst, operands));
    }
}

static void walk_region(weft_ranges *r, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        r->at = inst->id;
        walk_inst(r, inst);
    }
}

static void walk_function(weft_ranges *r) {
    walk_region(r, &r->fn->body);
    weft_forget_since(r, 0);
    r->round++;
}

static weft_range first_local_range(const weft_local *local) {
    weft_range range = local->is_initialized ? weft_range_empty() : weft_range_of(0);
    for (uint32_t i = 0; local->table && i < local->length; i++)
        range = weft_range_join(range, weft_range_of(local->table[i]));
    return weft_range_in_type(range, local->type);
}

const weft_ranges *weft_find_ranges(weft_job *job, const weft_func *fn) {
    weft_ranges *r = WEFT_NEW(job, weft_ranges);
    *r = (weft_ranges){.job = job,
                       .fn = fn,
                       .values = WEFT_NEW_ARRAY(job, weft_value_ranges, fn->insts.count),
                       .locals = WEFT_NEW_ARRAY(job, weft_range, fn->locals.count)};
    weft_range none = weft_range_empty();
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        r->values[i] = (weft_value_ranges){none, none, {.operands = {none, none}}};
        if (fn->insts.items[i]->op == WEFT_OP_LOOP)
            r->values[i].most_repeats = 0;
        else if (weft_is(fn->insts.items[i], WEFT_LEAF))
            walk_inst(r, fn->insts.items[i]);
    }
    for (uint32_t i = 0; i < fn->locals.count; i++)
        r->locals[i] = first_local_range(fn->locals.items[i]);

    do {
        r->has_grown = false;
        walk_function(r);
    } while (r->has_grown);
    r->is_tightening = r->round > 1;
    for (int i = 0; r->is_tightening && i < TIGHTENING_ROUNDS; i++)
        walk_function(r);
    return r;
}

weft_range weft_range_of_value(const weft_ranges *ranges, const weft_inst *value) {
    return ranges->values[value->id].defined;
}

weft_range weft_range_of_operand(const weft_ranges *ranges, const weft_inst *user, uint32_t which) {
    assert(which < WEFT_COUNT_OF(ranges->values->operands));
    return ranges->values[user->id].operands[which];
}

weft_range weft_range_of_local(const weft_ranges *ranges, const weft_local *local) {
    return ranges->locals[local->index];
}

double weft_most_runs(const weft_ranges *ranges, const weft_inst *inst) {
    const weft_inst *loop = weft_loop_around(inst);
    return loop ? (weft_most_repeats(ranges, loop) + 1) * weft_most_runs(ranges, loop) : 1;
}

double weft_most_repeats(const weft_ranges *ranges, const weft_inst *loop) {
    return ranges->values[loop->id].most_repeats;
}
