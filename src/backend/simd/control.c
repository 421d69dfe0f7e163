/* Vectorises control flow, and sends every other instruction to the file that generates it.
 *
 * Where all lanes go the same way, a construct becomes plain branches. A divergent one (see
 * passes/analysis/uniformity.h) runs under masks:
 *
 *   if (a[x] > 0) A else B     becomes     block { mask = running & test;   skip if no lane is set;  A }
 *                                          block { mask = running & !test;  skip if no lane is set;  B }
 *
 * An exit from a divergent construct blends the values of the running lanes into its results, and adds them
 * to the mask of the lanes that have arrived at its end. No lane is running after that, so control leaves the
 * `idle` block: it goes to the other side of the nearest divergent IF, or to the end of the nearest divergent
 * construct. */
#include "backend/simd/vectorizer.h"
#include "ir/evaluate.h"
#include "passes/analysis/cost.h"

/* Running a branch that costs no more than this for no lane is cheaper than testing whether any lane takes
 * it. */
enum { MAX_UNTESTED_COST = 12 };

/* The end of a trip may cost this much and still be run before the test of whether any lane needs it. */
enum { MAX_ROTATED_COST = 24 };

/* Variables that hold a mask. They are all NULL where the construct has no need of it. */
typedef struct saved_mask {
    const weft_lir_variable *parts[WEFT_MAX_PARTS];
} saved_mask;

/* What the jumps to a construct need. */
typedef struct weft_jump_target {
    const weft_lir_value *block, *loop; /* An exit leaves the first, and a repeat restarts the second. */
    saved_mask arrived;                 /* The lanes that have reached the end. */
    saved_mask running;                 /* The lanes that make a loop's next trip. */
    bool tests_at_end;                  /* Whether no lane may be left when a trip ends. */
} jump_target;

/* ---- Masks ---- */

static weft_lir_value *running_lanes(const weft_vectorizer *g, uint32_t part) {
    return g->mask.parts[part] ? g->mask.parts[part]
                               : weft_lir_constant(g->code, weft_part_type(g, WEFT_LIR_BOOL), true);
}

static const weft_lir_variable *take_zeroed_variable(const weft_vectorizer *g, weft_lir_type type) {
    const weft_lir_variable *variable = weft_lir_take_variable(g->code, type);
    weft_lir_set(variable, weft_lir_constant(g->code, type, 0));
    return variable;
}

static void take_mask_variables(const weft_vectorizer *g, saved_mask *saved) {
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        saved->parts[i] = take_zeroed_variable(g, weft_part_type(g, WEFT_LIR_BOOL));
}

static void save_mask(const weft_vectorizer *g, const saved_mask *saved, bool adds) {
    for (uint32_t i = 0; saved->parts[0] && i < weft_part_count(g); i++) {
        weft_lir_value *lanes = running_lanes(g, i);
        weft_lir_set(saved->parts[i],
                     adds ? weft_lir_or(lanes, weft_lir_get(g->code, saved->parts[i])) : lanes);
    }
}

static void restore_mask(weft_vectorizer *g, const saved_mask *saved) {
    for (uint32_t i = 0; saved->parts[0] && i < weft_part_count(g); i++)
        g->mask.parts[i] = weft_lir_get(g->code, saved->parts[i]);
}

static void leave_if_no_lanes(const weft_vectorizer *g, const weft_lir_value *block) {
    weft_lir_value *lanes = running_lanes(g, 0);
    for (uint32_t i = 1; i < weft_part_count(g); i++)
        lanes = weft_lir_or(lanes, running_lanes(g, i));
    weft_lir_branch_if(block, weft_lir_not(weft_lir_any(lanes)));
}

/* ---- Merges: the results of a construct, and the values that a loop carries ---- */

static void take_merge_variables(const weft_vectorizer *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        weft_lir_type type =
            weft_lir_vector(weft_lower_type(merge->type), weft_is_varying(g, merge) ? g->tile.width : 1);
        g->merge_variables[merge->id] =
            WEFT_NEW_ARRAY(g->job, const weft_lir_variable *, weft_copy_count(g, merge));
        for (uint32_t copy = 0; copy < weft_copy_count(g, merge); copy++)
            g->merge_variables[merge->id][copy] = take_zeroed_variable(g, type);
    }
}

static void release_variables(const weft_vectorizer *g, const weft_insts *merges, const saved_mask *saved) {
    for (uint32_t i = 0; i < merges->count; i++)
        for (uint32_t copy = 0; copy < weft_copy_count(g, merges->items[i]); copy++)
            weft_lir_release_variable(g->code, g->merge_variables[merges->items[i]->id][copy]);
    for (uint32_t i = 0; saved->parts[0] && i < weft_part_count(g); i++)
        weft_lir_release_variable(g->code, saved->parts[i]);
}

/* With `blends`, only the running lanes are changed. */
static void set_merges(const weft_vectorizer *g, const weft_inst *setter, bool blends) {
    for (uint32_t i = 0; i < setter->operand_count; i++) {
        const weft_inst *merge = weft_merges_set_by(setter)->items[i];
        for (uint32_t copy = 0; copy < weft_copy_count(g, merge); copy++) {
            const weft_lir_variable *variable = g->merge_variables[merge->id][copy];
            weft_lir_value *value = (weft_is_varying(g, merge) ? weft_vector_of : weft_scalar_of)(
                g, setter->operands[i], weft_part_of_copy(g, merge, copy));
            if (blends)
                value = weft_lir_select(running_lanes(g, copy), value, weft_lir_get(g->code, variable));
            weft_lir_set(variable, value);
        }
    }
}

static void read_merges(const weft_vectorizer *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        weft_lir_value **copies = weft_new_copies(g, merge);
        for (uint32_t copy = 0; copy < weft_copy_count(g, merge); copy++)
            copies[copy] = weft_lir_get(g->code, g->merge_variables[merge->id][copy]);
    }
}

/* ---- Constructs ---- */

/* Returns whether no lane can have arrived before this exit, so that there is nothing to blend with. */
static bool is_first_arrival(const weft_inst *exit) {
    const weft_inst *target = exit->detail.target;
    for (const weft_inst *at = weft_parent(exit); at != weft_parent(target); at = weft_parent(at))
        if (at->op == WEFT_OP_LOOP)
            return false;
    return target->detail.construct->exits.items[0] == exit;
}

static void generate_jump(const weft_vectorizer *g, const weft_inst *jump) {
    const jump_target *target = g->jump_targets[jump->detail.target->id];
    bool is_exit = jump->op == WEFT_OP_EXIT;
    bool is_partial = is_exit && g->tile.lanes[jump->detail.target->id].is_divergent;
    set_merges(g, jump, is_partial && !is_first_arrival(jump));
    save_mask(g, is_exit ? &target->arrived : &target->running, is_partial);
    if (!is_exit && target->tests_at_end)
        leave_if_no_lanes(g, g->idle);
    weft_lir_branch(is_partial ? g->idle : is_exit ? target->block : target->loop, 0);
}

/* Returns whether the rest of a region, from `inst` on, is cheap and touches no memory but a local array's.
 */
static bool is_harmless_without_lanes(const weft_vectorizer *g, const weft_inst *inst, uint32_t most_cost) {
    for (uint32_t cost = 0; inst; inst = inst->next) {
        bool is_local =
            (inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET) && weft_is_uniform(g, inst->operands[1]);
        cost += is_local ? 2 : weft_cost_of(inst);
        if (cost > most_cost || !(is_local || weft_can_evaluate(inst->op) || weft_is(inst, WEFT_JUMPS)))
            return false;
    }
    return true;
}

/* Leaves if no lane has come out of a construct. Near the end of a trip that test waits for the end, so that
 * the old values that the loop carries need no registers beside the new. V8 makes slower code of that.
 * Before a cheap exit, as after a `continue`, there is no test. */
static void leave_after(const weft_vectorizer *g, const weft_inst *construct) {
    const weft_inst *jump = construct->region->last;
    if (jump->op == WEFT_OP_EXIT && g->tile.lanes[jump->detail.target->id].is_divergent &&
        is_harmless_without_lanes(g, construct->next, MAX_UNTESTED_COST))
        return;
    if (jump->op == WEFT_OP_REPEAT && !g->isa->is_webassembly &&
        is_harmless_without_lanes(g, construct->next, MAX_ROTATED_COST))
        g->jump_targets[jump->detail.target->id]->tests_at_end = true;
    else
        leave_if_no_lanes(g, g->idle);
}

static void generate_divergent_if(weft_vectorizer *g, const weft_inst *branch, const jump_target *here) {
    weft_mask on_entry = g->mask;
    for (uint32_t side = 0; side < 2; side++) {
        const weft_region *region = &branch->detail.construct->regions[side];
        for (uint32_t i = 0; i < weft_part_count(g); i++) {
            weft_lir_value *is_true = weft_vector_of(g, branch->operands[0], weft_part_at(g, i));
            g->mask.parts[i] = weft_lir_and(on_entry.parts[i], side ? weft_lir_not(is_true) : is_true);
        }
        const weft_lir_value *block = g->idle = side ? here->block : weft_lir_begin_block(g->code);
        if (!is_harmless_without_lanes(g, region->first, MAX_UNTESTED_COST))
            leave_if_no_lanes(g, block);
        weft_generate_region(g, region);
        if (side == 0)
            weft_lir_end(block);
    }
}

static void generate_uniform_if(weft_vectorizer *g, const weft_inst *branch) {
    weft_mask on_entry = g->mask;
    const weft_lir_value *construct =
        weft_lir_begin_if(weft_scalar_of(g, branch->operands[0], (weft_part){0}), 0);
    weft_generate_region(g, &branch->detail.construct->regions[0]);
    weft_lir_begin_else(construct);
    g->mask = on_entry;
    weft_generate_region(g, &branch->detail.construct->regions[1]);
    weft_lir_end(construct);
}

static void generate_loop(weft_vectorizer *g, const weft_inst *loop, jump_target *here) {
    const weft_construct *parts = loop->detail.construct;
    weft_lanes lanes = g->tile.lanes[loop->id];
    if (lanes.is_divergent || lanes.has_partial_exit)
        take_mask_variables(g, &here->running);
    save_mask(g, &here->running, false);
    take_merge_variables(g, &parts->carried);
    set_merges(g, loop, false);

    weft_lir_value *begun = weft_lir_begin_loop(g->code);
    begun->unrolled_trips = g->tile.is_skewed; /* Unrolled, its many sums would spill. */
    here->loop = begun;
    restore_mask(g, &here->running);
    read_merges(g, &parts->carried);
    weft_generate_region(g, &parts->regions[0]);
    weft_lir_end(here->loop);
}

static void generate_construct(weft_vectorizer *g, const weft_inst *construct) {
    const weft_construct *parts = construct->detail.construct;
    weft_lanes lanes = g->tile.lanes[construct->id];
    weft_mask on_entry = g->mask;
    const weft_lir_value *outer_idle = g->idle;
    jump_target *here = g->jump_targets[construct->id] = WEFT_NEW(g->job, jump_target);
    if (lanes.has_partial_exit)
        take_mask_variables(g, &here->arrived);
    take_merge_variables(g, &parts->results);
    here->block = weft_lir_begin_block(g->code);
    if (lanes.is_divergent)
        g->idle = here->block;

    if (construct->op == WEFT_OP_LOOP)
        generate_loop(g, construct, here);
    else if (construct->op == WEFT_OP_BLOCK)
        weft_generate_region(g, &parts->regions[0]);
    else if (lanes.is_divergent)
        generate_divergent_if(g, construct, here);
    else
        generate_uniform_if(g, construct);

    weft_lir_end(here->block);
    g->idle = outer_idle;
    g->mask = on_entry;
    restore_mask(g, &here->arrived);
    read_merges(g, &parts->results);
    release_variables(g, &parts->results, &here->arrived);
    release_variables(g, &parts->carried, &here->running);
    /* Every lane has left a construct that has no exits for an outer one, and some may have left one with a
     * partial exit. */
    if (lanes.is_divergent && outer_idle && parts->exits.count == 0)
        weft_lir_branch(outer_idle, 0);
    else if (lanes.is_divergent && outer_idle && lanes.has_partial_exit)
        leave_after(g, construct);
}

/* ---- Other instructions ---- */

static weft_lir_value *generate_value(const weft_vectorizer *g, const weft_inst *inst, weft_part part) {
    if (weft_is(inst, WEFT_ACROSS_LANES))
        return weft_generate_across_lanes(g, inst, part);
    if (inst->op == WEFT_OP_GET)
        return weft_generate_get(g, inst, part);
    weft_lir_value *operands[3];
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        bool is_one_choice = inst->op == WEFT_OP_SELECT && i == 0 && weft_is_uniform(g, inst->operands[0]);
        operands[i] = (weft_is_varying(g, inst) && !is_one_choice ? weft_vector_of : weft_scalar_of)(
            g, inst->operands[i], part);
    }
    return weft_lower_operation(inst, operands);
}

static void generate_report(const weft_vectorizer *g, const weft_inst *report) {
    weft_lir_store(g->report, weft_lir_integer(g->code, WEFT_LIR_I32, report->detail.index + 1),
                   (weft_lir_access){.flags = WEFT_LIR_ATOMIC});
    weft_lir_return(g->code, NULL);
}

void weft_generate_region(weft_vectorizer *g, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        switch (inst->op) {
        case WEFT_OP_BLOCK:
        case WEFT_OP_IF:
        case WEFT_OP_LOOP: generate_construct(g, inst); break;
        case WEFT_OP_EXIT:
        case WEFT_OP_REPEAT: generate_jump(g, inst); break;
        case WEFT_OP_LOAD: weft_generate_load(g, inst); break;
        case WEFT_OP_SET: weft_generate_set(g, inst); break;
        case WEFT_OP_SCATTER: weft_generate_scatter(g, inst); break;
        case WEFT_OP_FETCH:
        case WEFT_OP_STORE:
        case WEFT_OP_UPDATE: weft_generate_in_place(g, inst); break;
        case WEFT_OP_PRINT: weft_generate_log(g, inst); break;
        case WEFT_OP_SAVE: weft_generate_save(g, inst); break;
        case WEFT_OP_RELOAD: weft_generate_reload(g, inst); break;
        case WEFT_OP_REPORT: generate_report(g, inst); break;
        case WEFT_OP_OUTPUT:
            g->outputs[inst->detail.index][inst->detail.component] = inst->operands[0];
            break;
        default: {
            weft_lir_value **copies = weft_new_copies(g, inst);
            for (uint32_t copy = 0; copy < weft_copy_count(g, inst); copy++)
                copies[copy] = generate_value(g, inst, weft_part_of_copy(g, inst, copy));
        }
        }
    }
}
