/* Generates what surrounds the kernel's body in a GPU thread: finding its cells, and storing their results.
 */
#include <math.h>

#include "backend/cuda/generator.h"

static weft_lir_value *thread_along(const weft_ptx_generator *g, uint32_t axis) {
    if (axis > 0 && weft_has_one_cell_along(g, axis))
        return weft_lir_integer(g->code, WEFT_LIR_I32, 0);
    weft_lir_value *block =
        weft_lir_add(weft_ptx_index(g, WEFT_BLOCK_IN_GRID, axis),
                     weft_ptx_argument(g, (weft_slot){WEFT_SLOT_FIRST_BLOCK, axis, WEFT_I32}));
    weft_lir_value *before = weft_lir_mul(block, weft_ptx_index(g, WEFT_BLOCK_SIZE, axis));
    return weft_lir_add(before, weft_ptx_index(g, WEFT_THREAD_IN_BLOCK, axis));
}

/* Returns the length of a span, which is the cells along an axis that one thread covers, or one warp where
 * the columns of its threads interleave. */
static uint32_t span_along(const weft_ptx_generator *g, uint32_t axis) {
    weft_thread_tile tile = g->ptx->tile;
    return axis == 0 && tile.columns > 1 ? tile.columns * WEFT_PTX_WARP : axis == 1 ? tile.rows : 1;
}

/* Returns whether the grid is sure to be as long as a span. One that would overhang it is then moved back. */
static bool holds_span(const weft_ptx_generator *g, uint32_t axis) {
    return weft_grid_of(g->fn->interface)[axis].range.low >= span_along(g, axis);
}

/* Returns where the thread's span starts. That may be past the grid's end, and past INT32_MAX. */
static weft_lir_value *start_along(const weft_ptx_generator *g, uint32_t axis) {
    weft_thread_tile tile = g->ptx->tile;
    weft_lir_value *thread = thread_along(g, axis);
    if (axis > 0 || tile.columns == 1)
        return weft_lir_with(WEFT_LIR_MUL, thread, span_along(g, axis));
    return weft_lir_with(WEFT_LIR_MUL, weft_lir_with(WEFT_LIR_AND, thread, -WEFT_PTX_WARP), tile.columns);
}

/* Returns the thread's first cell along an axis, given a start that is in the grid. */
static weft_lir_value *first_cell_along(const weft_ptx_generator *g, uint32_t axis, weft_lir_value *start) {
    weft_thread_tile tile = g->ptx->tile;
    weft_range size = weft_grid_of(g->fn->interface)[axis].range;
    uint32_t span = span_along(g, axis);
    if (span > 1 && holds_span(g, axis) && !(weft_range_is_single(size) && fmod(size.low, span) == 0))
        start = weft_lir_binary(
            WEFT_LIR_UMIN, start,
            weft_lir_with(WEFT_LIR_SUB, weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32), span));
    if (axis > 0 || tile.columns == 1)
        return start;
    weft_lir_value *lane = weft_lir_with(WEFT_LIR_AND, thread_along(g, axis), WEFT_PTX_WARP - 1);
    return weft_lir_add(start, weft_lir_with(WEFT_LIR_MUL, lane, g->ptx->run_length));
}

/* Where a span may be longer than the grid, the cells beyond stand for the last one, and store its value
 * again. */
static weft_lir_value *place_along(const weft_ptx_generator *g, weft_lir_value *const *first, uint32_t axis,
                                   uint32_t cell) {
    weft_thread_tile tile = g->ptx->tile;
    uint32_t column = cell % tile.columns, in_run = column % g->ptx->run_length;
    uint32_t offsets[] = {(column - in_run) * WEFT_PTX_WARP + in_run, cell / tile.columns, 0};
    if (span_along(g, axis) == 1)
        return first[axis];
    weft_lir_value *offset = weft_lir_like(first[axis], offsets[axis]);
    if (holds_span(g, axis))
        return weft_lir_flagged(WEFT_LIR_ADD, WEFT_LIR_NO_WRAP, first[axis], offset);
    weft_lir_value *last =
        weft_lir_with(WEFT_LIR_SUB, weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32), 1);
    return weft_lir_binary(
        WEFT_LIR_UMIN, weft_lir_flagged(WEFT_LIR_ADD, WEFT_LIR_NO_UNSIGNED_WRAP, first[axis], offset), last);
}

static weft_lir_value *generate_leaf(const weft_ptx_generator *g, const weft_inst *leaf,
                                     weft_lir_value *const *first, uint32_t cell) {
    if (leaf->op == WEFT_OP_THREAD)
        return place_along(g, first, leaf->detail.index, cell);
    return leaf->op == WEFT_OP_PARAM ? weft_ptx_param(g, leaf->detail.index, leaf->type)
                                     : weft_lower_constant(g->code, leaf);
}

static void store_cell(const weft_ptx_generator *g, uint32_t result, weft_lir_value *const *first,
                       uint32_t cell) {
    const weft_interface *interface = g->fn->interface;
    weft_lir_type element = weft_lower_element(interface->result_element);
    weft_lir_value *base = weft_ptx_argument(g, (weft_slot){WEFT_SLOT_RESULT, result, WEFT_VOID});
    weft_lir_value *indices[WEFT_AXIS_COUNT], *strides[WEFT_AXIS_COUNT];
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        indices[axis] = place_along(g, first, axis, cell);
        strides[axis] = axis == 0
                            ? weft_lir_integer(g->code, WEFT_LIR_I32, interface->result_components[result])
                            : weft_lir_mul(strides[axis - 1],
                                           weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis - 1, WEFT_I32));
    }
    for (uint32_t i = 0; i < interface->result_components[result]; i++) {
        weft_lir_value *address = weft_lir_offset(base, weft_ptx_offset(indices, strides, i),
                                                  weft_lir_bytes(element), WEFT_LIR_NO_WRAP);
        weft_lir_store(address, weft_lir_convert(*weft_ptx_value(g, g->outputs[result][i], cell), element),
                       (weft_lir_access){0});
    }
}

/* Returns whether the thread has cells to compute. One that starts after another has made a report has none.
 */
static weft_lir_value *has_work(const weft_ptx_generator *g, weft_lir_value *const *starts) {
    weft_lir_value *report = weft_ptx_argument(g, (weft_slot){WEFT_SLOT_REPORT, 0, WEFT_VOID}),
                   *result = NULL;
    if (report)
        result = weft_lir_with(
            WEFT_LIR_EQ, weft_lir_load(WEFT_LIR_I32, report, (weft_lir_access){.flags = WEFT_LIR_VOLATILE}),
            0);
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        result =
            weft_lir_and(result, weft_lir_binary(WEFT_LIR_ULT, starts[axis],
                                                 weft_ptx_param(g, WEFT_PARAM_GRID_SIZE + axis, WEFT_I32)));
    return result;
}

void weft_generate_ptx_entry(weft_lir_module *module, const weft_func *fn, weft_ptx *ptx) {
    weft_ptx_generator g = {.job = module->job,
                            .fn = fn,
                            .code = weft_lir_new_function(module, "kernel", WEFT_LIR_ENTRY),
                            .ptx = ptx,
                            .values = WEFT_NEW_ARRAY(module->job, weft_lir_value **, fn->insts.count),
                            .end_cell = ptx->tile.rows * ptx->tile.columns};
    weft_declare_ptx_arguments(&g);
    weft_lir_value *starts[WEFT_AXIS_COUNT], *first[WEFT_AXIS_COUNT];
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        starts[axis] = start_along(&g, axis);

    const weft_lir_value *construct = weft_lir_begin_if(has_work(&g, starts), 0);
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        first[axis] = first_cell_along(&g, axis, starts[axis]);
    weft_allocate_ptx_locals(&g);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        g.values[id] = WEFT_NEW_ARRAY(g.job, weft_lir_value *, g.end_cell);
        for (uint32_t cell = 0; weft_is(inst, WEFT_LEAF) && cell < g.end_cell; cell++)
            *weft_ptx_value(&g, inst, cell) = generate_leaf(&g, inst, first, cell);
    }
    weft_generate_ptx_body(&g);
    for (uint32_t result = 0; result < fn->interface->result_count; result++)
        for (uint32_t cell = 0; g.outputs[result][0] && cell < g.end_cell; cell++)
            store_cell(&g, result, first, cell);
    weft_lir_end(construct);
    weft_lir_finish(g.code);
}
