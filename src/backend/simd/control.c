/* Control flow. Where all lanes go the same way it is plain branches.
 *
 * A divergent construct (passes/analysis/uniformity.h) has a mask of the lanes that have arrived at its end.
 * An exit adds the running lanes to that mask and blends their values into its results; then no lane is
 * running, and control goes to the `idle` block: the else of the nearest divergent IF, or the end of the
 * nearest divergent construct. Merges and masks live in stack slots, which LLVM turns into phis. */
#include "backend/simd/vectorizer.h"
#include "ir/evaluate.h"
#include "passes/analysis/cost.h"

enum {
    MAX_UNTESTED_COST = 12, /* of a branch that is run for no lane, as that is cheaper than testing for it */
    MAX_BLOCK_LENGTH = 256  /* LLVM's instruction selection takes quadratic time in a basic block */
};

typedef struct weft_landing {
    LLVMBasicBlockRef head, end;
    weft_mask arrived, running; /* stack slots, where needed: for the end, and for a loop's next trip */
} landing;

static LLVMTypeRef vector_type(const weft_vectorizer *g, weft_type type) {
    return LLVMVectorType(weft_llvm_type(&g->emit, type), g->tile.width);
}

/* Without mask registers a vector of booleans is best kept as comparisons make it, with 32 bits a lane. */
static LLVMTypeRef stored_type(const weft_vectorizer *g, weft_type type) {
    return vector_type(g, type == WEFT_BOOL && !g->isa->has_mask_registers ? WEFT_I32 : type);
}

static void store(const weft_vectorizer *g, LLVMValueRef value, LLVMValueRef slot) {
    LLVMBuildStore(g->emit.builder,
                   LLVMBuildSExtOrBitCast(g->emit.builder, value, LLVMGetAllocatedType(slot), ""), slot);
}

static LLVMValueRef load(const weft_vectorizer *g, LLVMValueRef slot, weft_type type) {
    LLVMValueRef value = LLVMBuildLoad2(g->emit.builder, LLVMGetAllocatedType(slot), slot, "");
    if (weft_llvm_lane_type(value) == weft_llvm_type(&g->emit, type))
        return value;
    return LLVMBuildICmp(g->emit.builder, LLVMIntSLT, value, weft_llvm_like(value, 0), "");
}

static LLVMValueRef running_lanes(const weft_vectorizer *g, uint32_t part) {
    return g->mask.parts[part] ? g->mask.parts[part] : LLVMConstAllOnes(vector_type(g, WEFT_BOOL));
}

/* Slots are used again, because LLVM's time to promote them is their number times the function's length. */
static LLVMValueRef take_zeroed_slot(weft_vectorizer *g, LLVMTypeRef type) {
    LLVMValueRef slot = NULL;
    for (uint32_t i = g->spare_slots.count; !slot && i-- > 0;) {
        if (LLVMGetAllocatedType(g->spare_slots.items[i]) == type) {
            slot = g->spare_slots.items[i];
            g->spare_slots.items[i] = g->spare_slots.items[--g->spare_slots.count];
        }
    }
    slot = slot ? slot : weft_stack_slot(g, type);
    store(g, LLVMConstNull(type), slot);
    return slot;
}

static void give_back_slots(weft_vectorizer *g, const weft_insts *merges, const weft_mask *mask) {
    for (uint32_t i = 0; i < merges->count; i++)
        for (uint32_t copy = 0; copy < weft_copy_count(g, merges->items[i]); copy++)
            WEFT_PUSH(g->job, g->spare_slots, g->slots[merges->items[i]->id][copy]);
    for (uint32_t i = 0; mask->parts[0] && i < weft_part_count(g); i++)
        WEFT_PUSH(g->job, g->spare_slots, mask->parts[i]);
}

static void make_mask_slots(weft_vectorizer *g, weft_mask *slots) {
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        slots->parts[i] = take_zeroed_slot(g, stored_type(g, WEFT_BOOL));
}

static void save_mask(const weft_vectorizer *g, const weft_mask *slots, bool adds) {
    for (uint32_t i = 0; slots->parts[0] && i < weft_part_count(g); i++) {
        LLVMValueRef lanes = running_lanes(g, i);
        store(g, adds ? LLVMBuildOr(g->emit.builder, lanes, load(g, slots->parts[i], WEFT_BOOL), "") : lanes,
              slots->parts[i]);
    }
}

static void restore_mask(weft_vectorizer *g, const weft_mask *slots) {
    for (uint32_t i = 0; slots->parts[0] && i < weft_part_count(g); i++)
        g->mask.parts[i] = load(g, slots->parts[i], WEFT_BOOL);
}

static void go_on_in(weft_vectorizer *g, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetLastBasicBlock(LLVMGetBasicBlockParent(block)));
    LLVMPositionBuilderAtEnd(g->emit.builder, block);
}

static void skip_if_no_lanes(weft_vectorizer *g, LLVMBasicBlockRef skip_to) {
    LLVMValueRef lanes = running_lanes(g, 0);
    for (uint32_t i = 1; i < weft_part_count(g); i++)
        lanes = LLVMBuildOr(g->emit.builder, lanes, running_lanes(g, i), "");
    LLVMBasicBlockRef active = weft_llvm_new_block(&g->emit, "active");
    LLVMBuildCondBr(g->emit.builder, weft_llvm_any(&g->emit, lanes), active, skip_to);
    go_on_in(g, active);
}

static void make_merge_slots(weft_vectorizer *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        LLVMTypeRef type =
            weft_is_varying(g, merge) ? stored_type(g, merge->type) : weft_llvm_type(&g->emit, merge->type);
        g->slots[merge->id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, weft_copy_count(g, merge));
        for (uint32_t copy = 0; copy < weft_copy_count(g, merge); copy++)
            g->slots[merge->id][copy] = take_zeroed_slot(g, type);
    }
}

static void set_merges(weft_vectorizer *g, const weft_inst *setter, bool blends) {
    for (uint32_t i = 0; i < setter->operand_count; i++) {
        const weft_inst *merge = weft_merges_set_by(setter)->items[i];
        for (uint32_t copy = 0; copy < weft_copy_count(g, merge); copy++) {
            weft_part part = weft_part_of_copy(g, merge, copy);
            LLVMValueRef slot = g->slots[merge->id][copy];
            LLVMValueRef value =
                (weft_is_varying(g, merge) ? weft_vector_of : weft_scalar_of)(g, setter->operands[i], part);
            if (blends)
                value = LLVMBuildSelect(g->emit.builder, running_lanes(g, copy), value,
                                        load(g, slot, merge->type), "");
            store(g, value, slot);
        }
    }
}

static void read_merges(weft_vectorizer *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        g->values[merge->id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, weft_copy_count(g, merge));
        for (uint32_t copy = 0; copy < weft_copy_count(g, merge); copy++)
            g->values[merge->id][copy] = load(g, g->slots[merge->id][copy], merge->type);
    }
}

/* Whether no lane can have arrived before this exit, so that there is nothing to blend with. */
static bool is_first_arrival(const weft_inst *exit) {
    const weft_inst *target = exit->detail.target;
    for (const weft_inst *at = weft_parent(exit); at != weft_parent(target); at = weft_parent(at))
        if (at->op == WEFT_OP_LOOP)
            return false;
    return target->detail.construct->exits.items[0] == exit;
}

static void generate_jump(weft_vectorizer *g, const weft_inst *jump) {
    const landing *target = g->landings[jump->detail.target->id];
    bool is_exit = jump->op == WEFT_OP_EXIT;
    bool is_partial = is_exit && g->tile.lanes[jump->detail.target->id].is_divergent;
    set_merges(g, jump, is_partial && !is_first_arrival(jump));
    save_mask(g, is_exit ? &target->arrived : &target->running, is_partial);
    LLVMBuildBr(g->emit.builder, is_partial ? g->idle : is_exit ? target->end : target->head);
}

static bool is_harmless_without_lanes(const weft_region *region) {
    uint32_t cost = 0;
    WEFT_EACH_INST (inst, region) {
        cost += weft_cost_of(inst);
        if (cost > MAX_UNTESTED_COST || !(weft_can_evaluate(inst->op) || inst->op == WEFT_OP_EXIT))
            return false;
    }
    return true;
}

static void generate_divergent_if(weft_vectorizer *g, const weft_inst *branch, const landing *here) {
    weft_mask on_entry = g->mask;
    for (uint32_t side = 0; side < 2; side++) {
        const weft_region *region = &branch->detail.construct->regions[side];
        for (uint32_t i = 0; i < weft_part_count(g); i++) {
            LLVMValueRef is_true = weft_vector_of(g, branch->operands[0], weft_part_at(g, i));
            g->mask.parts[i] =
                weft_both(g, on_entry.parts[i], side ? LLVMBuildNot(g->emit.builder, is_true, "") : is_true);
        }
        LLVMBasicBlockRef next = g->idle = side ? here->end : weft_llvm_new_block(&g->emit, "else");
        if (!is_harmless_without_lanes(region))
            skip_if_no_lanes(g, next);
        weft_generate_region(g, region);
        go_on_in(g, next);
    }
}

static void generate_uniform_if(weft_vectorizer *g, const weft_inst *branch) {
    weft_mask on_entry = g->mask;
    LLVMBasicBlockRef sides[] = {weft_llvm_new_block(&g->emit, "then"),
                                 weft_llvm_new_block(&g->emit, "else")};
    LLVMBuildCondBr(g->emit.builder, weft_scalar_of(g, branch->operands[0], (weft_part){0}), sides[0],
                    sides[1]);
    for (uint32_t side = 0; side < 2; side++) {
        g->mask = on_entry;
        go_on_in(g, sides[side]);
        weft_generate_region(g, &branch->detail.construct->regions[side]);
    }
}

static void generate_loop(weft_vectorizer *g, const weft_inst *loop, landing *here) {
    const weft_construct *parts = loop->detail.construct;
    weft_lanes lanes = g->tile.lanes[loop->id];
    if (lanes.is_divergent || lanes.is_leaky)
        make_mask_slots(g, &here->running);
    save_mask(g, &here->running, false);
    make_merge_slots(g, &parts->carried);
    set_merges(g, loop, false);
    here->head = weft_llvm_new_block(&g->emit, "loop");
    LLVMBuildBr(g->emit.builder, here->head);

    go_on_in(g, here->head);
    restore_mask(g, &here->running);
    read_merges(g, &parts->carried);
    weft_generate_region(g, &parts->regions[0]);
}

static void generate_construct(weft_vectorizer *g, const weft_inst *construct) {
    const weft_construct *parts = construct->detail.construct;
    weft_lanes lanes = g->tile.lanes[construct->id];
    weft_mask on_entry = g->mask;
    LLVMBasicBlockRef outer_idle = g->idle;
    landing *here = g->landings[construct->id] = WEFT_NEW(g->job, landing);
    here->end = weft_llvm_new_block(&g->emit, "end");
    if (lanes.is_leaky)
        make_mask_slots(g, &here->arrived);
    make_merge_slots(g, &parts->results);
    if (lanes.is_divergent)
        g->idle = here->end;

    if (construct->op == WEFT_OP_LOOP)
        generate_loop(g, construct, here);
    else if (construct->op == WEFT_OP_BLOCK)
        weft_generate_region(g, &parts->regions[0]);
    else if (lanes.is_divergent)
        generate_divergent_if(g, construct, here);
    else
        generate_uniform_if(g, construct);

    go_on_in(g, here->end);
    g->idle = outer_idle;
    g->mask = on_entry;
    restore_mask(g, &here->arrived);
    read_merges(g, &parts->results);
    give_back_slots(g, &parts->results, &here->arrived);
    give_back_slots(g, &parts->carried, &here->running);
    bool ends_region = parts->exits.count == 0 && weft_parent(construct);
    if (ends_region && lanes.is_divergent && outer_idle)
        LLVMBuildBr(g->emit.builder, outer_idle);
    else if (ends_region)
        LLVMBuildUnreachable(g->emit.builder);
    else if (lanes.is_divergent && lanes.is_leaky)
        skip_if_no_lanes(g, outer_idle);
}

static LLVMValueRef generate_value(weft_vectorizer *g, const weft_inst *inst, weft_part part) {
    if (inst->op == WEFT_OP_GET)
        return weft_generate_get(g, inst, part);
    LLVMValueRef operands[3];
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        bool is_one_choice = inst->op == WEFT_OP_SELECT && i == 0 && weft_is_uniform(g, inst->operands[0]);
        operands[i] = (weft_is_varying(g, inst) && !is_one_choice ? weft_vector_of : weft_scalar_of)(
            g, inst->operands[i], part);
    }
    return weft_llvm_op(&g->emit, inst, operands);
}

/* The function returns at once, so the rest of the region goes in a block that is never reached. */
static void generate_report(weft_vectorizer *g, const weft_inst *report) {
    LLVMValueRef number = weft_constant(g, WEFT_I32, report->detail.index + 1);
    LLVMSetOrdering(LLVMBuildStore(g->emit.builder, number, g->report), LLVMAtomicOrderingMonotonic);
    LLVMBuildRetVoid(g->emit.builder);
    go_on_in(g, weft_llvm_new_block(&g->emit, "reported"));
}

void weft_generate_region(weft_vectorizer *g, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        if (++g->generated_count % MAX_BLOCK_LENGTH == 0) {
            LLVMBasicBlockRef next = weft_llvm_new_block(&g->emit, "more");
            LLVMBuildBr(g->emit.builder, next);
            go_on_in(g, next);
        }
        if (weft_is(inst, WEFT_CONSTRUCT)) {
            generate_construct(g, inst);
        } else if (weft_is(inst, WEFT_JUMPS)) {
            generate_jump(g, inst);
        } else if (inst->op == WEFT_OP_LOAD) {
            weft_generate_load(g, inst);
        } else if (inst->op == WEFT_OP_SET) {
            weft_generate_set(g, inst);
        } else if (inst->op == WEFT_OP_SCATTER) {
            weft_generate_scatter(g, inst);
        } else if (inst->op == WEFT_OP_SAVE) {
            weft_generate_record(g, inst);
        } else if (inst->op == WEFT_OP_RELOAD) {
            weft_generate_replay(g, inst);
        } else if (inst->op == WEFT_OP_REPORT) {
            generate_report(g, inst);
        } else if (inst->op == WEFT_OP_OUTPUT) {
            g->outputs[inst->detail.index][inst->detail.component] = inst->operands[0];
        } else {
            g->values[inst->id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, weft_copy_count(g, inst));
            for (uint32_t copy = 0; copy < weft_copy_count(g, inst); copy++)
                g->values[inst->id][copy] = generate_value(g, inst, weft_part_of_copy(g, inst, copy));
        }
    }
}
