/* Generates a GPU thread's accesses to arrays, and its local arrays.
 *
 * A guarded read is a branch round one load, which the driver turns into a predicate, so loads still overlap.
 * Its address does not depend on the guard, and so can step along with a loop. A function with local arrays
 * has a tile of one cell. */
#include "backend/cuda/generator.h"
#include "math/updates.h"

static uint32_t bytes_of(const weft_local *local) {
    return weft_lir_bytes(weft_lower_type(local->type)) * local->length;
}

size_t weft_ptx_local_bytes(const weft_func *fn) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < fn->locals.count; i++)
        bytes += fn->locals.items[i]->table ? 0 : bytes_of(fn->locals.items[i]);
    return bytes;
}

void weft_allocate_ptx_locals(weft_ptx_generator *g) {
    g->locals = WEFT_NEW_ARRAY(g->job, weft_lir_value *, g->fn->locals.count);
    for (uint32_t i = 0; i < g->fn->locals.count; i++) {
        const weft_local *local = g->fn->locals.items[i];
        weft_lir_type type = weft_lower_type(local->type);
        g->locals[i] = local->table ? weft_lir_table(g->code, type, local->table, local->length)
                                    : weft_lir_stack(g->code, type, local->length);
        if (!local->table && !local->is_initialized)
            weft_lir_clear(g->locals[i], bytes_of(local));
    }
}

weft_lir_value *weft_ptx_offset(weft_lir_value *const *indices, weft_lir_value *const *strides,
                                uint32_t component) {
    weft_lir_value *offset = weft_lir_integer(indices[0]->function, WEFT_LIR_I64, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        weft_lir_value *index = weft_lir_convert(indices[axis], WEFT_LIR_I64);
        offset = weft_lir_add(offset, weft_lir_mul(index, weft_lir_convert(strides[axis], WEFT_LIR_I64)));
    }
    return weft_lir_with(WEFT_LIR_ADD, offset, component);
}

static weft_lir_value *read_if(weft_lir_value *guard, weft_lir_type type, weft_lir_value *base,
                               weft_lir_value *offset) {
    if (guard->op == WEFT_LIR_CONST && guard->detail.integer)
        return weft_lir_load(type, weft_lir_offset(base, offset, weft_lir_bytes(type), WEFT_LIR_NO_WRAP),
                             (weft_lir_access){0});
    weft_lir_value *address = weft_lir_offset(base, offset, weft_lir_bytes(type), 0);
    const weft_lir_variable *value = weft_lir_new_variable(guard->function, type);
    weft_lir_set(value, weft_lir_constant(guard->function, type, 0));
    const weft_lir_value *construct = weft_lir_begin_if(guard, 0);
    weft_lir_set(value, weft_lir_load(type, address, (weft_lir_access){0}));
    weft_lir_end(construct);
    return weft_lir_get(guard->function, value);
}

static weft_lir_value *generate_load(const weft_ptx_generator *g, const weft_inst *load,
                                     weft_lir_value *const *operands) {
    const weft_array_info *array = &g->fn->interface->arrays[load->detail.index];
    uint32_t first_stride = array->first_param + WEFT_ARRAY_PARAM_STRIDE;
    weft_lir_value *strides[] = {weft_lir_integer(g->code, WEFT_LIR_I64, array->components),
                                 weft_ptx_param(g, first_stride, WEFT_I64),
                                 weft_ptx_param(g, first_stride + 1, WEFT_I64)};
    weft_lir_value *value =
        read_if(operands[0], weft_lower_element(array->element),
                weft_ptx_argument(g, (weft_slot){WEFT_SLOT_ARRAY, load->detail.index, WEFT_VOID}),
                weft_ptx_offset(operands + 1, strides, load->detail.component));
    return weft_widen_elements(value, array->element, load->type);
}

static weft_lir_value *generate_in_place(const weft_ptx_generator *g, const weft_inst *access,
                                         weft_lir_value *const *operands) {
    weft_element element = g->fn->interface->arrays[access->detail.index].element;
    weft_lir_type type = weft_lower_element(element);
    weft_lir_value *base =
        weft_ptx_argument(g, (weft_slot){WEFT_SLOT_ARRAY, access->detail.index, WEFT_VOID});
    if (access->op == WEFT_OP_FETCH)
        return weft_widen_elements(read_if(operands[0], type, base, operands[1]), element, access->type);
    const weft_lir_variable *before = weft_lir_new_variable(g->code, type);
    weft_lir_set(before, weft_lir_constant(g->code, type, 0));
    const weft_lir_value *construct = weft_lir_begin_if(operands[0], 0);
    weft_lir_value *address = weft_lir_offset(base, operands[1], weft_lir_bytes(type), WEFT_LIR_NO_WRAP);
    if (access->op == WEFT_OP_STORE)
        weft_lir_store(address, weft_lir_convert(operands[2], type), (weft_lir_access){0});
    else
        weft_lir_set(before,
                     weft_lower_element_update(g->fn, access, address, operands[2], operands[3], true));
    weft_lir_end(construct);
    return access->type == WEFT_VOID
               ? NULL
               : weft_widen_elements(weft_lir_get(g->code, before), element, access->type);
}

weft_lir_value *weft_generate_ptx_access(const weft_ptx_generator *g, const weft_inst *access,
                                         weft_lir_value *const *operands) {
    if (access->op == WEFT_OP_LOAD)
        return generate_load(g, access, operands);
    if (weft_is_in_place(access))
        return generate_in_place(g, access, operands);
    weft_lir_type type = weft_lower_type(access->detail.local->type);
    weft_lir_value *local = g->locals[access->detail.local->index];
    if (access->op == WEFT_OP_GET)
        return read_if(operands[0], type, local, operands[1]);
    const weft_lir_value *construct = weft_lir_begin_if(operands[0], 0);
    weft_lir_store(weft_lir_offset(local, operands[1], weft_lir_bytes(type), WEFT_LIR_NO_WRAP), operands[2],
                   (weft_lir_access){0});
    weft_lir_end(construct);
    return NULL;
}
