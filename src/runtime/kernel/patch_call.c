/* Patches new scalars and array addresses into a kernel's last flattened call. */
#include "runtime/kernel/patch_call.h"

#include "ir/array.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

static inline bool have_same_layout(const weft_array *a, const weft_array *b) {
    return a->element == b->element && a->rank == b->rank && a->size[0] == b->size[0] &&
           a->size[1] == b->size[1] && a->size[2] == b->size[2] && a->row_stride == b->row_stride &&
           a->plane_stride == b->plane_stride && a->components == b->components && a->flags == b->flags;
}

/* The last call's array passed every check, so one with the same layout needs only its address checked. */
static bool patch_array(weft_call *call, uint32_t index, const weft_value *value) {
    weft_array *last = &call->arrays.items[index];
    weft_buffer *buffer = value->kind == WEFT_BUFFER ? value->as.buffer : NULL;
    weft_array completed;
    const weft_array *array = buffer ? &buffer->array : &completed;
    if (!buffer) {
        if (value->kind != WEFT_ARRAY)
            return false;
        completed = value->as.array;
        weft_fill_in_array(&completed);
    }
    if (!have_same_layout(array, last) || weft_is_empty(array) || array->flags & WEFT_ARRAY_OF_ROWS ||
        (array->data != last->data && !buffer && weft_check_array_data(array, "", NULL) != WEFT_OK))
        return false;
    call->data.items[index] = last->data = array->data;
    call->origins.items[index] = (weft_origin){.buffer = buffer};
    return true;
}

static bool patch_arguments(weft_call *call, const weft_variant *variant, weft_arguments arguments) {
    const char *kind = call->kinds.items + WEFT_FIRST_ARGUMENT_KIND;
    uint32_t param = WEFT_FIXED_PARAM_COUNT;
    uint32_t array = 0;
    for (const weft_value *value = arguments.values; arguments.count > 0; arguments.count--, value++) {
        if (*kind == WEFT_ARRAY) {
            if (!patch_array(call, array++, value))
                return false;
            kind += WEFT_ARRAY_KIND_BYTES;
            param += WEFT_ARRAY_PARAM_COUNT;
            continue;
        }
        if ((int)value->kind != *kind++ || !weft_is_scalar(value))
            return false;
        double number = value->kind == WEFT_NUMBER ? value->as.number : value->as.boolean;
        if (!weft_variant_admits(variant, param, number) ||
            weft_needs_float64(number) != weft_needs_float64(call->params.items[param]))
            return false;
        call->params.items[param++] = number;
    }
    return true;
}

bool weft_patch_last_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid) {
    weft_call *call = &kernel->call;
    weft_call_inputs *inputs = &call->inputs;
    if (!call->is_patchable || inputs->constants_version != kernel->version ||
        inputs->arguments.as.items.count != arguments.count || (arguments.count && !arguments.values) ||
        !have_same_layout(grid, &call->result) || !patch_arguments(call, kernel->variant, arguments))
        return false;
    call->origins.count = call->arrays.count;
    inputs->arguments.as.items.values = arguments.values;
    inputs->random_key = weft_random_key(kernel->shared);
    weft_write_random_key(call->params.items, inputs->random_key);
    return true;
}
