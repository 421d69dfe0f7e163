/* The kernel's own instructions. The cells of a tile go together through control flow that they share, and a
 * value that they share is computed once. A construct in which they may part is generated for each cell in
 * turn. */
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "backend/cuda/generator.h"
#include "base/memory.h"

/* So that four steps along a row become one load. */
enum { TILED_UNROLLING = 4, MIN_CELLS_TO_UNROLL = 8 };

static uint32_t owner_of(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell) {
    weft_lanes lanes = g->ptx->tile.lanes[value->id];
    uint32_t column = cell % g->ptx->tile.columns;
    return (lanes.differs_by_row ? cell - column : 0) + (lanes.spread == WEFT_UNIFORM ? 0 : column);
}

LLVMValueRef *weft_ptx_value(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell) {
    return &g->values[value->id][owner_of(g, value, cell)];
}

/* The first cell from `cell` on that the value must be generated for. */
static uint32_t next_cell(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell) {
    while (cell < g->end_cell && cell != g->first_cell && owner_of(g, value, cell) != cell)
        cell++;
    return cell;
}

#define EACH_CELL(cell, g, value) \
    for (uint32_t cell = (g)->first_cell; (cell) < (g)->end_cell; (cell) = next_cell(g, value, (cell) + 1))

LLVMValueRef weft_ptx_stack_slot(const weft_ptx_generator *g, LLVMTypeRef type) {
    return weft_llvm_stack_slot(&g->emit, g->setup_end, type);
}

static void make_merge_slots(weft_ptx_generator *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        g->slots[merge->id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, g->end_cell - g->first_cell);
        EACH_CELL(cell, g, merge)
        g->slots[merge->id][cell - g->first_cell] =
            weft_ptx_stack_slot(g, weft_llvm_type(&g->emit, merge->type));
    }
}

static void set_merges(const weft_ptx_generator *g, const weft_inst *setter) {
    for (uint32_t i = 0; i < setter->operand_count; i++) {
        const weft_inst *merge = weft_merges_set_by(setter)->items[i];
        EACH_CELL(cell, g, merge)
        LLVMBuildStore(g->emit.builder, *weft_ptx_value(g, setter->operands[i], cell),
                       g->slots[merge->id][cell - g->first_cell]);
    }
}

static void read_merges(const weft_ptx_generator *g, const weft_insts *merges) {
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        EACH_CELL(cell, g, merge)
        *weft_ptx_value(g, merge, cell) =
            LLVMBuildLoad2(g->emit.builder, weft_llvm_type(&g->emit, merge->type),
                           g->slots[merge->id][cell - g->first_cell], "");
    }
}

static void ask_for_unrolling(const weft_ptx_generator *g, LLVMValueRef branch) {
    static const char name[] = "llvm.loop.unroll.count";
    LLVMContextRef context = g->emit.context;
    LLVMMetadataRef count[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                               LLVMValueAsMetadata(weft_ptx_constant(g, WEFT_I32, TILED_UNROLLING))};
    LLVMMetadataRef itself = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef loop = LLVMMDNodeInContext2(
        context, (LLVMMetadataRef[]){itself, LLVMMDNodeInContext2(context, count, 2)}, 2);
    LLVMMetadataReplaceAllUsesWith(itself, loop);
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop")),
                    LLVMMetadataAsValue(context, loop));
}

static bool is_innermost(const weft_ptx_generator *g, const weft_inst *repeat) {
    for (uint32_t id = repeat->detail.target->id + 1; id < repeat->id; id++)
        if (g->fn->insts.items[id]->op == WEFT_OP_LOOP)
            return false;
    return true;
}

static void generate_jump(const weft_ptx_generator *g, const weft_inst *jump) {
    bool is_repeat = jump->op == WEFT_OP_REPEAT;
    set_merges(g, jump);
    LLVMValueRef branch = LLVMBuildBr(g->emit.builder, g->landings[jump->detail.target->id][is_repeat]);
    if (is_repeat && g->end_cell - g->first_cell >= MIN_CELLS_TO_UNROLL && is_innermost(g, jump))
        ask_for_unrolling(g, branch);
}

static void generate_construct(weft_ptx_generator *g, const weft_inst *construct) {
    LLVMBuilderRef b = g->emit.builder;
    const weft_construct *parts = construct->detail.construct;
    LLVMBasicBlockRef starts[] = {weft_llvm_new_block(&g->emit, weft_ops[construct->op].text), NULL};
    LLVMBasicBlockRef end = g->landings[construct->id][0] = weft_llvm_new_block(&g->emit, "end");
    g->landings[construct->id][1] = starts[0];
    make_merge_slots(g, &parts->results);
    make_merge_slots(g, &parts->carried);
    if (construct->op == WEFT_OP_LOOP)
        set_merges(g, construct);
    if (construct->op == WEFT_OP_IF) {
        starts[1] = weft_llvm_new_block(&g->emit, "else");
        LLVMBuildCondBr(b, *weft_ptx_value(g, construct->operands[0], g->first_cell), starts[0], starts[1]);
    } else {
        LLVMBuildBr(b, starts[0]);
    }
    for (uint32_t i = 0; i < WEFT_COUNT_OF(starts) && starts[i]; i++) {
        LLVMPositionBuilderAtEnd(b, starts[i]);
        read_merges(g, &parts->carried);
        weft_generate_ptx_region(g, &parts->regions[i]);
    }
    LLVMPositionBuilderAtEnd(b, end);
    read_merges(g, &parts->results);
    if (parts->exits.count == 0 && weft_parent(construct))
        LLVMBuildUnreachable(b);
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

static void generate_value(weft_ptx_generator *g, const weft_inst *inst) {
    EACH_CELL(cell, g, inst) {
        LLVMValueRef operands[1 + WEFT_AXIS_COUNT] = {0};
        for (uint32_t i = 0; i < inst->operand_count; i++)
            operands[i] = *weft_ptx_value(g, inst->operands[i], cell);
        bool is_access = inst->op == WEFT_OP_LOAD || inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET;
        LLVMValueRef value =
            is_access ? weft_generate_ptx_access(g, inst, operands) : weft_llvm_op(&g->emit, inst, operands);
        /* LLVM can then fold an index's constants into its address. */
        if (g->ptx->tile.lanes[inst->id].never_wraps && LLVMIsAInstruction(value))
            LLVMSetNSW(value, true);
        *weft_ptx_value(g, inst, cell) = value;
    }
}

/* The thread ends at once, so the rest of the region goes in a block that is never reached. */
static void generate_report(const weft_ptx_generator *g, const weft_inst *report) {
    LLVMValueRef number = weft_ptx_constant(g, WEFT_I32, report->detail.index + 1);
    LLVMValueRef place = weft_ptx_argument(g, (weft_slot){WEFT_SLOT_REPORT, 0, WEFT_VOID});
    LLVMBuildStore(g->emit.builder, number, place);
    LLVMBuildRetVoid(g->emit.builder);
    LLVMPositionBuilderAtEnd(g->emit.builder, weft_llvm_new_block(&g->emit, "reported"));
}

void weft_generate_ptx_region(weft_ptx_generator *g, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        if (weft_is(inst, WEFT_CONSTRUCT))
            (g->ptx->tile.lanes[inst->id].is_divergent ? generate_for_each_cell : generate_construct)(g,
                                                                                                      inst);
        else if (weft_is(inst, WEFT_JUMPS))
            generate_jump(g, inst);
        else if (inst->op == WEFT_OP_REPORT)
            generate_report(g, inst);
        else if (inst->op == WEFT_OP_SCATTER)
            weft_generate_ptx_scatter(g, inst);
        else if (inst->op == WEFT_OP_OUTPUT)
            g->outputs[inst->detail.index][inst->detail.component] = inst->operands[0];
        else
            generate_value(g, inst);
    }
}
