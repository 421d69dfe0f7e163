/* Patches new scalars and array addresses into a kernel's last flattened call. */
#include "runtime/kernel/patch_call.h"

#include <string.h>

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
    if (!buffer && value->kind != WEFT_ARRAY)
        return false;
    if (!buffer && have_same_layout(&value->as.array, last)) {
        array = &value->as.array;
    } else if (!buffer) {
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

/* A position in the lists of the last call. */
typedef struct patcher {
    weft_call *call;
    const weft_variant *variant;
    const char *kind;
    uint32_t param, array;
} patcher;

static bool patch_items(patcher *p, const weft_value *value);

static inline bool patch_value(patcher *p, const weft_value *value) {
    if (*p->kind == WEFT_ARRAY) {
        p->kind += WEFT_ARRAY_KIND_BYTES;
        p->param += WEFT_ARRAY_PARAM_COUNT;
        return patch_array(p->call, p->array++, value);
    }
    if ((int)value->kind != *p->kind++)
        return false;
    if (!weft_is_scalar(value))
        return !weft_has_items(value) || patch_items(p, value);
    double number = value->kind == WEFT_NUMBER ? value->as.number : value->as.boolean;
    double *last = &p->call->params.items[p->param];
    if (!weft_variant_admits(p->variant, p->param++, number) ||
        weft_needs_float64(number) != weft_needs_float64(*last))
        return false;
    *last = number;
    return true;
}

/* The items have not been checked, but the last call's kinds bound their count and their depth. */
static bool patch_items(patcher *p, const weft_value *value) {
    size_t count = value->as.items.count;
    const char *const *names = value->as.items.names;
    if (memcmp(p->kind, &count, sizeof count) != 0 || !value->as.items.values)
        return false;
    p->kind += sizeof count;
    for (size_t i = 0; i < count; i++) {
        if (value->kind == WEFT_RECORD) {
            if (!names || !names[i] || strcmp(p->kind, names[i]) != 0)
                return false;
            p->kind += strlen(p->kind) + 1;
        }
        if (!patch_value(p, &value->as.items.values[i]))
            return false;
    }
    return true;
}

static bool patch_arguments(weft_call *call, const weft_variant *variant, weft_arguments arguments) {
    patcher p = {call, variant, call->kinds.items + WEFT_FIRST_ARGUMENT_KIND, WEFT_FIXED_PARAM_COUNT, 0};
    for (size_t i = 0; i < arguments.count; i++)
        if (!patch_value(&p, &arguments.values[i]))
            return false;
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
