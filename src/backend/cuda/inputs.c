/* The inputs of a GPU thread: the arguments of its function, and its place in the launch. */
#include "backend/cuda/generator.h"

static void need(weft_ptx_generator *g, weft_slot slot) {
    void **known = weft_map_slot(g->job, &g->arguments, &slot, sizeof slot);
    if (*known)
        return;
    weft_lir_value *argument =
        weft_lir_new_argument(g->code, slot.type == WEFT_VOID ? WEFT_LIR_PTR : weft_lower_type(slot.type));
    /* Two arrays may be the same memory, which an entry's arguments may be so long as neither is written. */
    argument->flags = slot.kind == WEFT_SLOT_ARRAY && !g->fn->interface->arrays[slot.index].is_written
                          ? WEFT_LIR_READ_ONLY
                          : 0;
    *known = argument;
    WEFT_PUSH(g->job, g->ptx->slots, slot);
}

static weft_slot slot_of_param(uint32_t index, weft_type type) {
    return (weft_slot){WEFT_SLOT_PARAM, index, type == WEFT_BOOL ? WEFT_I32 : type};
}

static void need_param(weft_ptx_generator *g, uint32_t index, weft_type type) {
    if (!weft_range_is_single(g->fn->interface->params[index].range))
        need(g, slot_of_param(index, type));
}

void weft_declare_ptx_arguments(weft_ptx_generator *g) {
    const weft_interface *interface = g->fn->interface;
    for (uint32_t result = 0; result < interface->result_count; result++)
        if (interface->result_components[result])
            need(g, (weft_slot){WEFT_SLOT_RESULT, result, WEFT_VOID});
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        need_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32);
        if (axis == 0 || !weft_has_one_cell_along(g, axis))
            need(g, (weft_slot){WEFT_SLOT_FIRST_BLOCK, axis, WEFT_I32});
    }
    for (uint32_t id = 0; id < g->fn->insts.count; id++) {
        const weft_inst *inst = g->fn->insts.items[id];
        if (inst->op == WEFT_OP_PARAM)
            need_param(g, inst->detail.index, inst->type);
        if (inst->op == WEFT_OP_REPORT || g->ptx->is_metered)
            need(g, (weft_slot){WEFT_SLOT_REPORT, 0, WEFT_VOID});
        for (uint32_t i = WEFT_COLLECTIVE_PARAM_BINS;
             inst->op == WEFT_OP_SCATTER && i <= WEFT_COLLECTIVE_PARAM_COPIES; i++)
            need_param(g, interface->collective_param + i, WEFT_I32);
        if (inst->op == WEFT_OP_LOAD || weft_is_in_place(inst))
            need(g, (weft_slot){WEFT_SLOT_ARRAY, inst->detail.index, WEFT_VOID});
        for (uint32_t axis = 1; inst->op == WEFT_OP_LOAD && axis < WEFT_AXIS_COUNT; axis++)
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

weft_lir_value *weft_ptx_argument(const weft_ptx_generator *g, weft_slot slot) {
    return weft_map_get(&g->arguments, &slot, sizeof slot);
}

weft_lir_value *weft_ptx_param(const weft_ptx_generator *g, uint32_t index, weft_type type) {
    weft_range range = g->fn->interface->params[index].range;
    if (weft_range_is_single(range))
        return weft_lir_constant(g->code, weft_lower_type(type), range.low);
    weft_lir_value *given = weft_ptx_argument(g, slot_of_param(index, type));
    return type == WEFT_BOOL ? weft_lir_with(WEFT_LIR_NE, given, 0) : given;
}

weft_lir_value *weft_ptx_index(const weft_ptx_generator *g, weft_gpu_index kind, uint32_t axis) {
    return weft_lir_build(g->code, WEFT_LIR_GPU_INDEX, WEFT_LIR_I32, 0,
                          (weft_lir_detail){.gpu = {kind, axis}}, NULL, 0);
}
