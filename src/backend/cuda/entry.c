/* The function around the kernel's body: its parameters, the cells of its thread, and the stores of the
 * results. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "backend/cuda/generator.h"

/* cuMemAlloc gives at least this. Knowing it lets LLVM join neighbouring loads. */
enum { BLOCK_ALIGNMENT = 256, PTX_KERNEL_CONVENTION = 71 };

static void need(weft_ptx_generator *g, weft_slot slot) {
    void **known = weft_map_slot(g->job, &g->arguments, &slot, sizeof slot);
    if (!*known)
        WEFT_PUSH(g->job, g->ptx->slots, slot);
    *known = g; /* until the function has been declared */
}

static weft_slot slot_of_param(uint32_t index, weft_type type) {
    return (weft_slot){WEFT_SLOT_PARAM, index, type == WEFT_BOOL ? WEFT_I32 : type};
}

static void need_param(weft_ptx_generator *g, uint32_t index, weft_type type) {
    if (!weft_range_is_single(g->fn->interface->params[index].range))
        need(g, slot_of_param(index, type));
}

static bool has_one_cell_along(const weft_ptx_generator *g, uint32_t axis) {
    return weft_grid_of(g->fn->interface)[axis].range.high == 1;
}

static void find_slots(weft_ptx_generator *g) {
    const weft_interface *interface = g->fn->interface;
    for (uint32_t result = 0; result < interface->result_count; result++)
        need(g, (weft_slot){WEFT_SLOT_RESULT, result, WEFT_VOID});
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        need_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32);
        if (axis == 0 || !has_one_cell_along(g, axis))
            need(g, (weft_slot){WEFT_SLOT_FIRST_BLOCK, axis, WEFT_I32});
    }
    for (uint32_t id = 0; id < g->fn->insts.count; id++) {
        const weft_inst *inst = g->fn->insts.items[id];
        if (inst->op == WEFT_OP_PARAM)
            need_param(g, inst->detail.index, inst->type);
        if (inst->op == WEFT_OP_REPORT)
            need(g, (weft_slot){WEFT_SLOT_REPORT, 0, WEFT_VOID});
        for (uint32_t i = WEFT_COLLECTIVE_PARAM_BINS;
             inst->op == WEFT_OP_SCATTER && i <= WEFT_COLLECTIVE_PARAM_COPIES; i++)
            need_param(g, interface->collective_param + i, WEFT_I32);
        if (inst->op != WEFT_OP_LOAD)
            continue;
        need(g, (weft_slot){WEFT_SLOT_ARRAY, inst->detail.index, WEFT_VOID});
        for (uint32_t axis = 1; axis < WEFT_AXIS_COUNT; axis++)
            need_param(g,
                       interface->arrays[inst->detail.index].first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1,
                       WEFT_I64);
    }
    if (g->ptx->slots.count > WEFT_PTX_MAX_SLOTS)
        weft_job_fail(
            g->job, WEFT_ERROR_DEVICE, (weft_span){0},
            "The kernel has %u arrays and numbers that are not compiled in, and CUDA takes %d; gather the "
            "numbers in an array",
            g->ptx->slots.count, WEFT_PTX_MAX_SLOTS);
}

LLVMValueRef weft_ptx_argument(const weft_ptx_generator *g, weft_slot slot) {
    return weft_map_get(&g->arguments, &slot, sizeof slot);
}

LLVMValueRef weft_ptx_param(const weft_ptx_generator *g, uint32_t index, weft_type type) {
    weft_range range = g->fn->interface->params[index].range;
    if (weft_range_is_single(range))
        return weft_ptx_constant(g, type, range.low);
    LLVMValueRef given = weft_ptx_argument(g, slot_of_param(index, type));
    return type == WEFT_BOOL ? LLVMBuildIsNotNull(g->emit.builder, given, "") : given;
}

static void limit_block_size(const weft_ptx_generator *g, LLVMValueRef entry) {
    LLVMContextRef context = g->emit.context;
    LLVMMetadataRef note[] = {LLVMValueAsMetadata(entry),
                              LLVMMDStringInContext2(context, "maxntidx", strlen("maxntidx")),
                              LLVMValueAsMetadata(weft_ptx_constant(g, WEFT_I32, WEFT_PTX_MAX_THREADS))};
    LLVMAddNamedMetadataOperand(g->emit.module, "nvvm.annotations",
                                LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, note, 3)));
}

/* A result overlaps nothing. Two arrays may be one, which `noalias` allows, since neither is written. */
static LLVMValueRef declare_entry(weft_ptx_generator *g) {
    const weft_emitter *e = &g->emit;
    const weft_slot *slots = g->ptx->slots.items;
    uint32_t count = g->ptx->slots.count;
    LLVMTypeRef *types = WEFT_NEW_ARRAY(g->job, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = slots[i].type == WEFT_VOID ? LLVMPointerTypeInContext(e->context, WEFT_GLOBAL_SPACE)
                                              : weft_llvm_type(e, slots[i].type);
    LLVMValueRef entry = LLVMAddFunction(e->module, "kernel",
                                         LLVMFunctionType(weft_llvm_type(e, WEFT_VOID), types, count, false));
    LLVMSetFunctionCallConv(entry, PTX_KERNEL_CONVENTION);
    limit_block_size(g, entry);
    for (uint32_t i = 0; i < count; i++) {
        *weft_map_slot(g->job, &g->arguments, &slots[i], sizeof slots[i]) = LLVMGetParam(entry, i);
        if (slots[i].type != WEFT_VOID)
            continue;
        weft_llvm_set_flag(e, entry, i + 1, "noalias");
        LLVMSetParamAlignment(LLVMGetParam(entry, i), BLOCK_ALIGNMENT);
        if (slots[i].kind == WEFT_SLOT_ARRAY)
            weft_llvm_set_flag(e, entry, i + 1, "readonly");
    }
    return entry;
}

LLVMValueRef weft_ptx_register(const weft_ptx_generator *g, const char *name, uint32_t axis) {
    char intrinsic[40];
    (void)snprintf(intrinsic, sizeof intrinsic, "llvm.nvvm.read.ptx.sreg.%s.%c", name, "xyz"[axis]);
    return weft_llvm_intrinsic(&g->emit, intrinsic, NULL, 0, NULL, 0);
}

/* It may be past the grid's end, and past INT32_MAX. */
static LLVMValueRef first_cell_along(const weft_ptx_generator *g, uint32_t axis) {
    LLVMBuilderRef b = g->emit.builder;
    if (axis > 0 && has_one_cell_along(g, axis))
        return weft_ptx_constant(g, WEFT_I32, 0);
    LLVMValueRef block =
        LLVMBuildAdd(b, weft_ptx_register(g, "ctaid", axis),
                     weft_ptx_argument(g, (weft_slot){WEFT_SLOT_FIRST_BLOCK, axis, WEFT_I32}), "");
    LLVMValueRef thread = LLVMBuildAdd(b, LLVMBuildMul(b, block, weft_ptx_register(g, "ntid", axis), ""),
                                       weft_ptx_register(g, "tid", axis), "");
    if (axis > 0)
        return LLVMBuildMul(b, thread, weft_llvm_like(thread, axis == 1 ? g->ptx->tile.rows : 1), "");
    if (g->ptx->tile.columns == 1)
        return thread;
    LLVMValueRef warp = LLVMBuildAnd(b, thread, weft_llvm_like(thread, -WEFT_PTX_WARP), "");
    return LLVMBuildOr(b, LLVMBuildMul(b, warp, weft_llvm_like(warp, g->ptx->tile.columns), ""),
                       LLVMBuildAnd(b, thread, weft_llvm_like(thread, WEFT_PTX_WARP - 1), ""), "");
}

/* Where a tile may overhang the grid, the cells beyond stand for the last one, and store its value again. */
static LLVMValueRef place_along(const weft_ptx_generator *g, const LLVMValueRef *first, uint32_t axis,
                                uint32_t cell) {
    LLVMBuilderRef b = g->emit.builder;
    weft_ptx_tile tile = g->ptx->tile;
    uint32_t offsets[] = {cell % tile.columns * WEFT_PTX_WARP, cell / tile.columns, 0};
    if (offsets[axis] == 0)
        return first[axis];
    LLVMValueRef offset = weft_ptx_constant(g, WEFT_I32, offsets[axis]);
    weft_range size = weft_grid_of(g->fn->interface)[axis].range;
    if (weft_range_is_single(size) && fmod(size.low, axis ? tile.rows : tile.columns * WEFT_PTX_WARP) == 0)
        return LLVMBuildNSWAdd(b, first[axis], offset, "");
    LLVMValueRef last = LLVMBuildSub(b, weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32),
                                     weft_llvm_like(offset, 1), "");
    return weft_llvm_call(&g->emit, "llvm.umin", LLVMBuildNUWAdd(b, first[axis], offset, ""), last, NULL);
}

static LLVMValueRef generate_leaf(const weft_ptx_generator *g, const weft_inst *leaf,
                                  const LLVMValueRef *first, uint32_t cell) {
    if (leaf->op == WEFT_OP_THREAD)
        return place_along(g, first, leaf->detail.index, cell);
    return leaf->op == WEFT_OP_PARAM ? weft_ptx_param(g, leaf->detail.index, leaf->type)
                                     : weft_llvm_constant(&g->emit, leaf);
}

static void store_cell(const weft_ptx_generator *g, uint32_t result, const LLVMValueRef *first,
                       uint32_t cell) {
    const weft_emitter *e = &g->emit;
    const weft_interface *interface = g->fn->interface;
    LLVMTypeRef element = weft_llvm_element_type(e, interface->result_element);
    LLVMValueRef base = weft_ptx_argument(g, (weft_slot){WEFT_SLOT_RESULT, result, WEFT_VOID});
    LLVMValueRef indices[WEFT_AXIS_COUNT], strides[WEFT_AXIS_COUNT];
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        indices[axis] = place_along(g, first, axis, cell);
        strides[axis] = axis == 0
                            ? weft_ptx_constant(g, WEFT_I32, interface->result_components[result])
                            : LLVMBuildMul(e->builder, strides[axis - 1],
                                           weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis - 1, WEFT_I32), "");
    }
    for (uint32_t i = 0; i < interface->result_components[result]; i++) {
        LLVMValueRef offset = weft_ptx_offset(g, indices, strides, i);
        LLVMBuildStore(e->builder,
                       weft_llvm_convert(e, *weft_ptx_value(g, g->outputs[result][i], cell), element, true),
                       LLVMBuildInBoundsGEP2(e->builder, element, base, &offset, 1, ""));
    }
}

/* Threads that start after one has made a report do nothing. */
static LLVMValueRef has_no_report(const weft_ptx_generator *g) {
    LLVMValueRef place = weft_ptx_argument(g, (weft_slot){WEFT_SLOT_REPORT, 0, WEFT_VOID});
    if (!place)
        return weft_ptx_constant(g, WEFT_BOOL, 1);
    LLVMValueRef report = LLVMBuildLoad2(g->emit.builder, weft_llvm_type(&g->emit, WEFT_I32), place, "");
    LLVMSetVolatile(report, true);
    return LLVMBuildIsNull(g->emit.builder, report, "");
}

void weft_generate_ptx_entry(weft_ptx_generator *g) {
    LLVMBuilderRef b = g->emit.builder;
    uint32_t count = g->fn->insts.count;
    g->end_cell = g->ptx->tile.rows * g->ptx->tile.columns;
    g->values = WEFT_NEW_ARRAY(g->job, LLVMValueRef *, count);
    g->slots = WEFT_NEW_ARRAY(g->job, LLVMValueRef *, count);
    g->landings = weft_job_allocate(g->job, count, sizeof *g->landings);
    for (uint32_t id = 0; id < count; id++)
        g->values[id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, g->end_cell);
    find_slots(g);
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(g->emit.context, declare_entry(g), "setup"));

    LLVMValueRef first[WEFT_AXIS_COUNT], has_work = has_no_report(g);
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        first[axis] = first_cell_along(g, axis);
        LLVMValueRef size = weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32);
        has_work = LLVMBuildAnd(b, has_work, LLVMBuildICmp(b, LLVMIntULT, first[axis], size, ""), "");
    }
    LLVMBasicBlockRef cells = weft_llvm_new_block(&g->emit, "cells"),
                      done = weft_llvm_new_block(&g->emit, "done");
    g->setup_end = LLVMBuildCondBr(b, has_work, cells, done);
    LLVMPositionBuilderAtEnd(b, cells);
    weft_allocate_ptx_locals(g);
    for (uint32_t id = 0; id < count; id++)
        for (uint32_t cell = 0; weft_is(g->fn->insts.items[id], WEFT_LEAF) && cell < g->end_cell; cell++)
            *weft_ptx_value(g, g->fn->insts.items[id], cell) =
                generate_leaf(g, g->fn->insts.items[id], first, cell);

    weft_generate_ptx_region(g, &g->fn->body);
    for (uint32_t result = 0; result < g->fn->interface->result_count; result++)
        for (uint32_t cell = 0; g->outputs[result][0] && cell < g->end_cell; cell++)
            store_cell(g, result, first, cell);
    LLVMBuildBr(b, done);
    LLVMPositionBuilderAtEnd(b, done);
    LLVMBuildRetVoid(b);
}
