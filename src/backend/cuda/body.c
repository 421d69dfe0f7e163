/* Generates the kernel's own instructions for the cells of a GPU thread.
 *
 * The cells go together through control flow that they share, and a value that they share is computed once. A
 * construct in which they may part is generated for each cell in turn. */
#include "backend/backend.h"
#include "backend/cuda/generator.h"

/* An exit leaves the block, and a repeat restarts the loop. */
typedef struct weft_ptx_jump_target {
    const weft_lir_value *block, *loop;
} jump_target;

weft_lir_value **weft_ptx_value(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell) {
    return &g->values[value->id][weft_owner_in_tile(&g->ptx->tile, value, cell)];
}

/* Returns the first cell from `cell` on that the value must be generated for. */
static uint32_t next_cell(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell) {
    while (cell < g->end_cell && cell != g->first_cell &&
           weft_owner_in_tile(&g->ptx->tile, value, cell) != cell)
        cell++;
    return cell;
}

#define EACH_CELL(cell, g, value) \
    for (uint32_t cell = (g)->first_cell; (cell) < (g)->end_cell; (cell) = next_cell(g, value, (cell) + 1))

static const weft_lir_variable **variable_of(const weft_ptx_generator *g, const weft_inst *merge,
                                             uint32_t cell) {
    return &g->merge_variables[merge->id][cell - g->first_cell];
}

static void make_merge_variables(const weft_ptx_generator *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        g->merge_variables[merge->id] =
            WEFT_NEW_ARRAY(g->job, const weft_lir_variable *, g->end_cell - g->first_cell);
        EACH_CELL (cell, g, merge)
            *variable_of(g, merge, cell) = weft_lir_new_variable(g->code, weft_lower_type(merge->type));
    }
}

static void set_merges(const weft_ptx_generator *g, const weft_inst *setter) {
    for (uint32_t i = 0; i < setter->operand_count; i++) {
        const weft_inst *merge = weft_merges_set_by(setter)->items[i];
        EACH_CELL (cell, g, merge)
            weft_lir_set(*variable_of(g, merge, cell), *weft_ptx_value(g, setter->operands[i], cell));
    }
}

static void read_merges(const weft_ptx_generator *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        EACH_CELL (cell, g, merge)
            *weft_ptx_value(g, merge, cell) = weft_lir_get(g->code, *variable_of(g, merge, cell));
    }
}

/* `report` is as in weft_launch. */
static void generate_report(const weft_ptx_generator *g, uint32_t report) {
    weft_lir_store(weft_ptx_argument(g, (weft_slot){WEFT_SLOT_REPORT, 0, WEFT_VOID}),
                   weft_lir_integer(g->code, WEFT_LIR_I32, report), (weft_lir_access){0});
    weft_lir_return(g->code, NULL);
}

static void charge_trip(const weft_ptx_generator *g, const weft_inst *loop) {
    enum { FLOAT64_PENALTY = 16 }; /* A card that drives a display has few float64 units. */
    uint32_t charge = g->spent ? weft_trip_charge(loop, g->ptx->ranges) * (g->end_cell - g->first_cell) : 0;
    if (!charge)
        return;
    weft_lir_value *spent = weft_lir_with(WEFT_LIR_ADD, weft_lir_get(g->code, g->spent), charge);
    weft_lir_set(g->spent, spent);
    int32_t allowance = WEFT_MOST_GPU_CELL_WORK / (g->fn->is_single ? 1 : FLOAT64_PENALTY);
    const weft_lir_value *construct =
        weft_lir_begin_if(weft_lir_binary(WEFT_LIR_LT, weft_lir_like(spent, allowance), spent), 0);
    generate_report(g, WEFT_REPORT_LONG_CELL);
    weft_lir_end(construct);
}

static void generate_jump(const weft_ptx_generator *g, const weft_inst *jump) {
    jump_target target = g->jump_targets[jump->detail.target->id];
    set_merges(g, jump);
    weft_lir_branch(jump->op == WEFT_OP_EXIT ? target.block : target.loop, 0);
}

static void generate_region(weft_ptx_generator *g, const weft_region *region);

static void generate_construct(weft_ptx_generator *g, const weft_inst *construct) {
    const weft_construct *parts = construct->detail.construct;
    jump_target *here = &g->jump_targets[construct->id];
    make_merge_variables(g, &parts->results);
    make_merge_variables(g, &parts->carried);
    here->block = construct->op == WEFT_OP_IF
                      ? weft_lir_begin_if(*weft_ptx_value(g, construct->operands[0], g->first_cell), 0)
                      : weft_lir_begin_block(g->code);
    if (construct->op == WEFT_OP_LOOP) {
        set_merges(g, construct);
        weft_lir_value *loop = weft_lir_begin_loop(g->code);
        loop->unrolled_trips = g->ptx->unrolled_trips[construct->id];
        here->loop = loop;
        read_merges(g, &parts->carried);
        charge_trip(g, construct);
    }
    generate_region(g, &parts->regions[0]);
    if (construct->op == WEFT_OP_LOOP)
        weft_lir_end(here->loop);
    if (construct->op == WEFT_OP_IF) {
        weft_lir_begin_else(here->block);
        generate_region(g, &parts->regions[1]);
    }
    weft_lir_end(here->block);
    read_merges(g, &parts->results);
}

/* No cell leaves the outermost divergent construct for another, or that one would be divergent too. */
static void generate_for_each_cell(weft_ptx_generator *g, const weft_inst *construct) {
    uint32_t first = g->first_cell, end = g->end_cell;
    for (g->first_cell = first; g->first_cell < end; g->first_cell++) {
        g->end_cell = g->first_cell + 1;
        generate_construct(g, construct);
    }
    g->first_cell = first;
    g->end_cell = end;
}

static weft_lir_value *generate_value(const weft_ptx_generator *g, const weft_inst *inst,
                                      weft_lir_value *const *operands) {
    if (inst->op == WEFT_OP_LOAD || inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET ||
        weft_is_in_place(inst))
        return weft_generate_ptx_access(g, inst, operands);
    if (!g->ptx->tile.lanes[inst->id].never_wraps)
        return weft_lower_operation(inst, operands);
    /* The promise lets LLVM fold an index's constants into its address. */
    weft_lir_op op = inst->op == WEFT_OP_ADD   ? WEFT_LIR_ADD
                     : inst->op == WEFT_OP_SUB ? WEFT_LIR_SUB
                                               : WEFT_LIR_MUL;
    return weft_lir_flagged(op, WEFT_LIR_NO_WRAP, operands[0], operands[1]);
}

static void generate_copies(const weft_ptx_generator *g, const weft_inst *inst) {
    EACH_CELL (cell, g, inst) {
        weft_lir_value *operands[1 + WEFT_AXIS_COUNT] = {0};
        for (uint32_t i = 0; i < inst->operand_count; i++)
            operands[i] = *weft_ptx_value(g, inst->operands[i], cell);
        if (inst->op == WEFT_OP_SCATTER)
            weft_generate_ptx_scatter(g, operands);
        else
            *weft_ptx_value(g, inst, cell) = generate_value(g, inst, operands);
    }
}

static void generate_region(weft_ptx_generator *g, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        if (weft_is(inst, WEFT_CONSTRUCT))
            (g->ptx->tile.lanes[inst->id].is_divergent ? generate_for_each_cell : generate_construct)(g,
                                                                                                      inst);
        else if (weft_is(inst, WEFT_JUMPS))
            generate_jump(g, inst);
        else if (inst->op == WEFT_OP_REPORT)
            generate_report(g, inst->detail.index + 1);
        else if (inst->op == WEFT_OP_OUTPUT)
            g->outputs[inst->detail.index][inst->detail.component] = inst->operands[0];
        else
            generate_copies(g, inst);
    }
}

void weft_generate_ptx_body(weft_ptx_generator *g) {
    g->merge_variables = WEFT_NEW_ARRAY(g->job, const weft_lir_variable **, g->fn->insts.count);
    g->jump_targets = WEFT_NEW_ARRAY(g->job, jump_target, g->fn->insts.count);
    if (g->ptx->is_metered) {
        g->spent = weft_lir_new_variable(g->code, WEFT_LIR_I32);
        weft_lir_set(g->spent, weft_lir_integer(g->code, WEFT_LIR_I32, 0));
    }
    generate_region(g, &g->fn->body);
}
